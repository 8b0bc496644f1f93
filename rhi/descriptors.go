package rhi

// Memory says where a buffer lives.
type Memory uint32

const (
	MemoryDevice   Memory = iota // Fast for the GPU, out of the CPU's reach.
	MemoryUpload                 // Mapped; the CPU writes and should not read.
	MemoryReadback               // Mapped; the CPU reads once the submission has completed.
)

// BufferDesc describes a buffer. Every buffer can be copied, bound, and used
// for vertices, indices or indirect arguments. Its first contents are undefined.
type BufferDesc struct {
	Label     string // Shown in errors and GPU captures.
	SizeBytes int64  // Required.
	Memory    Memory
}

// TextureKind is a texture's shape.
type TextureKind uint32

const (
	Texture2D TextureKind = iota
	Texture2DArray
	Texture3D
)

// Usage is the set of ways in which a texture is used, besides copies and clears.
type Usage uint32

const (
	UsageSampled Usage = 1 << iota
	UsageStorage
	UsageTarget // The colour or depth attachment of a pass.
)

// TextureDesc describes a texture. Its first contents are undefined.
type TextureDesc struct {
	Label         string
	Kind          TextureKind
	Format        Format // Required.
	Width, Height int    // Required.
	Depth         int    // Layers of an array or slices of a volume. Zero means 1.
	Mips          int    // Zero means 1.
	Usage         Usage  // Zero means sampled.
}

// MipSize returns the extent of one mip level. An array keeps all its layers.
func (d TextureDesc) MipSize(mip int) (width, height, depth int) {
	depth = max(d.Depth, 1)
	if d.Kind == Texture3D {
		depth = max(depth>>mip, 1)
	}
	return max(d.Width>>mip, 1), max(d.Height>>mip, 1), depth
}

// SizeBytes returns the size of all the texels, tightly packed.
func (d TextureDesc) SizeBytes() int64 {
	var texels int64
	for mip := range max(d.Mips, 1) {
		width, height, depth := d.MipSize(mip)
		texels += int64(width) * int64(height) * int64(depth)
	}
	return texels * int64(d.Format.TexelBytes())
}

// Filter says how texels are blended when sampled.
type Filter uint32

const (
	Nearest Filter = iota
	Linear
)

// Wrap says what lies beyond a texture's edge.
type Wrap uint32

const (
	Clamp Wrap = iota
	Repeat
)

// SamplerDesc describes a sampler.
type SamplerDesc struct {
	Label         string
	Mag, Min, Mip Filter
	Wrap          Wrap
	Anisotropy    int // Up to 16. Ignored without FeatureAnisotropy.
}

// BindingKind is what a shader declares at one binding of set 0.
type BindingKind uint32

const (
	Unused         BindingKind = iota // A gap. Whatever is bound there is ignored.
	UniformBuffer                     // uniform Block { ... }
	StorageBuffer                     // buffer Block { ... }
	SampledTexture                    // sampler2D, sampler2DArray, sampler3D
	StorageTexture                    // image2D, image2DArray, image3D
)

func (k BindingKind) String() string {
	return [...]string{"unused", "uniform buffer", "storage buffer", "sampled texture", "storage texture"}[k]
}

// VertexInput is one attribute of the single vertex buffer.
type VertexInput struct {
	Format      Format
	OffsetBytes int
}

// Cull says which triangles are dropped. A front face winds anticlockwise as
// it appears in the picture.
type Cull uint32

const (
	CullNone Cull = iota
	CullBack
	CullFront
)

// Compare is a depth test: a fragment passes if its depth compares so with the stored one.
type Compare uint32

const (
	CompareAlways Compare = iota
	CompareGreater
	CompareGreaterOrEqual
	CompareLess
	CompareEqual
)

// Blend says how a fragment joins its target.
type Blend uint32

const (
	BlendNone  Blend = iota
	BlendAlpha       // Source over target, with straight alpha.
)

// PipelineDesc describes a compute pipeline, if Compute is set, or one that
// draws triangle lists. Shaders are SPIR-V with the entry point "main".
type PipelineDesc struct {
	Label            string
	Compute          []byte
	Vertex, Fragment []byte        // Fragment may be nil.
	Bindings         []BindingKind // By binding number.
	PushBytes        int
	Constants        []uint32 // Specialisation constants, by constant_id.

	VertexInputs      []VertexInput // By location. None if the shader pulls its vertices.
	VertexStrideBytes int
	Colour, Depth     Format // Of the pass's attachments; FormatNone where it has none.
	Cull              Cull
	DepthTest         Compare
	DepthWrite        bool
	Blend             Blend
}

// PassDesc describes a render pass. The viewport and scissor start as its whole size.
type PassDesc struct {
	Colour, Depth Texture // Either or both may be zero. Mip 0 is drawn to.
	Width, Height int     // Zero means the attachments' size.
	ClearColour   bool    // Otherwise the contents are kept.
	ClearDepth    bool
	ColourValue   [4]float32
	DepthValue    float32
}

// Region is a box of texels in one mip level. Z counts layers in an array. A
// zero Width, Height or Depth reaches to the far side.
type Region struct {
	Mip                  int
	X, Y, Z              int
	Width, Height, Depth int
}

// DrawArgs is a draw, laid out as an indirect buffer holds it.
type DrawArgs struct {
	Vertices, Instances, FirstVertex, FirstInstance uint32
}

// DrawIndexedArgs is an indexed draw, laid out as an indirect buffer holds it.
type DrawIndexedArgs struct {
	Indices, Instances, FirstIndex uint32
	VertexOffset                   int32
	FirstInstance                  uint32
}

// Indirect locates tightly packed DrawArgs or DrawIndexedArgs.
type Indirect struct {
	Args            Buffer
	ArgsOffsetBytes int64
	Draws           int // How many; with Count, the most.
	// Count, if set, holds the number of draws as a uint32. It needs FeatureIndirectCount.
	Count            Buffer
	CountOffsetBytes int64
}

// IndexType is the size of an index in bytes.
type IndexType uint32

const (
	Index16 IndexType = 2
	Index32 IndexType = 4
)
