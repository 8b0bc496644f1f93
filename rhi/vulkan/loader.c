#include "loader.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// Weak, so that a headless program links without GLFW. They are called through a table,
// because on Windows a direct call to a symbol that may be null does not link.
extern const char **glfwGetRequiredInstanceExtensions(uint32_t *count) __attribute__((weak));
extern VkResult glfwCreateWindowSurface(VkInstance, void *window, const VkAllocationCallbacks *, VkSurfaceKHR *)
    __attribute__((weak));
extern int glfwGetPhysicalDevicePresentationSupport(VkInstance, VkPhysicalDevice, uint32_t family) __attribute__((weak));

const struct yv_glfw yv_glfw = {glfwGetRequiredInstanceExtensions, glfwCreateWindowSurface, glfwGetPhysicalDevicePresentationSupport};

PFN_vkGetInstanceProcAddr yv_get_function;

bool yv_load(void) {
#ifdef _WIN32
    // The default folders leave out the working one, which may hold a download.
    HMODULE loader = LoadLibraryExA("vulkan-1.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    void *function = loader ? (void *)GetProcAddress(loader, "vkGetInstanceProcAddr") : NULL;
#else
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    void *function = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
#endif
    yv_get_function = (PFN_vkGetInstanceProcAddr)function;
    return function != NULL;
}
