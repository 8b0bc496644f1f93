package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const modulePath = "github.com/yonder/yonder/"

// mayImport is the table of docs/architecture.md: each folder, and the siblings that it may import.
var mayImport = map[string][]string{
	"world":    {},
	"lod":      {"world"},
	"rhi":      {},
	"render":   {"rhi", "world", "lod"},
	"messages": {"world", "lod"},
	"actors":   {"world", "lod", "rhi", "render", "messages"},
	"cmd":      {"world", "lod", "rhi", "render", "messages", "actors"},
}

var vulkanHeader = regexp.MustCompile(`(?m)^\s*(//\s*)?#\s*(include\s*[<"][^>"]*vulkan[^>"]*\.h|define\s+GLFW_INCLUDE_VULKAN)`)

var rendererCall = regexp.MustCompile(`\.Renderer\(\)`)

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

func folderOf(name string) (string, bool) {
	for folder := range mayImport {
		if within(name, folder) {
			return folder, true
		}
	}
	return "", false
}

// importFault says what is wrong with one file's import, or nothing.
func importFault(file, folder, imported string) string {
	inside, ours := strings.CutPrefix(imported, modulePath)
	sibling, _ := folderOf(inside)
	isBackend := inside == "rhi/vulkan" || inside == "rhi/null"
	switch {
	case within(imported, "github.com/asynkron/protoactor-go") && folder != "actors":
		return "only actors may import Proto.Actor"
	case within(imported, "github.com/go-gl/glfw") && folder != "cmd" && !isTestCode(file):
		return "only cmd opens GLFW"
	case !ours || sibling == folder:
	case !slices.Contains(mayImport[folder], sibling):
		return folder + " may not import " + inside
	case isBackend && folder != "cmd" && !isTestCode(file):
		return "only cmd picks a backend"
	}
	return ""
}

// isTestCode reports whether the file is a test, or in a package of helpers for tests.
func isTestCode(file string) bool {
	return strings.HasSuffix(file, "_test.go") || strings.HasSuffix(path.Dir(file), "test")
}

// layoutFaults reads every source file, whatever its build tags, and returns the rules that each breaks.
func layoutFaults(t *testing.T, tree fs.FS) (faults map[string]string, goFiles int) {
	faults = map[string]string{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (name == "shared" || name == "dist" || name != "." && strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if entry.IsDir() || !slices.Contains([]string{".go", ".c", ".h", ".cpp"}, path.Ext(name)) {
			return nil
		}
		source, err := fs.ReadFile(tree, name)
		if vulkanHeader.Match(source) && !within(name, "rhi/vulkan") {
			faults[name] = "only rhi/vulkan may include a Vulkan header"
		}
		if rendererCall.Match(source) && within(name, "cmd") && !isTestCode(name) {
			faults[name] = "the render actor owns the renderer, so cmd must not reach round it"
		}
		if path.Ext(name) == ".go" && err == nil {
			goFiles++
			err = checkImports(name, source, faults)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return faults, goFiles
}

func checkImports(name string, source []byte, faults map[string]string) error {
	folder, known := folderOf(name)
	if !known {
		faults[name] = "it lies outside the seven Go folders"
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		if fault := importFault(name, folder, imported); fault != "" {
			faults[name] = fault
		}
	}
	return nil
}

func TestPackagesKeepToTheImportTable(t *testing.T) {
	faults, goFiles := layoutFaults(t, os.DirFS("../.."))
	for file, fault := range faults {
		t.Errorf("%s: %s", file, fault)
	}
	if goFiles < 100 {
		t.Errorf("only %d Go files were found", goFiles)
	}
}

func TestImportTableCatchesEachKindOfFault(t *testing.T) {
	importing := func(imported string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("package p\nimport " + strconv.Quote(imported))}
	}
	tree := fstest.MapFS{
		"world/gen/up.go":   importing(modulePath + "lod"),
		"render/actor.go":   importing("github.com/asynkron/protoactor-go/actor"),
		"actors/backend.go": importing(modulePath + "rhi/vulkan"),
		"tools/main.go":     importing("fmt"),
		"cmd/stats.go":      {Data: []byte("package p\nvar _ = engine.Renderer().Stats()")},
		"render/native.h":   {Data: []byte("#include <vulkan/vulkan.h>")},
	}
	if faults, _ := layoutFaults(t, tree); len(faults) != len(tree) {
		t.Errorf("of %d faulty files, only these were caught: %v", len(tree), faults)
	}
}
