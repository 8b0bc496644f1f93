#include <string.h>

#include "_cgo_export.h"
#include "backend.h"
#include "loader.h"

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data, void *reporter) {
    // A window can be resized between asking for its extent and making the
    // swapchain. No program can prevent that, and the next acquire mends it.
    const char *resize_race = "VUID-VkSwapchainCreateInfoKHR-imageExtent-01274";
    if (!data->pMessageIdName || strcmp(data->pMessageIdName, resize_race) != 0) {
        yvReport((uintptr_t)reporter, (char *)data->pMessage);
    }
    return VK_FALSE;
}

static bool lists(const VkExtensionProperties *extensions, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(extensions[i].extensionName, name) == 0) return true;
    }
    return false;
}

// With no layer, it asks the loader and the drivers.
static bool has_instance_extension(const char *layer, const char *name) {
    PFN_vkEnumerateInstanceExtensionProperties enumerate =
        (PFN_vkEnumerateInstanceExtensionProperties)yv_get_function(NULL, "vkEnumerateInstanceExtensionProperties");
    uint32_t count = 0;
    enumerate(layer, &count, NULL);
    VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
    bool found = extensions && enumerate(layer, &count, extensions) >= 0 && lists(extensions, count, name);
    free(extensions);
    return found;
}

#ifndef VK_EXT_layer_settings  // It is newer than Debian 12's headers, and the layer that is run may be newer too.
#define VK_EXT_LAYER_SETTINGS_EXTENSION_NAME "VK_EXT_layer_settings"
enum { VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT = 1000496000, VK_LAYER_SETTING_TYPE_BOOL32_EXT = 0 };
typedef struct {
    const char *pLayerName, *pSettingName;
    uint32_t type, valueCount;
    const void *pValues;
} VkLayerSettingEXT;
typedef struct {
    uint32_t sType;
    const void *pNext;
    uint32_t settingCount;
    const VkLayerSettingEXT *pSettings;
} VkLayerSettingsCreateInfoEXT;
#endif

static VkResult create_instance(yv_instance *in, bool validate) {
    const char *extensions[10];
    uint32_t count = 0;
    if (in->window) {
        const char **needed = yv_glfw.extensions ? yv_glfw.extensions(&count) : NULL;
        if (!needed || count > 6) return VK_ERROR_EXTENSION_NOT_PRESENT;
        memcpy(extensions, needed, count * sizeof *needed);
    }
    // The loader hides a driver that is not fully conformant, such as MoltenVK, unless it is asked for.
    bool portable = has_instance_extension(NULL, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portable) extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (validate) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    // The layer's cache of checked shaders is a file that parallel runs would fight over.
    VkValidationFeatureDisableEXT shader_cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    VkValidationFeaturesEXT checks = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronisation,
        .disabledValidationFeatureCount = 1,
        .pDisabledValidationFeatures = &shader_cache,
    };
    // Later layers leave what shaders read and write out of the synchronisation checks, unless they are asked.
    VkBool32 on = VK_TRUE;
    VkLayerSettingEXT shader_accesses = {layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on};
    VkLayerSettingsCreateInfoEXT settings = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, NULL, 1, &shader_accesses};
    if (validate && has_instance_extension(layer, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME)) {
        extensions[count++] = VK_EXT_LAYER_SETTINGS_EXTENSION_NAME;
        checks.pNext = &settings;
    }
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "Yonder",
        .pEngineName = "Yonder",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &checks : NULL,
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    return ((PFN_vkCreateInstance)yv_get_function(NULL, "vkCreateInstance"))(&info, NULL, &in->handle);
}

VkResult yv_new_instance(yv_instance *in, bool validate, uintptr_t reporter) {
    TRY(create_instance(in, validate));
#define LOAD(name) in->name = (PFN_vk##name)yv_get_function(in->handle, "vk" #name);
    YV_INSTANCE_FUNCTIONS(LOAD)
    if (!validate) return VK_SUCCESS;

    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = (void *)reporter,
    };
    VkResult result = in->CreateDebugUtilsMessengerEXT(in->handle, &info, NULL, &in->messenger);
    if (result < 0) in->DestroyInstance(in->handle, NULL);
    return result;
}

void yv_destroy_instance(yv_instance *in) {
    if (in->messenger) in->DestroyDebugUtilsMessengerEXT(in->handle, in->messenger, NULL);
    in->DestroyInstance(in->handle, NULL);
}

VkResult yv_window_surface(yv_instance *in, VkSurfaceKHR *surface) {
    return yv_glfw.surface(in->handle, in->window, NULL, surface);
}

static bool has_extension(yv_instance *in, VkPhysicalDevice adapter, const char *name) {
    uint32_t count = 0;
    in->EnumerateDeviceExtensionProperties(adapter, NULL, &count, NULL);
    VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
    bool found = extensions && in->EnumerateDeviceExtensionProperties(adapter, NULL, &count, extensions) >= 0 && lists(extensions, count, name);
    free(extensions);
    return found;
}

// Takes the first family that draws and computes, preferring one that also presents.
static void choose_queue(yv_instance *in, yv_adapter *a) {
    VkQueueFamilyProperties families[32];
    uint32_t count = sizeof families / sizeof *families;
    in->GetPhysicalDeviceQueueFamilyProperties(a->handle, &count, families);
    bool swapchains = in->window && has_extension(in, a->handle, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count && !a->presents; i++) {
        if ((families[i].queueFlags & needed) != needed) continue;
        a->presents = swapchains && yv_glfw.presents(in->handle, a->handle, i);
        if (!a->core || a->presents) {
            a->core = true;
            a->queue_family = i;
            a->timestamp_bits = families[i].timestampValidBits;
        }
    }
}

static void describe(yv_instance *in, yv_adapter *a) {
    in->GetPhysicalDeviceProperties(a->handle, &a->properties);
    in->GetPhysicalDeviceMemoryProperties(a->handle, &a->memory);
    if (a->properties.apiVersion < VK_API_VERSION_1_3) return;

    a->driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
    VkPhysicalDeviceMaintenance4Properties limits = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES, &a->driver};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    in->GetPhysicalDeviceProperties2(a->handle, &properties);
    a->largest_buffer = limits.maxBufferSize;

    a->features = (VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &a->features11};
    a->features11 = (VkPhysicalDeviceVulkan11Features){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &a->features12};
    a->features12 = (VkPhysicalDeviceVulkan12Features){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &a->features13};
    a->features13 = (VkPhysicalDeviceVulkan13Features){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    in->GetPhysicalDeviceFeatures2(a->handle, &a->features);
    a->features.pNext = a->features11.pNext = a->features12.pNext = NULL;  // The adapter is copied by value.

    a->push_descriptors = has_extension(in, a->handle, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
    a->portability_subset = has_extension(in, a->handle, YV_PORTABILITY_SUBSET);
    choose_queue(in, a);
}

VkResult yv_adapters(yv_instance *in, yv_adapter *adapters, uint32_t *count) {
    VkPhysicalDevice handles[*count];
    TRY(in->EnumeratePhysicalDevices(in->handle, count, handles));
    for (uint32_t i = 0; i < *count; i++) {
        yv_adapter adapter = {.handle = handles[i]};
        describe(in, &adapter);
        adapters[i] = adapter;
    }
    return VK_SUCCESS;
}

VkFormatFeatureFlags yv_format_features(yv_instance *in, VkPhysicalDevice adapter, VkFormat format) {
    VkFormatProperties properties;
    in->GetPhysicalDeviceFormatProperties(adapter, format, &properties);
    return properties.optimalTilingFeatures;
}
