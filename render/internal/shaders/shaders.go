// Package shaders embeds the SPIR-V of the GLSL that lies in its sibling packages.
// After a change to the GLSL, run "make shaders".
package shaders

import "embed"

//go:generate go run ./compile

//go:embed spv
var compiled embed.FS

// Load returns the SPIR-V of a shader, named by its source: "terrain/cull.comp".
func Load(name string) ([]byte, error) { return compiled.ReadFile("spv/" + name + ".spv") }
