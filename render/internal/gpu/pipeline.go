package gpu

import (
	"reflect"
	"slices"
	"sync"

	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/shaders"
	"github.com/yonder/yonder/render/internal/spirv"
	"github.com/yonder/yonder/rhi"
)

// Pipeline is a pipeline whose bindings and push constants come from its shaders.
type Pipeline struct {
	Declaration
	scope   *Scope
	refusal *receipt.Error
	handle  rhi.Pipeline
	built   bool
}

// Compute declares the pipeline for a shader, such as "terrain/cull.comp", with
// its specialisation constants. Asking again gives the same pipeline.
func (s *Scope) Compute(shader string, constants ...uint32) *Pipeline {
	for _, p := range s.pipelines {
		if p.desc.Label == shader && slices.Equal(p.desc.Constants, constants) {
			return p
		}
	}
	p := &Pipeline{scope: s}
	p.desc = rhi.PipelineDesc{Label: shader, Constants: slices.Clone(constants)}
	p.desc.Compute = p.addStage(shader)
	s.pipelines = append(s.pipelines, p)
	return p
}

// Graphics declares a pipeline that draws triangles. desc gives its fixed-function state.
func (s *Scope) Graphics(vertexShader, fragmentShader string, desc rhi.PipelineDesc) *Pipeline {
	p := &Pipeline{Declaration: Declaration{desc: desc}, scope: s}
	p.desc.Label = vertexShader
	p.desc.Fragment = p.addStage(fragmentShader)
	p.desc.Vertex = p.addStage(vertexShader) // Last, so that its inputs are the pipeline's.
	p.checkStages()
	for _, declared := range s.pipelines {
		if reflect.DeepEqual(declared.desc, p.desc) {
			return declared
		}
	}
	s.pipelines = append(s.pipelines, p)
	return p
}

// IfPushed returns push, or nil if the compiler has dropped the pipeline's push constants as unused.
func (p *Pipeline) IfPushed(push []byte) []byte {
	if p.layout.PushBytes == 0 {
		return nil
	}
	return push
}

// Declaration describes a pipeline without any device.
type Declaration struct {
	desc   rhi.PipelineDesc
	layout spirv.Layout
}

// Declarations lists the pipelines that the scope has compiled.
func (s *Scope) Declarations() (declarations []Declaration) {
	for _, p := range s.pipelines {
		if p.built {
			declarations = append(declarations, p.Declaration)
		}
	}
	return declarations
}

// Declare repeats another scope's declarations, so that all can be compiled before they are asked for.
func (s *Scope) Declare(declarations []Declaration) {
	for _, d := range declarations {
		s.pipelines = append(s.pipelines, &Pipeline{Declaration: d, scope: s})
	}
}

var bindingKinds = [...]rhi.BindingKind{
	spirv.StorageBuffer: rhi.StorageBuffer, spirv.UniformBuffer: rhi.UniformBuffer,
	spirv.SampledTexture: rhi.SampledTexture, spirv.StorageTexture: rhi.StorageTexture,
}

// addStage loads a shader and joins its interface to the pipeline's.
func (p *Pipeline) addStage(shader string) []byte {
	code, err := shaders.Load(shader)
	var layout spirv.Layout
	if err == nil {
		layout, err = spirv.Reflect(code)
	}
	if err != nil {
		p.refuse(receipt.ReflectionMismatch, receipt.NoBinding, "the SPIR-V of "+shader, err.Error())
	}
	for _, b := range layout.Bindings {
		for len(p.desc.Bindings) <= b.Number {
			p.desc.Bindings = append(p.desc.Bindings, rhi.Unused)
		}
		p.desc.Bindings[b.Number] = bindingKinds[b.Kind]
	}
	p.desc.PushBytes = max(p.desc.PushBytes, layout.PushBytes)
	p.layout = spirv.Layout{Bindings: append(p.layout.Bindings, layout.Bindings...), PushBytes: p.desc.PushBytes, Inputs: layout.Inputs}
	return code
}

// Prepare compiles every declared pipeline that is not yet compiled, all at
// once. The first use of such a pipeline calls it too.
func (s *Scope) Prepare() error {
	var waiting []*Pipeline
	for _, p := range s.pipelines {
		if !p.built && p.refusal == nil && s.err == nil {
			waiting = append(waiting, p)
		}
	}
	errs := make([]error, len(waiting))
	var compiling sync.WaitGroup
	for i, p := range waiting {
		compiling.Go(func() { p.handle, errs[i] = s.device.NewPipeline(p.desc) })
	}
	compiling.Wait()
	for i, p := range waiting {
		if p.built = errs[i] == nil; p.built {
			s.adopt(p.handle, 0)
		}
		s.Fail(errs[i])
	}
	return s.err
}
