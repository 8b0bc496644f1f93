package resourcepack

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// cubeVariables lists, for each of the game's cube models, the variable that
// each side shows: east, west, up, down, south and north.
var cubeVariables = map[string]string{
	"cube":                   "east west up down south north",
	"cube_all":               "all all all all all all",
	"cube_mirrored_all":      "all all all all all all",
	"leaves":                 "all all all all all all",
	"cube_column":            "side side end end side side",
	"cube_column_horizontal": "side side end end side side",
	"cube_column_mirrored":   "side side end end side side",
	"cube_top":               "side side top side side side",
	"cube_bottom_top":        "side side top bottom side side",
	"orientable":             "side side top top side front",
	"orientable_with_bottom": "side side top bottom side front",
	"orientable_vertical":    "side side front side side side",
}

// gameModel stands in for the parents that packs lean on most, so that they need no copy of the game. It returns nil for any other.
func gameModel(name string) *modelFile {
	var tint *int
	if name == "leaves" || name == "tinted_cross" {
		tint = new(int)
	}
	if variables, isCube := cubeVariables[name]; isCube {
		cube := element{To: mgl32.Vec3{16, 16, 16}, Faces: map[string]elementFace{}}
		for side, variable := range strings.Fields(variables) {
			cube.Faces[sideNames[side]] = elementFace{Texture: reference(variable), TintIndex: tint}
		}
		return &modelFile{Elements: []element{cube}}
	}
	switch name {
	case "block", "thin_block":
		return &modelFile{}
	case "cross", "tinted_cross", "crop":
		plant := elementFace{Texture: reference(strings.TrimPrefix(name, "tinted_")), TintIndex: tint}
		plane := func(degrees float32) element {
			return element{
				From: mgl32.Vec3{0, 0, 8}, To: mgl32.Vec3{16, 16, 8}, Faces: map[string]elementFace{"north": plant, "south": plant},
				Rotation: rotation{Origin: mgl32.Vec3{8, 8, 8}, Axis: "y", Angle: degrees, Rescale: true},
			}
		}
		return &modelFile{Elements: []element{plane(45), plane(-45)}}
	}
	return nil
}
