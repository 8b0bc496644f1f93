#include "backend.h"

// Drivers list memory types best first. Those with the wanted properties are
// tried in turn, and then those with only the needed ones, since a small heap
// may be full while another has room. Each object has its own allocation: the
// renderer makes few, and large ones.
static VkResult allocate(yv_device *d, yv_object *o, VkMemoryRequirements requirements, VkMemoryPropertyFlags needed,
                         VkMemoryPropertyFlags wanted) {
    const VkPhysicalDeviceMemoryProperties *memory = &d->adapter.memory;
    const VkMemoryPropertyFlags choices[] = {needed | wanted, needed};
    // Any other property needs a feature that is not enabled.
    const VkMemoryPropertyFlags ordinary = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    uint32_t untried = requirements.memoryTypeBits;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (int choice = 0; choice < 2; choice++) {
        for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
            VkMemoryType type = memory->memoryTypes[i];
            if (!(untried >> i & 1) || (type.propertyFlags & choices[choice]) != choices[choice]) continue;
            if (type.propertyFlags & ~ordinary || requirements.size > memory->memoryHeaps[type.heapIndex].size) continue;
            untried &= ~(1u << i);
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, requirements.size, i};
            result = d->AllocateMemory(d->handle, &info, NULL, &o->memory);
            if (result >= 0) return result;
            o->memory = VK_NULL_HANDLE;  // A failed call leaves it undefined.
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != VK_ERROR_OUT_OF_HOST_MEMORY) return result;
        }
    }
    return result;
}

yv_made yv_finish_object(yv_device *d, yv_object *o, VkResult result) {
    yv_object *kept = result < 0 ? NULL : malloc(sizeof *kept);
    if (kept) {
        *kept = *o;
        return (yv_made){VK_SUCCESS, (uintptr_t)kept, o->mapped};
    }
    yv_release_parts(d, o);
    return (yv_made){result < 0 ? result : VK_ERROR_OUT_OF_HOST_MEMORY};
}

static VkResult build_buffer(yv_device *d, yv_object *o, VkDeviceSize size, VkMemoryPropertyFlags needed,
                             VkMemoryPropertyFlags wanted) {
    if (size > d->adapter.largest_buffer) return VK_ERROR_OUT_OF_DEVICE_MEMORY;  // Even to ask is an error.
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    TRY(d->CreateBuffer(d->handle, &info, NULL, &o->buffer));
    VkMemoryRequirements requirements;
    d->GetBufferMemoryRequirements(d->handle, o->buffer, &requirements);
    TRY(allocate(d, o, requirements, needed, wanted));
    TRY(d->BindBufferMemory(d->handle, o->buffer, o->memory, 0));
    if (!(needed & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)) return VK_SUCCESS;
    return d->MapMemory(d->handle, o->memory, 0, VK_WHOLE_SIZE, 0, &o->mapped);
}

yv_made yv_new_buffer(yv_device *d, VkDeviceSize size, VkMemoryPropertyFlags needed, VkMemoryPropertyFlags wanted) {
    yv_object o = {0};
    return yv_finish_object(d, &o, build_buffer(d, &o, size, needed, wanted));
}

static VkResult build_texture(yv_device *d, yv_object *o, const VkImageCreateInfo *info, VkImageViewType view_type) {
    TRY(d->CreateImage(d->handle, info, NULL, &o->image));
    VkMemoryRequirements requirements;
    d->GetImageMemoryRequirements(d->handle, o->image, &requirements);
    TRY(allocate(d, o, requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
    TRY(d->BindImageMemory(d->handle, o->image, o->memory, 0));

    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = o->image,
        .viewType = view_type,
        .format = info->format,
        .subresourceRange = o->range,
    };
    TRY(d->CreateImageView(d->handle, &view, NULL, &o->all_mips));
    view.subresourceRange.levelCount = 1;
    for (uint32_t mip = 0; mip < info->mipLevels; mip++) {
        view.subresourceRange.baseMipLevel = mip;
        TRY(d->CreateImageView(d->handle, &view, NULL, &o->mips[mip]));
    }
    return VK_SUCCESS;
}

yv_made yv_new_texture(yv_device *d, VkImageCreateInfo info, VkImageViewType view_type) {
    VkImageAspectFlags aspect = info.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    yv_object o = {
        .range = {aspect, 0, info.mipLevels, 0, info.arrayLayers},
        .extent = {info.extent.width, info.extent.height},
        .volume = info.imageType == VK_IMAGE_TYPE_3D,
    };
    return yv_finish_object(d, &o, build_texture(d, &o, &info, view_type));
}

yv_made yv_new_sampler(yv_device *d, VkSamplerCreateInfo info) {
    yv_object o = {0};
    return yv_finish_object(d, &o, d->CreateSampler(d->handle, &info, NULL, &o.sampler));
}

void yv_name_object(yv_device *d, uint64_t object, const char *name) {
    const yv_object *o = yv_object_of(object);
    VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .pObjectName = name};
    if (o->buffer) info.objectType = VK_OBJECT_TYPE_BUFFER, info.objectHandle = (uint64_t)o->buffer;
    if (o->image) info.objectType = VK_OBJECT_TYPE_IMAGE, info.objectHandle = (uint64_t)o->image;
    if (o->sampler) info.objectType = VK_OBJECT_TYPE_SAMPLER, info.objectHandle = (uint64_t)o->sampler;
    if (o->pipeline) info.objectType = VK_OBJECT_TYPE_PIPELINE, info.objectHandle = (uint64_t)o->pipeline;
    d->instance->SetDebugUtilsObjectNameEXT(d->handle, &info);
}

// Vulkan ignores a null handle, so one function serves every kind and every half-built object.
void yv_release_parts(yv_device *d, const yv_object *o) {
    d->DestroyPipeline(d->handle, o->pipeline, NULL);
    d->DestroyPipelineLayout(d->handle, o->layout, NULL);
    d->DestroyDescriptorSetLayout(d->handle, o->set_layout, NULL);
    d->DestroySampler(d->handle, o->sampler, NULL);
    for (uint32_t mip = 0; mip < o->range.levelCount; mip++) d->DestroyImageView(d->handle, o->mips[mip], NULL);
    d->DestroyImageView(d->handle, o->all_mips, NULL);
    d->DestroyImage(d->handle, o->image, NULL);
    d->DestroyBuffer(d->handle, o->buffer, NULL);
    d->FreeMemory(d->handle, o->memory, NULL);
}

void yv_destroy_object(yv_device *d, uint64_t object) {
    yv_release_parts(d, yv_object_of(object));
    free(yv_object_of(object));
}
