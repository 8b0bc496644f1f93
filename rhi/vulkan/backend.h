// The C half of the Vulkan backend. Everything that reaches it has been checked
// by package rhi. A yv_new_* function that fails leaves nothing behind.
#pragma once

#define VK_NO_PROTOTYPES
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define TRY(call)                          \
    do {                                   \
        VkResult tried = (call);           \
        if (tried < 0) return tried;       \
    } while (0)

// Its name is in the headers only among the provisional extensions.
#define YV_PORTABILITY_SUBSET "VK_KHR_portability_subset"

// The bounds are package rhi's; device.go holds the two together.
enum { YV_IN_FLIGHT = 8, YV_BINDINGS = 32, YV_TIMESTAMPS = 256, YV_VERTEX_INPUTS = 16, YV_MIPS = 20 };

// The loader is opened at run time, so that a machine without it still gets a
// message, and so that device calls skip its trampolines.
#define YV_INSTANCE_FUNCTIONS(X)                                                                                      \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) X(CreateDevice)              \
    X(GetDeviceProcAddr) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)                                    \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceSurfaceSupportKHR) X(DestroySurfaceKHR)                   \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) X(GetPhysicalDeviceSurfaceFormatsKHR)                                  \
    X(GetPhysicalDeviceSurfacePresentModesKHR) X(CreateDebugUtilsMessengerEXT) X(DestroyDebugUtilsMessengerEXT)       \
    X(SetDebugUtilsObjectNameEXT)

#define YV_DEVICE_FUNCTIONS(X)                                                                                        \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(QueueSubmit) X(AllocateMemory) X(FreeMemory) X(MapMemory)  \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(CreateImage)                \
    X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) X(DestroyImageView)           \
    X(CreateSampler) X(DestroySampler) X(CreateShaderModule) X(DestroyShaderModule) X(CreateDescriptorSetLayout)      \
    X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateComputePipelines)          \
    X(CreateGraphicsPipelines) X(DestroyPipeline) X(CreatePipelineCache) X(DestroyPipelineCache)                      \
    X(GetPipelineCacheData) X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers)  \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(CreateFence) X(DestroyFence) X(ResetFences) X(WaitForFences)          \
    X(GetFenceStatus) X(CreateSemaphore) X(DestroySemaphore) X(CreateQueryPool) X(DestroyQueryPool)                   \
    X(GetQueryPoolResults) X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(GetSwapchainImagesKHR)                      \
    X(AcquireNextImageKHR) X(QueuePresentKHR) X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdFillBuffer)                 \
    X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdClearColorImage) X(CmdClearDepthStencilImage)                \
    X(CmdBlitImage) X(CmdBindPipeline) X(CmdPushDescriptorSetKHR) X(CmdPushConstants) X(CmdDispatch)                  \
    X(CmdDispatchIndirect) X(CmdBeginRendering) X(CmdEndRendering) X(CmdSetViewport) X(CmdSetScissor)                 \
    X(CmdBindVertexBuffers) X(CmdBindIndexBuffer) X(CmdDraw) X(CmdDrawIndexed) X(CmdDrawIndirect)                     \
    X(CmdDrawIndexedIndirect) X(CmdDrawIndirectCount) X(CmdDrawIndexedIndirectCount) X(CmdResetQueryPool)             \
    X(CmdWriteTimestamp)

#define YV_FUNCTION_FIELD(name) PFN_vk##name name;

typedef struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    void *window;  // A GLFWwindow, or null.
    YV_INSTANCE_FUNCTIONS(YV_FUNCTION_FIELD)
} yv_instance;

// Everything from driver on is filled only for a Vulkan 1.3 adapter.
typedef struct {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;
    VkDeviceSize largest_buffer;
    uint32_t queue_family, timestamp_bits;
    bool core, push_descriptors, portability_subset, presents;
} yv_adapter;

typedef struct yv_swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    uint32_t image_count;
    struct yv_image {
        VkImage handle;
        VkSemaphore drawn;  // One an image: only its next acquire shows that a present is done with it.
        bool presented;
    } *images;
    uint32_t optimal_presents;
    uint64_t retired_at;         // The serial that followed its last present.
    uint64_t destroy_after;      // A serial, or UINT64_MAX until its presents are known to be ending.
    struct yv_swapchain *older;  // The next retired one.
} yv_swapchain;

typedef struct {
    VkSurfaceKHR handle;
    yv_swapchain *current, *retired;
    VkExtent2D source_extent;  // Of the texture last presented.
    uint32_t image;
    bool outdated, suboptimal, no_vsync;
} yv_surface;

// A slot holds what one unfinished submission needs.
typedef struct {
    VkCommandPool pool;
    VkCommandBuffer commands[2];  // Before and from the present, so that only the blit waits for the display.
    VkFence fence;
    VkSemaphore acquired;
    VkQueryPool timestamps;
} yv_slot;

typedef struct {
    yv_instance *instance;
    yv_adapter adapter;
    VkDevice handle;
    VkQueue queue;
    VkPipelineCache cache;
    yv_slot slots[YV_IN_FLIGHT];
    uint64_t submitted, completed;
    yv_surface surface;
    VkFence presents_done;
    bool presents_overdue;  // presents_done is still in the queue.
    YV_DEVICE_FUNCTIONS(YV_FUNCTION_FIELD)
} yv_device;

// An object is a buffer, texture, sampler or pipeline; the other kinds' fields stay null.
typedef struct {
    VkDeviceMemory memory;

    VkBuffer buffer;
    void *mapped;

    VkImage image;
    VkImageView all_mips, mips[YV_MIPS];
    VkImageSubresourceRange range;
    VkExtent2D extent;
    bool volume, laid_out;

    VkSampler sampler;

    VkPipeline pipeline;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    VkPipelineBindPoint bind_point;
    VkShaderStageFlags stages;
    VkDescriptorType descriptors[YV_BINDINGS];
} yv_object;

typedef struct {
    VkShaderModule compute, vertex, fragment;
    VkDescriptorType descriptors[YV_BINDINGS];  // VK_DESCRIPTOR_TYPE_MAX_ENUM marks a gap.
    VkVertexInputAttributeDescription inputs[YV_VERTEX_INPUTS];
    uint32_t binding_count, input_count, stride, push_bytes;
    VkFormat colour, depth;
    VkCullModeFlags cull;
    VkCompareOp compare;
    bool depth_write, blend;
} yv_pipeline_desc;

// These mirror package op, which documents them.
enum {
    OP_BARRIER, OP_COPY_BUFFER, OP_FILL_BUFFER, OP_COPY_TO_TEXTURE, OP_COPY_FROM_TEXTURE, OP_CLEAR_TEXTURE, OP_BIND,
    OP_PUSH, OP_DISPATCH, OP_DISPATCH_INDIRECT, OP_BEGIN_PASS, OP_END_PASS, OP_SCISSOR, OP_VERTEX_BUFFER,
    OP_INDEX_BUFFER, OP_DRAW, OP_DRAW_INDEXED, OP_DRAW_INDIRECT, OP_DRAW_INDEXED_INDIRECT, OP_TIMESTAMP, OP_PRESENT,
};

typedef struct {
    uint64_t objects[2], bytes[3];
    uint32_t kind, args[9];
} yv_command;

typedef struct {
    uint64_t buffer, texture, sampler, offset, size;
    int64_t mip;
} yv_binding;

typedef struct {
    VkResult work, present;
} yv_submitted;

typedef struct {
    VkResult result;
    uint64_t object;
    void *mapped;
} yv_made;

static inline yv_object *yv_object_of(uint64_t object) { return (yv_object *)(uintptr_t)object; }

// instance.c
bool yv_load(void);
VkResult yv_new_instance(yv_instance *in, bool validate, uintptr_t reporter);
void yv_destroy_instance(yv_instance *in);
VkResult yv_adapters(yv_instance *in, yv_adapter *adapters, uint32_t *count);
VkFormatFeatureFlags yv_format_features(yv_instance *in, VkPhysicalDevice adapter, VkFormat format);
VkResult yv_window_surface(yv_instance *in, VkSurfaceKHR *surface);

// device.c
VkResult yv_new_device(yv_device *d, const void *cache, size_t cache_bytes);
void yv_destroy_device(yv_device *d);
VkResult yv_cache_data(yv_device *d, void *data, size_t *bytes);
VkResult yv_poll(yv_device *d);
VkResult yv_wait(yv_device *d, uint64_t serial, uint64_t timeout_ns);
VkResult yv_timestamps(yv_device *d, uint64_t serial, uint64_t *ticks, uint32_t count);

// objects.c
yv_made yv_new_buffer(yv_device *d, VkDeviceSize size, VkMemoryPropertyFlags needed, VkMemoryPropertyFlags wanted);
yv_made yv_new_texture(yv_device *d, VkImageCreateInfo info, VkImageViewType view_type);
yv_made yv_new_sampler(yv_device *d, VkSamplerCreateInfo info);
yv_made yv_finish_object(yv_device *d, yv_object *o, VkResult result);
void yv_name_object(yv_device *d, uint64_t object, const char *name);
void yv_release_parts(yv_device *d, const yv_object *o);
void yv_destroy_object(yv_device *d, uint64_t object);

// pipeline.c
VkResult yv_new_shader(yv_device *d, const void *code, size_t bytes, VkShaderModule *module);
void yv_destroy_shaders(yv_device *d, const yv_pipeline_desc *desc);
yv_made yv_new_pipeline(yv_device *d, const yv_pipeline_desc *desc, const uint32_t *constants, uint32_t constant_count);

// submit.c
yv_submitted yv_submit(yv_device *d, const yv_command *commands, size_t command_count, const yv_binding *bindings,
                       size_t binding_count, const uint8_t *push, uint32_t timestamps);
void yv_barrier(yv_device *d, VkCommandBuffer cmd);

// swapchain.c
VkResult yv_open_surface(yv_device *d);
void yv_close_surface(yv_device *d);
VkResult yv_acquire(yv_device *d, VkExtent2D source_extent, VkSemaphore acquired);
void yv_blit_to_window(yv_device *d, VkCommandBuffer cmd, const yv_object *source);
VkResult yv_present(yv_device *d);
