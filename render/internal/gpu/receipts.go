package gpu

import (
	"cmp"
	"fmt"

	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/spirv"
	"github.com/yonder/yonder/rhi"
)

// refuse keeps the first fault found in a pipeline. It is then never compiled or drawn with.
func (p *Pipeline) refuse(code receipt.Code, binding int, expected, got string) {
	p.refusal = cmp.Or(p.refusal, receipt.Refuse(code, p.desc.Label, binding, expected, got))
}

// Holds says that the buffer at a binding is filled from a Go type of the given
// size: the element of its open-ended array, or else the whole block. The
// pipeline is refused if the shader disagrees. An unused binding passes.
func (p *Pipeline) Holds(binding int, sizeBytes int64) *Pipeline {
	for _, b := range p.layout.Bindings {
		if declared := int64(cmp.Or(b.StrideBytes, b.FixedBytes)); b.Number == binding && declared != sizeBytes {
			p.refuse(receipt.ReflectionMismatch, binding, fmt.Sprintf("a struct of %d bytes", declared), fmt.Sprintf("one of %d", sizeBytes))
		}
	}
	return p
}

// checkStages holds a graphics pipeline's two shaders against each other and its vertex inputs.
func (p *Pipeline) checkStages() {
	for _, b := range p.layout.Bindings {
		if kind := p.desc.Bindings[b.Number]; kind != bindingKinds[b.Kind] {
			p.refuse(receipt.ReflectionMismatch, b.Number, "both shaders to declare a "+kind.String(), "a "+b.Kind.String())
		}
	}
	for _, input := range p.layout.Inputs {
		var given rhi.Format
		if input.Location < len(p.desc.VertexInputs) {
			given = p.desc.VertexInputs[input.Location].Format
		}
		if given.Channels() != input.Components {
			p.refuse(receipt.VertexInputMismatch, receipt.NoBinding,
				fmt.Sprintf("%d components at location %d", input.Components, input.Location), given.String())
		}
	}
}

// admit reports whether a pipeline may run on what it has been given. Once one
// may not, nor may those after it, which would read what it did not write.
func (f *Frame) admit(p *Pipeline, push []byte, bindings []Binding) bool {
	if f.refusal == nil && f.scope.err == nil {
		f.refusal = f.scope.check(p, push, bindings)
	}
	if f.refusal != nil && !f.trying {
		f.scope.Fail(f.refusal)
	}
	return f.refusal == nil && f.scope.err == nil
}

// Try records work that has an alternative. A refused receipt in it is returned,
// and is not sticky: the caller records the alternative over whatever was left.
func (f *Frame) Try(record func()) *receipt.Error {
	f.trying = true
	record()
	refusal := f.refusal
	f.trying, f.refusal = false, nil
	return refusal
}

var noBinding Binding

func (s *Scope) check(p *Pipeline, push []byte, bindings []Binding) *receipt.Error {
	switch {
	case p.refusal != nil:
		return p.refusal
	case p.scope != s:
		return receipt.Stale(p.desc.Label, receipt.NoBinding, s.generation, p.scope.generation)
	case len(push) != p.layout.PushBytes:
		return receipt.Refuse(receipt.ReflectionMismatch, p.desc.Label, receipt.NoBinding,
			fmt.Sprintf("%d bytes of push constants", p.layout.PushBytes), fmt.Sprint(len(push)))
	}
	for i := range p.layout.Bindings {
		declared, given := &p.layout.Bindings[i], &noBinding
		if declared.Number < len(bindings) {
			given = &bindings[declared.Number]
		}
		if refusal := s.checkBinding(declared, given); refusal != nil {
			refusal.Subject, refusal.Binding = p.desc.Label, declared.Number
			return refusal
		}
	}
	return nil
}

// checkBinding leaves its caller to say where the fault is.
func (s *Scope) checkBinding(declared *spirv.Binding, given *Binding) *receipt.Error {
	refuse := func(code receipt.Code, expected, got string) *receipt.Error {
		return receipt.Refuse(code, "", 0, expected, got)
	}
	texture, isTexture := s.device.Describe(given.raw.Texture())
	switch {
	case given.scope == nil:
		return refuse(receipt.ResourceNotReady, "a "+declared.Kind.String(), "nothing")
	case given.scope != s:
		return receipt.Stale("", 0, s.generation, given.scope.generation)
	case !isTexture && s.device.BufferBytes(given.raw.Buffer()) == 0:
		return refuse(receipt.ResourceNotReady, "a live "+declared.Kind.String(), "one that was retired or never made")
	case given.kind != declared.Kind && (isTexture || declared.Kind != spirv.UniformBuffer):
		return refuse(receipt.ReflectionMismatch, "a "+declared.Kind.String(), "a "+given.kind.String())
	case isTexture && !fitsImage(declared.Image, texture):
		return refuse(receipt.ReflectionMismatch, describeImage(textureKind(declared.Image), storageFormats[declared.Image.Format]),
			describeImage(texture.Kind, texture.Format)+", "+texture.Label)
	case !isTexture && !fitsBlock(declared, given):
		return refuse(receipt.ReflectionMismatch, fmt.Sprintf("a block of %d bytes", declared.FixedBytes), fmt.Sprint(given.sizeBytes))
	}
	return nil
}

// fitsBlock holds constants to their block's exact size, since they are its Go twin.
func fitsBlock(declared *spirv.Binding, given *Binding) bool {
	if given.constants && declared.StrideBytes == 0 {
		return given.sizeBytes == alignUp(int64(declared.FixedBytes), stagingAlignBytes)
	}
	return given.sizeBytes >= int64(declared.FixedBytes)
}

// storageFormats is indexed by SPIR-V's Image Format. Its 0 allows any.
var storageFormats = map[uint32]rhi.Format{
	1: rhi.RGBA32F, 2: rhi.RGBA16F, 3: rhi.R32F, 4: rhi.RGBA8, 6: rhi.RG32F, 7: rhi.RG16F, 8: rhi.R11G11B10F,
	9: rhi.R16F, 13: rhi.RG8, 14: rhi.R16, 15: rhi.R8, 33: rhi.R32UI, 35: rhi.RG32UI,
}

func textureKind(image spirv.Image) rhi.TextureKind {
	switch {
	case image.Volume:
		return rhi.Texture3D
	case image.Array:
		return rhi.Texture2DArray
	}
	return rhi.Texture2D
}

func fitsImage(image spirv.Image, texture rhi.TextureDesc) bool {
	return textureKind(image) == texture.Kind && (image.Format == 0 || storageFormats[image.Format] == texture.Format)
}

func describeImage(kind rhi.TextureKind, format rhi.Format) string {
	text := [...]string{rhi.Texture2D: "a 2D texture", rhi.Texture2DArray: "a texture array", rhi.Texture3D: "a volume"}[kind]
	if format != rhi.FormatNone {
		text += " of " + format.String()
	}
	return text
}
