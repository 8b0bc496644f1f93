package vulkan

// #include "backend.h"
import "C"

import (
	"fmt"
	"strings"

	"github.com/yonder/yonder/rhi"
)

const maxAdapters = 32

func (d *driver) Adapters() ([]rhi.Adapter, error) {
	found, count := make([]C.yv_adapter, maxAdapters), C.uint32_t(maxAdapters)
	result := C.yv_adapters(d.c, &found[0], &count)
	if result == C.VK_ERROR_INITIALIZATION_FAILED || result >= 0 && count == 0 {
		return nil, errNoDriver()
	}
	if err := check(result, "listing GPUs"); err != nil {
		return nil, err
	}
	d.adapters = found[:count]
	adapters := make([]rhi.Adapter, count)
	for id := range adapters {
		a := &found[id]
		adapters[id] = rhi.Adapter{
			ID:          id,
			Name:        C.GoString(&a.properties.deviceName[0]),
			Driver:      driverName(a),
			Kind:        adapterKinds[a.properties.deviceType],
			MemoryBytes: memoryBytes(a),
			Features:    d.features(a),
			Limits:      limits(&a.properties.limits),
		}
	}
	return adapters, nil
}

var adapterKinds = map[C.VkPhysicalDeviceType]rhi.AdapterKind{
	C.VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:    rhi.AdapterVirtual,
	C.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: rhi.AdapterIntegrated,
	C.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:   rhi.AdapterDiscrete,
}

func driverName(a *C.yv_adapter) string {
	version := a.properties.apiVersion
	return strings.TrimSpace(fmt.Sprintf("%s %s (Vulkan %d.%d.%d)", C.GoString(&a.driver.driverName[0]),
		C.GoString(&a.driver.driverInfo[0]), version>>22&0x7f, version>>12&0x3ff, version&0xfff))
}

func memoryBytes(a *C.yv_adapter) (largest int64) {
	for _, heap := range a.memory.memoryHeaps[:a.memory.memoryHeapCount] {
		if heap.flags&C.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT != 0 {
			largest = max(largest, int64(heap.size))
		}
	}
	return largest
}

func limits(l *C.VkPhysicalDeviceLimits) rhi.Limits {
	groups := l.maxComputeWorkGroupCount
	return rhi.Limits{
		StorageRangeBytes: int64(l.maxStorageBufferRange),
		UniformRangeBytes: int64(l.maxUniformBufferRange),
		TextureSize:       int(min(l.maxImageDimension2D, l.maxFramebufferWidth, l.maxFramebufferHeight)),
		TextureSize3D:     int(l.maxImageDimension3D),
		TextureLayers:     int(l.maxImageArrayLayers),
		Workgroups:        [3]int{int(groups[0]), int(groups[1]), int(groups[2])},
	}
}

func (d *driver) features(a *C.yv_adapter) (features rhi.Feature) {
	base := &a.features.features
	const hdrUses = C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | C.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
	hdr := C.yv_format_features(d.c, a.handle, formats[rhi.RGBA16F]) & C.yv_format_features(d.c, a.handle, formats[rhi.RG16F])
	for feature, has := range map[rhi.Feature]bool{
		rhi.FeatureCore:           bool(a.core),
		rhi.FeatureInlineBindings: bool(a.push_descriptors),
		rhi.FeatureInt64:          base.shaderInt64 != 0,
		rhi.FeatureAtomics64:      a.features12.shaderBufferInt64Atomics != 0,
		rhi.FeatureFragmentStores: base.fragmentStoresAndAtomics != 0,
		rhi.FeatureMultiDraw:      base.multiDrawIndirect != 0 && base.drawIndirectFirstInstance != 0,
		rhi.FeaturePresent:        bool(a.presents),
		rhi.FeatureIndirectCount:  a.features12.drawIndirectCount != 0,
		rhi.FeatureHDR:            hdr&hdrUses == hdrUses,
		rhi.FeatureTimestamps:     a.timestamp_bits != 0,
		rhi.FeatureAnisotropy:     base.samplerAnisotropy != 0,
	} {
		if has {
			features |= feature
		}
	}
	return features
}
