#include "backend.h"

// A hidden window may never give an image back, and the caller has input to poll.
static const uint64_t acquire_timeout_ns = 100 * 1000 * 1000;
static const uint64_t last_present_timeout_ns = 2000 * 1000 * 1000;
// A window that is resized in every frame never shows that a present has ended.
static const uint32_t most_retired = 8;
// A swapchain that was optimal for this long is worth making again when it stops being so.
static const uint32_t settled_presents = 120;

VkResult yv_open_surface(yv_device *d) {
    yv_instance *in = d->instance;
    TRY(yv_window_surface(in, &d->surface.handle));
    VkBool32 supported = VK_FALSE;
    in->GetPhysicalDeviceSurfaceSupportKHR(d->adapter.handle, d->adapter.queue_family, d->surface.handle, &supported);
    if (supported) return VK_SUCCESS;
    yv_close_surface(d);
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

// Destroys the retired swapchains that the queue has left behind by the given serial.
static void sweep(yv_device *d, uint64_t serial) {
    uint32_t newer = 0;
    for (yv_swapchain **link = &d->surface.retired, *old; (old = *link);) {
        if ((newer++ < most_retired ? old->destroy_after : old->retired_at + most_retired) > serial) {
            link = &old->older;
            continue;
        }
        *link = old->older;
        d->DestroySwapchainKHR(d->handle, old->handle, NULL);
        for (uint32_t i = 0; i < old->image_count; i++) d->DestroySemaphore(d->handle, old->images[i].drawn, NULL);
        free(old->images);
        free(old);
    }
}

static void retire(yv_device *d) {
    yv_surface *s = &d->surface;
    if (!s->current) return;
    s->current->retired_at = d->submitted + 1;
    s->current->destroy_after = UINT64_MAX;
    s->current->older = s->retired;
    s->retired = s->current;
    s->current = NULL;
}

// Core Vulkan gives no fence for a present. But presents end in order, so once an image of the
// current swapchain has come back from the screen, those of the retired ones are over. The next
// submission waits for that image, and its fence therefore stands in.
static void schedule_retired(yv_device *d) {
    for (yv_swapchain *old = d->surface.retired; old; old = old->older) {
        if (old->destroy_after == UINT64_MAX) old->destroy_after = d->submitted + 1;
    }
}

// A window allows one surface, so this one cannot be left to retire. Every submission has finished by now.
static void await_last_present(yv_device *d) {
    if (!d->presents_overdue) {
        if (d->ResetFences(d->handle, 1, &d->presents_done) < 0) return;
        if (d->QueueSubmit(d->queue, 1, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO}, d->presents_done) < 0) return;
    }
    d->presents_overdue = d->WaitForFences(d->handle, 1, &d->presents_done, VK_TRUE, last_present_timeout_ns) == VK_TIMEOUT;
}

void yv_close_surface(yv_device *d) {
    yv_surface *s = &d->surface;
    retire(d);
    if (s->retired) await_last_present(d);
    sweep(d, UINT64_MAX);
    d->instance->DestroySurfaceKHR(d->instance->handle, s->handle, NULL);
    *s = (yv_surface){.no_vsync = s->no_vsync};
}

// The picture is already encoded, so the swapchain must not be an sRGB format.
static VkResult choose_format(yv_device *d, VkSwapchainCreateInfoKHR *info) {
    VkSurfaceFormatKHR formats[256];
    uint32_t count = sizeof formats / sizeof *formats;
    TRY(d->instance->GetPhysicalDeviceSurfaceFormatsKHR(d->adapter.handle, d->surface.handle, &count, formats));
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) continue;
        VkFormat format = info->imageFormat = formats[i].format;
        if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM ||
            format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 || format == VK_FORMAT_A2B10G10R10_UNORM_PACK32) {
            return VK_SUCCESS;
        }
    }
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

static VkPresentModeKHR choose_mode(yv_device *d) {
    VkPresentModeKHR modes[16], best = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = sizeof modes / sizeof *modes;
    if (!d->surface.no_vsync || d->instance->GetPhysicalDeviceSurfacePresentModesKHR(d->adapter.handle, d->surface.handle, &count, modes) < 0) {
        return best;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR) return modes[i];
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR) best = modes[i];
    }
    return best;
}

static uint32_t clamp(uint32_t value, uint32_t low, uint32_t high) { return value < low ? low : value > high ? high : value; }

static VkResult adopt_images(yv_device *d, yv_swapchain *chain) {
    uint32_t count;
    TRY(d->GetSwapchainImagesKHR(d->handle, chain->handle, &count, NULL));
    VkImage handles[count];
    TRY(d->GetSwapchainImagesKHR(d->handle, chain->handle, &count, handles));
    if (!(chain->images = calloc(count, sizeof *chain->images))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    chain->image_count = count;
    for (uint32_t i = 0; i < count; i++) {
        chain->images[i].handle = handles[i];
        TRY(d->CreateSemaphore(d->handle, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, NULL, &chain->images[i].drawn));
    }
    return VK_SUCCESS;
}

// Brings the swapchain into line with the window. VK_NOT_READY means that the window has no area.
static VkResult refresh(yv_device *d) {
    yv_surface *s = &d->surface;
    VkSurfaceCapabilitiesKHR caps;
    TRY(d->instance->GetPhysicalDeviceSurfaceCapabilitiesKHR(d->adapter.handle, s->handle, &caps));
    if (!(caps.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) return VK_ERROR_FEATURE_NOT_PRESENT;
    VkExtent2D extent = caps.currentExtent;
    if (extent.width == UINT32_MAX) {  // The window takes its size from the swapchain.
        extent.width = clamp(s->source_extent.width, caps.minImageExtent.width, caps.maxImageExtent.width);
        extent.height = clamp(s->source_extent.height, caps.minImageExtent.height, caps.maxImageExtent.height);
    }
    s->outdated |= !s->current || extent.width != s->current->extent.width || extent.height != s->current->extent.height;
    if (extent.width == 0 || extent.height == 0) return VK_NOT_READY;
    // Some compositors call every swapchain suboptimal, and a new one would be no better.
    s->outdated |= s->suboptimal && s->current && s->current->optimal_presents >= settled_presents;
    s->suboptimal = false;
    if (!s->outdated) return VK_SUCCESS;

    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = s->handle,
        .minImageCount = clamp(3, caps.minImageCount, caps.maxImageCount ? caps.maxImageCount : UINT32_MAX),
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = caps.currentTransform,
        .compositeAlpha = caps.supportedCompositeAlpha & -caps.supportedCompositeAlpha,  // Opaque is the lowest bit.
        .presentMode = choose_mode(d),
        .clipped = VK_TRUE,
        .oldSwapchain = s->current ? s->current->handle : VK_NULL_HANDLE,
    };
    TRY(choose_format(d, &info));
    retire(d);
    if (!(s->current = calloc(1, sizeof *s->current))) return VK_ERROR_OUT_OF_HOST_MEMORY;
    s->current->extent = extent;
    TRY(d->CreateSwapchainKHR(d->handle, &info, NULL, &s->current->handle));
    s->outdated = false;
    return adopt_images(d, s->current);
}

// Returns VK_SUCCESS with an image, a positive result to skip this frame, or an error.
VkResult yv_acquire(yv_device *d, VkExtent2D source_extent, VkSemaphore acquired) {
    yv_surface *s = &d->surface;
    sweep(d, d->completed);
    // Not every driver reports a resize, but the picture's size follows the window's.
    bool resized = source_extent.width != s->source_extent.width || source_extent.height != s->source_extent.height;
    s->source_extent = source_extent;
    for (int attempt = 0; attempt < 2; attempt++) {
        VkResult result = resized || s->outdated || s->suboptimal ? refresh(d) : VK_SUCCESS;
        if (result != VK_SUCCESS) return result;
        result = d->AcquireNextImageKHR(d->handle, s->current->handle, acquire_timeout_ns, acquired, VK_NULL_HANDLE, &s->image);
        s->suboptimal = result == VK_SUBOPTIMAL_KHR;
        s->outdated = result == VK_ERROR_OUT_OF_DATE_KHR;
        if (s->outdated) continue;
        if (result != VK_SUCCESS && !s->suboptimal) return result;
        if (s->current->images[s->image].presented) schedule_retired(d);
        return VK_SUCCESS;
    }
    return VK_NOT_READY;
}

void yv_blit_to_window(yv_device *d, VkCommandBuffer cmd, const yv_object *source) {
    const yv_swapchain *chain = d->surface.current;
    VkImageMemoryBarrier change = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = chain->images[d->surface.image].handle,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    yv_barrier(d, cmd);
    d->CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &change);

    VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageBlit blit = {
        .srcSubresource = layer,
        .srcOffsets[1] = {source->extent.width, source->extent.height, 1},
        .dstSubresource = layer,
        .dstOffsets[1] = {chain->extent.width, chain->extent.height, 1},
    };
    bool scaled = source->extent.width != chain->extent.width || source->extent.height != chain->extent.height;
    d->CmdBlitImage(cmd, source->image, VK_IMAGE_LAYOUT_GENERAL, change.image, change.newLayout, 1, &blit,
                    scaled ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);

    change.srcAccessMask = change.dstAccessMask;
    change.dstAccessMask = 0;
    change.oldLayout = change.newLayout;
    change.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    d->CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1, &change);
}

VkResult yv_present(yv_device *d) {
    yv_surface *s = &d->surface;
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &s->current->images[s->image].drawn,
        .swapchainCount = 1,
        .pSwapchains = &s->current->handle,
        .pImageIndices = &s->image,
    };
    VkResult result = d->QueuePresentKHR(d->queue, &info);
    s->current->images[s->image].presented = true;
    s->suboptimal |= result == VK_SUBOPTIMAL_KHR;
    s->outdated |= result == VK_ERROR_OUT_OF_DATE_KHR;
    if (result == VK_SUCCESS && !s->suboptimal && s->current->optimal_presents < settled_presents) s->current->optimal_presents++;
    return result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result;
}
