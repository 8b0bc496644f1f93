package shaders

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/yonder/yonder/render/internal/shaders/source"
)

func TestEveryShaderIsCurrentAndValid(t *testing.T) {
	t.Chdir("..")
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
		if !source.Current(tree, name, stamp) {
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

// A float that stops growing hangs a real GPU for good, and software Vulkan hides that by capping every loop.
func TestEveryLoopCountsWithAnInteger(t *testing.T) {
	uncounted := regexp.MustCompile(`\bwhile\s*\(|\bfor\s*\(\s*(float|vec\d|;\s*;)`)
	files, err := filepath.Glob("../*/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !slices.Contains([]string{".glsl", ".comp", ".vert", ".frag"}, filepath.Ext(file)) {
			continue
		}
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if found := uncounted.Find(text); found != nil {
			t.Errorf("%s has a loop that starts %q; give it an integer counter and a bound", file, found)
		}
	}
}
