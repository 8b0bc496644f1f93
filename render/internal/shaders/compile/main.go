// Command compile brings the SPIR-V up to date. It runs in the package shaders, and finds the GLSL in its siblings.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/yonder/yonder/render/internal/shaders/source"
)

func main() {
	log.SetFlags(0)
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	tree := os.DirFS(".")
	names, err := source.List(tree)
	if err != nil {
		log.Fatal(err)
	}
	orphans, err := fs.Glob(tree, source.Output("*/*"))
	for _, name := range names {
		err = errors.Join(err, compile(tree, name))
		orphans = slices.DeleteFunc(orphans, func(path string) bool { return path == source.Output(name) })
	}
	for _, path := range orphans {
		err = errors.Join(err, os.Remove(path))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func compile(tree fs.FS, name string) error {
	stamp, err := source.Stamp(tree, name)
	if err != nil || source.Current(tree, name, stamp) {
		return err
	}
	glslc := exec.Command("glslc", "-O", "-Werror", "--target-env=vulkan1.2", "-I.", "-o", "-", name)
	glslc.Stderr = os.Stderr
	module, err := glslc.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := os.MkdirAll(filepath.Dir(source.Output(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(source.Output(name), source.WithStamp(module, stamp), 0o644)
}
