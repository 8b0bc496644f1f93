package spirv

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `#version 460
struct Light { vec3 at; float radius; vec2 cone; };
layout(std430, binding = 0) readonly buffer Lights { mat4 turn; uint count; Light lights[]; };
layout(std430, binding = 1) buffer Sums { float sums[3]; };
layout(binding = 2) uniform sampler2DArray atlas;
layout(binding = 3, rgba8) writeonly uniform image2D picture;
layout(binding = 4, r32f) readonly uniform image2D depth;
layout(std140, binding = 6) uniform Frame { vec4 tint; float clock; };
layout(push_constant) uniform Push { vec2 scale; uint first; };
layout(location = 0) in vec2 position;
layout(location = 2) in vec4 colour;
void main() {
    sums[first] = lights[count].radius + clock + imageLoad(depth, ivec2(0)).x;
    imageStore(picture, ivec2(position * scale), textureLod(atlas, colour.xyz, 0.0));
    gl_Position = turn * tint;
}`

func compileSample(tb testing.TB) []byte {
	glslc := exec.Command("glslc", "-O", "--target-env=vulkan1.2", "-fshader-stage=vert", "-o", "-", "-")
	var diagnostics bytes.Buffer
	glslc.Stdin, glslc.Stderr = strings.NewReader(sample), &diagnostics
	code, err := glslc.Output()
	if err != nil {
		tb.Fatalf("glslc: %v\n%s", err, &diagnostics)
	}
	return code
}

func TestReflectReadsTheWholeInterface(t *testing.T) {
	got, err := Reflect(compileSample(t))
	if err != nil {
		t.Fatal(err)
	}
	want := Layout{
		Bindings: []Binding{
			{Number: 0, Kind: StorageBuffer, FixedBytes: 80, StrideBytes: 32},
			{Number: 1, Kind: StorageBuffer, Writes: true, FixedBytes: 12},
			{Number: 2, Kind: SampledTexture, Image: Image{Array: true}},
			{Number: 3, Kind: StorageTexture, Writes: true, Image: Image{Format: 4}},
			{Number: 4, Kind: StorageTexture, Image: Image{Format: 3}},
			{Number: 6, Kind: UniformBuffer, FixedBytes: 20},
		},
		PushBytes: 12,
		Inputs:    []Input{{0, 2}, {2, 4}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzReflect(f *testing.F) {
	code := compileSample(f)
	f.Add(code)
	f.Add(code[:len(code)/3])
	f.Add([]byte("text"))
	f.Fuzz(func(t *testing.T, code []byte) {
		if _, err := Reflect(code); err == nil && !bytes.HasPrefix(code, []byte{3, 2, 0x23, 7}) {
			t.Error("accepted bytes that do not start as SPIR-V does")
		}
	})
}
