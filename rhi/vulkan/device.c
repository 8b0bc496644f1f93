#include "backend.h"

// Enables all that the adapter offers, except what costs time without being used.
static VkResult create_device(yv_device *d) {
    yv_adapter a = d->adapter;
    a.features.pNext = &a.features11;
    a.features11.pNext = &a.features12;
    a.features12.pNext = &a.features13;
    VkPhysicalDeviceFeatures *base = &a.features.features;
    base->robustBufferAccess = a.features13.robustImageAccess = a.features11.protectedMemory = VK_FALSE;
    a.features12.bufferDeviceAddress = a.features12.bufferDeviceAddressCaptureReplay = VK_FALSE;
    a.features12.bufferDeviceAddressMultiDevice = VK_FALSE;

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = a.queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const char *extensions[3] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    uint32_t extension_count = 1;
    if (a.presents) extensions[extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (a.portability_subset) extensions[extension_count++] = YV_PORTABILITY_SUBSET;  // A device that has it requires it.
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &a.features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    return d->instance->CreateDevice(a.handle, &info, NULL, &d->handle);
}

static VkResult create_slot(yv_device *d, yv_slot *slot) {
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = d->adapter.queue_family,
    };
    TRY(d->CreateCommandPool(d->handle, &pool, NULL, &slot->pool));
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = slot->pool,
        .commandBufferCount = 2,
    };
    TRY(d->AllocateCommandBuffers(d->handle, &commands, slot->commands));
    TRY(d->CreateFence(d->handle, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &slot->fence));
    TRY(d->CreateSemaphore(d->handle, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, NULL, &slot->acquired));
    VkQueryPoolCreateInfo queries = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = YV_TIMESTAMPS,
    };
    return d->CreateQueryPool(d->handle, &queries, NULL, &slot->timestamps);
}

VkResult yv_new_device(yv_device *d, const void *cache, size_t cache_bytes) {
    TRY(create_device(d));
#define LOAD(name) d->name = (PFN_vk##name)d->instance->GetDeviceProcAddr(d->handle, "vk" #name);
    YV_DEVICE_FUNCTIONS(LOAD)
    d->GetDeviceQueue(d->handle, d->adapter.queue_family, 0, &d->queue);

    VkPipelineCacheCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = cache_bytes,
        .pInitialData = cache,
    };
    VkResult result = d->CreatePipelineCache(d->handle, &info, NULL, &d->cache);
    if (result >= 0) result = d->CreateFence(d->handle, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &d->presents_done);
    for (int i = 0; i < YV_IN_FLIGHT && result >= 0; i++) result = create_slot(d, &d->slots[i]);
    if (result < 0) yv_destroy_device(d);
    return result;
}

void yv_destroy_device(yv_device *d) {
    d->DeviceWaitIdle(d->handle);
    for (yv_slot *slot = d->slots; slot < d->slots + YV_IN_FLIGHT; slot++) {
        d->DestroyQueryPool(d->handle, slot->timestamps, NULL);
        d->DestroySemaphore(d->handle, slot->acquired, NULL);
        d->DestroyFence(d->handle, slot->fence, NULL);
        d->DestroyCommandPool(d->handle, slot->pool, NULL);
    }
    d->DestroyFence(d->handle, d->presents_done, NULL);
    d->DestroyPipelineCache(d->handle, d->cache, NULL);
    d->DestroyDevice(d->handle, NULL);
}

VkResult yv_cache_data(yv_device *d, void *data, size_t *bytes) {
    return d->GetPipelineCacheData(d->handle, d->cache, bytes, data);
}

static VkFence next_fence(yv_device *d) { return d->slots[(d->completed + 1) % YV_IN_FLIGHT].fence; }

VkResult yv_poll(yv_device *d) {
    for (; d->completed < d->submitted; d->completed++) {
        VkResult status = d->GetFenceStatus(d->handle, next_fence(d));
        if (status != VK_SUCCESS) return status;
    }
    return VK_SUCCESS;
}

VkResult yv_wait(yv_device *d, uint64_t serial, uint64_t timeout_ns) {
    for (; d->completed < serial; d->completed++) {
        VkFence fence = next_fence(d);
        VkResult status = d->WaitForFences(d->handle, 1, &fence, VK_TRUE, timeout_ns);
        if (status != VK_SUCCESS) return status;
    }
    return VK_SUCCESS;
}

VkResult yv_timestamps(yv_device *d, uint64_t serial, uint64_t *ticks, uint32_t count) {
    return d->GetQueryPoolResults(d->handle, d->slots[serial % YV_IN_FLIGHT].timestamps, 0, count, count * sizeof *ticks,
                                  ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
}
