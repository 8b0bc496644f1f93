// Package source finds GLSL sources and tells whether their SPIR-V is current.
//
// A module carries a hash of the text that it was compiled from. Comparing that
// works with any version of the compiler, which comparing the output would not.
package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
)

var includeLine = regexp.MustCompile(`(?m)^#include "([^"]+)"`)

// List returns the name of every shader in the tree.
func List(tree fs.FS) ([]string, error) {
	var names []string
	for _, stage := range []string{"comp", "vert", "frag"} {
		found, err := fs.Glob(tree, "*/*."+stage)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return names, nil
}

// Output returns where a shader's SPIR-V is kept.
func Output(name string) string { return "shaders/spv/" + name + ".spv" }

// Stamp returns the hash of a shader and all that it includes. Includes are
// named from the root of the tree.
func Stamp(tree fs.FS, name string) (string, error) {
	hash := sha256.New()
	files := []string{name}
	for i := 0; i < len(files); i++ {
		text, err := fs.ReadFile(tree, files[i])
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		hash.Write(text)
		for _, match := range includeLine.FindAllSubmatch(text, -1) {
			if included := string(match[1]); !slices.Contains(files, included) {
				files = append(files, included)
			}
		}
	}
	return fmt.Sprintf("yonder-%x", hash.Sum(nil)[:12]), nil
}

// Current reports whether a shader's SPIR-V carries the given stamp.
func Current(tree fs.FS, name, stamp string) bool {
	module, err := fs.ReadFile(tree, Output(name))
	return err == nil && bytes.Contains(module, []byte(stamp))
}

// WithStamp returns the module with the stamp as an OpSourceExtension, which
// drivers ignore. It must follow the instructions that open every module.
func WithStamp(module []byte, stamp string) []byte {
	const headerBytes, opSourceExtension = 20, 4
	opening := []uint16{10, 11, 14, 15, 16, 17, 331}
	at := headerBytes
	for slices.Contains(opening, binary.LittleEndian.Uint16(module[at:])) {
		at += 4 * int(binary.LittleEndian.Uint16(module[at+2:]))
	}
	text := make([]byte, len(stamp)/4*4+4)
	copy(text, stamp)
	opcode := binary.LittleEndian.AppendUint32(nil, uint32(1+len(text)/4)<<16|opSourceExtension)
	return slices.Concat(module[:at], opcode, text, module[at:])
}
