// What the backend finds outside itself: the system's Vulkan loader, and GLFW.
#pragma once

#include "backend.h"

// Set by yv_load.
extern PFN_vkGetInstanceProcAddr yv_get_function;

// All are null in a program that does not link GLFW. One that has a window does.
extern const struct yv_glfw {
    const char **(*extensions)(uint32_t *count);
    VkResult (*surface)(VkInstance, void *window, const VkAllocationCallbacks *, VkSurfaceKHR *);
    int (*presents)(VkInstance, VkPhysicalDevice, uint32_t family);
} yv_glfw;
