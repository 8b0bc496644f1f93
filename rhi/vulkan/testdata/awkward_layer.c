// A Vulkan layer that makes lavapipe as awkward as some real drivers: every present is suboptimal,
// and the first memory type is always full. It writes a letter for each event to the file AWKWARD_LOG.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_instance;
static PFN_vkGetDeviceProcAddr next_device;
static PFN_vkGetPhysicalDeviceMemoryProperties next_memory;
static VkDevice device;

#define NEXT(name) ((PFN_vk##name)next_device(device, "vk" #name))

static void note(char letter) {
    FILE *log = fopen(getenv("AWKWARD_LOG"), "a");
    fputc(letter, log);
    fclose(log);
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *a, VkInstance *out) {
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO) link = (void *)link->pNext;
    next_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_instance(NULL, "vkCreateInstance"))(info, a, out);
    if (result >= 0) next_memory = (void *)next_instance(*out, "vkGetPhysicalDeviceMemoryProperties");
    return result;
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *a, VkDevice *out) {
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO) link = (void *)link->pNext;
    next_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateDevice)next_instance(NULL, "vkCreateDevice"))(gpu, info, a, out);
    device = *out;
    return result;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *memory) {
    next_memory(gpu, memory);
    memory->memoryTypeCount = 2;
    memory->memoryTypes[1] = memory->memoryTypes[0];
}

static void GetImageMemoryRequirements(VkDevice d, VkImage image, VkMemoryRequirements *requirements) {
    NEXT(GetImageMemoryRequirements)(d, image, requirements);
    requirements->memoryTypeBits = 3;
}

static VkResult AllocateMemory(VkDevice d, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *a, VkDeviceMemory *out) {
    if (info->memoryTypeIndex == 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    return NEXT(AllocateMemory)(d, &real, a, out);
}

static VkResult CreateSwapchainKHR(VkDevice d, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *a, VkSwapchainKHR *out) {
    note('C');
    return NEXT(CreateSwapchainKHR)(d, info, a, out);
}

static void DestroySwapchainKHR(VkDevice d, VkSwapchainKHR chain, const VkAllocationCallbacks *a) {
    note('D');
    NEXT(DestroySwapchainKHR)(d, chain, a);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    note('0' + info->pImageIndices[0]);
    VkResult result = NEXT(QueuePresentKHR)(queue, info);
    return result < 0 ? result : VK_SUBOPTIMAL_KHR;
}

#define OWN(function) if (!strcmp(name, "vk" #function)) return (PFN_vkVoidFunction)function;

PFN_vkVoidFunction awkward_device(VkDevice d, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr")) return (PFN_vkVoidFunction)awkward_device;
    OWN(GetImageMemoryRequirements) OWN(AllocateMemory) OWN(CreateSwapchainKHR) OWN(DestroySwapchainKHR) OWN(QueuePresentKHR)
    return next_device(d, name);
}

PFN_vkVoidFunction awkward_instance(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkGetInstanceProcAddr")) return (PFN_vkVoidFunction)awkward_instance;
    OWN(CreateInstance) OWN(CreateDevice) OWN(GetPhysicalDeviceMemoryProperties)
    return next_instance ? next_instance(instance, name) : NULL;
}
