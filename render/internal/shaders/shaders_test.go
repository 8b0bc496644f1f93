package shaders

import (
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"github.com/yonder/yonder/render/internal/shaders/source"
)

func TestEveryShaderIsCurrentAndValid(t *testing.T) {
	tree := os.DirFS(".")
	names, err := source.List(tree)
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d shaders: %v", len(names), err)
	}
	for _, name := range names {
		stamp, err := source.Stamp(tree, name)
		if err != nil {
			t.Fatal(err)
		}
		if !source.Current(compiled, name, stamp) {
			t.Errorf("%s is out of date: run make shaders", name)
			continue
		}
		if out, err := exec.Command("spirv-val", "--target-env", "vulkan1.3", source.Output(name)).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

func TestStampFollowsNestedIncludes(t *testing.T) {
	stampWith := func(inner string) string {
		stamp, err := source.Stamp(fstest.MapFS{
			"a/main.comp":  {Data: []byte(`#include "a/outer.glsl"`)},
			"a/outer.glsl": {Data: []byte(`#include "a/inner.glsl"`)},
			"a/inner.glsl": {Data: []byte(inner)},
		}, "a/main.comp")
		if err != nil {
			t.Fatal(err)
		}
		return stamp
	}
	if stampWith("one") == stampWith("two") {
		t.Error("a change two includes down left the stamp as it was")
	}
}
