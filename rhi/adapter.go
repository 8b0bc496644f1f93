package rhi

import "strings"

// Feature is a set of things that an adapter can do.
type Feature uint32

const (
	FeatureCore           Feature = 1 << iota // Vulkan 1.3, or its equal.
	FeatureInlineBindings                     // Bindings recorded in the command list.
	FeatureInt64                              // 64-bit integers in shaders.
	FeatureAtomics64                          // 64-bit atomics on storage buffers.
	FeatureFragmentStores                     // Stores and atomics in fragment shaders.
	FeatureMultiDraw                          // Many indirect draws a call, with a first instance.
	FeaturePresent                            // Required only of an instance with a window.
	FeatureIndirectCount                      // The number of draws read from a buffer.
	FeatureHDR                                // 16-bit float formats, filtered and stored.
	FeatureTimestamps
	FeatureAnisotropy

	// AllFeatures is the set of every feature.
	AllFeatures Feature = 1<<iota - 1
	// RequiredFeatures are those without which no device is made.
	RequiredFeatures = FeatureCore | FeatureInlineBindings | FeatureFragmentStores | FeatureMultiDraw
)

var featureNames = [...]string{
	"vulkan-1.3", "push-descriptors", "int64", "atomics64", "fragment-stores", "multi-draw",
	"present", "indirect-count", "hdr", "timestamps", "anisotropy",
}

// Has reports whether f holds all of want.
func (f Feature) Has(want Feature) bool { return f&want == want }

// Names lists the features in f.
func (f Feature) Names() []string {
	names := []string{}
	for i, name := range featureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

func (f Feature) String() string { return strings.Join(f.Names(), ", ") }

// FeatureByName is the inverse of String for one feature.
func FeatureByName(name string) (Feature, bool) {
	for i, known := range featureNames {
		if known == name {
			return 1 << i, true
		}
	}
	return 0, false
}

// AdapterKind is the class of a GPU. A greater kind is usually faster.
type AdapterKind uint8

const (
	AdapterSoftware AdapterKind = iota
	AdapterVirtual
	AdapterIntegrated
	AdapterDiscrete
)

func (k AdapterKind) String() string {
	return [...]string{"software", "virtual", "integrated", "discrete"}[k]
}

// Limits are an adapter's bounds.
type Limits struct {
	StorageRangeBytes int64 // The longest range in one storage binding.
	UniformRangeBytes int64
	TextureSize       int // The longest side of a 2D texture.
	TextureSize3D     int
	TextureLayers     int
	Workgroups        [3]int // The most in one dispatch, by axis.
}

// Bounds that are the same on every adapter.
const (
	BindingAlignBytes = 256 // Offsets of bound buffer ranges are multiples of this.
	MaxBindings       = 32
	MaxPushBytes      = 128
	MaxTimestamps     = 256 // In one submission.
)

// Adapter describes a GPU.
type Adapter struct {
	ID          int // Names it to its instance, until Adapters or Renew is next called.
	Name        string
	Driver      string
	Kind        AdapterKind
	MemoryBytes int64
	Features    Feature
	Missing     Feature // The required features that it lacks; none if it is usable.
	Limits      Limits
}

// Check returns nil for a usable adapter, or an error naming what it lacks.
func (a Adapter) Check() error {
	if a.Missing == 0 {
		return nil
	}
	return &Error{
		Code:     CodeUnsupported,
		Expected: "a GPU with " + a.Missing.String(),
		Got:      a.Name + " lacks " + a.Missing.String(),
		Hint:     "update the graphics driver, or install mesa-vulkan-drivers to draw in software; `yonder doctor` lists every device",
	}
}
