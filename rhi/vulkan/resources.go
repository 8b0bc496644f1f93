package vulkan

// #include "backend.h"
import "C"

import (
	"unsafe"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/internal/op"
)

var formats = [...]C.VkFormat{
	rhi.FormatNone: C.VK_FORMAT_UNDEFINED,
	rhi.RGBA8:      C.VK_FORMAT_R8G8B8A8_UNORM,
	rhi.RGBA8SRGB:  C.VK_FORMAT_R8G8B8A8_SRGB,
	rhi.RG8:        C.VK_FORMAT_R8G8_UNORM,
	rhi.R8:         C.VK_FORMAT_R8_UNORM,
	rhi.RGBA16F:    C.VK_FORMAT_R16G16B16A16_SFLOAT,
	rhi.RG16F:      C.VK_FORMAT_R16G16_SFLOAT,
	rhi.R16F:       C.VK_FORMAT_R16_SFLOAT,
	rhi.R11G11B10F: C.VK_FORMAT_B10G11R11_UFLOAT_PACK32,
	rhi.RGBA32F:    C.VK_FORMAT_R32G32B32A32_SFLOAT,
	rhi.RG32F:      C.VK_FORMAT_R32G32_SFLOAT,
	rhi.R32F:       C.VK_FORMAT_R32_SFLOAT,
	rhi.RG32UI:     C.VK_FORMAT_R32G32_UINT,
	rhi.R32UI:      C.VK_FORMAT_R32_UINT,
	rhi.D32:        C.VK_FORMAT_D32_SFLOAT,
	rhi.R16:        C.VK_FORMAT_R16_UNORM,
}

// usageFlags returns how an image is made for a usage, and what that asks of its format.
func usageFlags(format rhi.Format, usage rhi.Usage) (image C.VkImageUsageFlags, needs C.VkFormatFeatureFlags) {
	image = C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | C.VK_IMAGE_USAGE_TRANSFER_DST_BIT
	if usage&rhi.UsageSampled != 0 {
		image, needs = image|C.VK_IMAGE_USAGE_SAMPLED_BIT, needs|C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
	}
	if usage&rhi.UsageStorage != 0 {
		image, needs = image|C.VK_IMAGE_USAGE_STORAGE_BIT, needs|C.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
	}
	switch {
	case usage&rhi.UsageTarget == 0:
		return image, needs
	case format == rhi.D32:
		return image | C.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, needs | C.VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
	}
	return image | C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, needs | C.VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT
}

func (d *device) Supports(format rhi.Format, usage rhi.Usage) bool {
	_, needs := usageFlags(format, usage)
	return C.yv_format_features(d.c.instance, d.c.adapter.handle, formats[format])&needs == needs
}

// finish checks a new object and gives it its label.
func (d *device) finish(made C.yv_made, label string) (op.Object, error) {
	if err := check(made.result, "making "+label); err != nil {
		return 0, err
	}
	if d.validate {
		name := C.CString(label)
		defer C.free(unsafe.Pointer(name))
		C.yv_name_object(d.c, made.object, name)
	}
	return op.Object(made.object), nil
}

const hostMemory = C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT

var memories = [...]struct{ needed, wanted C.VkMemoryPropertyFlags }{
	rhi.MemoryDevice:   {0, C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
	rhi.MemoryUpload:   {hostMemory, 0},
	rhi.MemoryReadback: {hostMemory, C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
}

func (d *device) NewBuffer(desc rhi.BufferDesc) (op.Object, []byte, error) {
	memory := memories[desc.Memory]
	made := C.yv_new_buffer(d.c, C.VkDeviceSize(desc.SizeBytes), memory.needed, memory.wanted)
	object, err := d.finish(made, desc.Label)
	if made.mapped == nil {
		return object, nil, err
	}
	return object, unsafe.Slice((*byte)(made.mapped), desc.SizeBytes), err
}

func (d *device) NewTexture(desc rhi.TextureDesc) (op.Object, error) {
	info := C.VkImageCreateInfo{
		sType:       C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		imageType:   C.VK_IMAGE_TYPE_2D,
		format:      formats[desc.Format],
		extent:      C.VkExtent3D{C.uint32_t(desc.Width), C.uint32_t(desc.Height), 1},
		mipLevels:   C.uint32_t(desc.Mips),
		arrayLayers: 1,
		samples:     C.VK_SAMPLE_COUNT_1_BIT,
	}
	info.usage, _ = usageFlags(desc.Format, desc.Usage)
	view := C.VkImageViewType(C.VK_IMAGE_VIEW_TYPE_2D)
	switch desc.Kind {
	case rhi.Texture2DArray:
		view, info.arrayLayers = C.VK_IMAGE_VIEW_TYPE_2D_ARRAY, C.uint32_t(desc.Depth)
	case rhi.Texture3D:
		view, info.imageType, info.extent.depth = C.VK_IMAGE_VIEW_TYPE_3D, C.VK_IMAGE_TYPE_3D, C.uint32_t(desc.Depth)
	}
	return d.finish(C.yv_new_texture(d.c, info, view), desc.Label)
}

var (
	filters    = [...]C.VkFilter{rhi.Nearest: C.VK_FILTER_NEAREST, rhi.Linear: C.VK_FILTER_LINEAR}
	mipFilters = [...]C.VkSamplerMipmapMode{rhi.Nearest: C.VK_SAMPLER_MIPMAP_MODE_NEAREST, rhi.Linear: C.VK_SAMPLER_MIPMAP_MODE_LINEAR}
	wraps      = [...]C.VkSamplerAddressMode{rhi.Clamp: C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, rhi.Repeat: C.VK_SAMPLER_ADDRESS_MODE_REPEAT}
)

func (d *device) NewSampler(desc rhi.SamplerDesc) (op.Object, error) {
	info := C.VkSamplerCreateInfo{
		sType:        C.VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
		magFilter:    filters[desc.Mag],
		minFilter:    filters[desc.Min],
		mipmapMode:   mipFilters[desc.Mip],
		addressModeU: wraps[desc.Wrap],
		addressModeV: wraps[desc.Wrap],
		addressModeW: wraps[desc.Wrap],
		maxLod:       C.VK_LOD_CLAMP_NONE,
	}
	if desc.Anisotropy > 1 {
		info.anisotropyEnable, info.maxAnisotropy = C.VK_TRUE, C.float(desc.Anisotropy)
	}
	return d.finish(C.yv_new_sampler(d.c, info), desc.Label)
}

var (
	descriptorTypes = [...]C.VkDescriptorType{
		rhi.Unused:         C.VK_DESCRIPTOR_TYPE_MAX_ENUM,
		rhi.UniformBuffer:  C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
		rhi.StorageBuffer:  C.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
		rhi.SampledTexture: C.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
		rhi.StorageTexture: C.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
	}
	cullModes = [...]C.VkCullModeFlags{rhi.CullNone: C.VK_CULL_MODE_NONE, rhi.CullBack: C.VK_CULL_MODE_BACK_BIT, rhi.CullFront: C.VK_CULL_MODE_FRONT_BIT}
	compares  = [...]C.VkCompareOp{
		rhi.CompareAlways:         C.VK_COMPARE_OP_ALWAYS,
		rhi.CompareGreater:        C.VK_COMPARE_OP_GREATER,
		rhi.CompareGreaterOrEqual: C.VK_COMPARE_OP_GREATER_OR_EQUAL,
		rhi.CompareLess:           C.VK_COMPARE_OP_LESS,
		rhi.CompareEqual:          C.VK_COMPARE_OP_EQUAL,
	}
)

func (d *device) NewPipeline(desc rhi.PipelineDesc) (op.Object, error) {
	c := &C.yv_pipeline_desc{
		binding_count: C.uint32_t(len(desc.Bindings)),
		input_count:   C.uint32_t(len(desc.VertexInputs)),
		stride:        C.uint32_t(desc.VertexStrideBytes),
		push_bytes:    C.uint32_t(desc.PushBytes),
		colour:        formats[desc.Colour],
		depth:         formats[desc.Depth],
		cull:          cullModes[desc.Cull],
		compare:       compares[desc.DepthTest],
		depth_write:   C.bool(desc.DepthWrite),
		blend:         desc.Blend == rhi.BlendAlpha,
	}
	for i, kind := range desc.Bindings {
		c.descriptors[i] = descriptorTypes[kind]
	}
	for i, input := range desc.VertexInputs {
		c.inputs[i] = C.VkVertexInputAttributeDescription{location: C.uint32_t(i), format: formats[input.Format], offset: C.uint32_t(input.OffsetBytes)}
	}
	defer C.yv_destroy_shaders(d.c, c)
	for module, code := range map[*C.VkShaderModule][]byte{&c.compute: desc.Compute, &c.vertex: desc.Vertex, &c.fragment: desc.Fragment} {
		if code == nil {
			continue
		}
		// Embedded files need not be aligned, and the driver reads words.
		words := make([]uint32, len(code)/4)
		copy(rhi.SliceBytes(words), code)
		if err := check(C.yv_new_shader(d.c, pointer(words), C.size_t(len(code)), module), "loading "+desc.Label); err != nil {
			return 0, err
		}
	}
	return d.finish(C.yv_new_pipeline(d.c, c, (*C.uint32_t)(pointer(desc.Constants)), C.uint32_t(len(desc.Constants))), desc.Label)
}

func (d *device) Destroy(object op.Object) { C.yv_destroy_object(d.c, C.uint64_t(object)) }
