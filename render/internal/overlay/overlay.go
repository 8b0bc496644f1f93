// Package overlay draws an interface's triangles over the finished picture.
package overlay

import (
	"image"
	"math/bits"
	"unsafe"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// Vertex is a corner of a triangle.
type Vertex struct {
	X, Y   float32 // In pixels from the top left.
	U, V   float32 // From 0 to 1 across the picture.
	Colour uint32  // sRGB with straight alpha, red in the low byte. It multiplies the picture.
}

// Draw is a run of indices that share a picture and a clip rectangle.
type Draw struct {
	// Image is uploaded when it is first drawn, and known by its address from
	// then on, so it must not change. A nil or empty one is plain white.
	Image                               *image.NRGBA
	Clip                                image.Rectangle
	FirstIndex, IndexCount, FirstVertex int
}

// List is one frame's triangles, drawn in order.
type List struct {
	Vertices []Vertex
	Indices  []uint16
	Draws    []Draw
}

// idleFrames is how long a texture outlives its last use, so that a menu which
// closes and opens again uploads nothing.
const idleFrames = 240

const leastBufferBytes = 64 << 10

// Pass holds one device generation's resources for drawing lists.
type Pass struct {
	scope             *gpu.Scope
	pipeline          *gpu.Pipeline
	sampler           rhi.Sampler
	vertices, indices *gpu.Buffer
	textures          map[*image.NRGBA]texture
	pixelsToClip      [2]float32
}

type texture struct {
	*gpu.Texture
	lastUse rhi.Serial
}

// New declares the pass's pipeline in a scope.
func New(scope *gpu.Scope) *Pass {
	return &Pass{
		scope:    scope,
		textures: map[*image.NRGBA]texture{},
		sampler:  scope.Sampler(rhi.SamplerDesc{Label: "overlay", Mag: rhi.Linear, Min: rhi.Linear}),
		pipeline: scope.Graphics("overlay/overlay.vert", "overlay/overlay.frag", rhi.PipelineDesc{
			Colour: rhi.RGBA8, Blend: rhi.BlendAlpha,
			VertexStrideBytes: int(unsafe.Sizeof(Vertex{})),
			VertexInputs: []rhi.VertexInput{
				{Format: rhi.RG32F, OffsetBytes: int(unsafe.Offsetof(Vertex{}.X))},
				{Format: rhi.RG32F, OffsetBytes: int(unsafe.Offsetof(Vertex{}.U))},
				{Format: rhi.RGBA8, OffsetBytes: int(unsafe.Offsetof(Vertex{}.Colour))},
			},
		}),
	}
}

// Draw lays a list, which may be nil, over an RGBA8 target.
func (p *Pass) Draw(target *gpu.Texture, list *List) {
	frame := p.scope.Frame()
	p.retireIdle(frame.Serial())
	if list == nil || len(list.Indices) == 0 || len(list.Vertices) == 0 {
		return
	}
	frame.Pass("overlay")
	p.write(&p.vertices, "overlay vertices", rhi.SliceBytes(list.Vertices))
	p.write(&p.indices, "overlay indices", rhi.SliceBytes(list.Indices))
	for _, draw := range list.Draws {
		p.keepResident(draw.Image)
	}

	size := target.Desc()
	p.pixelsToClip = [2]float32{2 / float32(size.Width), 2 / float32(size.Height)}
	drawing := frame.BeginDrawing(target, size.Width, size.Height)
	for _, draw := range list.Draws {
		clip := draw.Clip.Intersect(image.Rect(0, 0, size.Width, size.Height))
		if draw.IndexCount == 0 || clip.Empty() {
			continue
		}
		drawing.Bind(p.pipeline, rhi.Bytes(&p.pixelsToClip), p.textures[draw.Image].Sampled(p.sampler))
		drawing.Vertices(p.vertices)
		drawing.Indices(p.indices)
		drawing.Scissor(clip.Min.X, clip.Min.Y, clip.Dx(), clip.Dy())
		drawing.Draw(rhi.DrawIndexedArgs{Indices: uint32(draw.IndexCount), FirstIndex: uint32(draw.FirstIndex), VertexOffset: int32(draw.FirstVertex)})
	}
	drawing.End()
}

// write fills a buffer, which grows by doubling and never shrinks.
func (p *Pass) write(buffer **gpu.Buffer, label string, data []byte) {
	p.scope.FitBuffer(buffer, label, max((*buffer).SizeBytes(), leastBufferBytes, 1<<bits.Len(uint(len(data)))))
	p.scope.Frame().Write(*buffer, 0, data)
}

func (p *Pass) keepResident(picture *image.NRGBA) {
	frame := p.scope.Frame()
	resident, found := p.textures[picture]
	if !found {
		resident.Texture = pass.UploadImage(p.scope, "overlay picture", picture)
	}
	resident.lastUse = frame.Serial()
	p.textures[picture] = resident
}

func (p *Pass) retireIdle(now rhi.Serial) {
	for picture, resident := range p.textures {
		if now > resident.lastUse+idleFrames {
			resident.Retire()
			delete(p.textures, picture)
		}
	}
}
