// Package models draws what is not terrain: skinned, textured triangle meshes, many at a time.
// They are rasterised apart and merged into the visibility buffer, so the terrain's passes light them.
package models

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/world"
)

// The limits of a mesh and of a frame.
const (
	MaxVertices    = 1 << 16
	MaxIndices     = 1 << 20
	MaxUVSets      = 8
	MaxJoints      = 256 // A vertex names a joint in a byte.
	MaxFrameJoints = 1 << 17
)

// Mesh is triangles in blocks, with Y up. Each list has an entry for every vertex.
type Mesh struct {
	Positions, Normals []mgl32.Vec3
	// UVs holds the sets of texture coordinates, which run from the picture's top left.
	UVs [][]mgl32.Vec2
	// Joints and Weights say which joints move a vertex, and how much. They are nil for a rigid mesh.
	Joints  [][4]uint8
	Weights [][4]float32
	// JointCount is the length of the pose that the mesh is drawn in, and 0 for a rigid mesh.
	JointCount int
	// Indices has three for each triangle. Both sides of a triangle are drawn.
	Indices []uint16
}

// Model is a checked copy of a mesh. It is immutable, and holds no GPU object.
type Model struct {
	vertices   []vertex
	uvs        []mgl32.Vec2 // One set after another.
	indices    []uint16
	jointCount int
	// bounds holds a sphere round the vertices that each joint moves.
	bounds []sphere
}

// vertex is the twin of Vertex in model.vert.
type vertex struct {
	position mgl32.Vec3
	joints   [4]uint8
	normal   mgl32.Vec3
	weights  [4]uint8
}

// Material is how a model's surface looks.
type Material struct {
	// Texture is sRGB, and is sampled without smoothing. Alpha below a half is a hole. It is known
	// by its address, so it must not change. A nil or empty one is plain white, and needs no UVs.
	Texture *image.NRGBA
	// UVSet is the set of the mesh's UVs that Texture is sampled by.
	UVSet int
	// Gloss runs from matt to polished, and Glow from unlit to as bright as a lamp. Both are from 0 to 1.
	Gloss, Glow float32
}

// Instance is a model in one place.
type Instance struct {
	Model    *Model
	Material Material
	// At is where the model's origin lies.
	At world.Point
	// Transform turns, scales and moves the model about At. The zero value leaves it as it is.
	Transform mgl32.Mat4
	// Pose has a matrix for each joint, which takes a vertex from where the mesh has it to where it is now.
	Pose []mgl32.Mat4
	// ID tells an instance from frame to frame, which gives it motion vectors. One with no ID counts as still.
	ID uint64
	// NoShadow keeps it from casting one.
	NoShadow bool
}

// List is one frame's instances. Those with the same model and material are drawn in one call.
type List struct{ Instances []Instance }

const subject = "model"

// New checks a mesh and copies it.
func New(mesh Mesh) (*Model, error) {
	if err := mesh.check(); err != nil {
		return nil, err
	}
	m := &Model{uvs: slices.Concat(mesh.UVs...), indices: slices.Clone(mesh.Indices), jointCount: mesh.JointCount}
	moved := make([][]mgl32.Vec3, max(mesh.JointCount, 1))
	for i, position := range mesh.Positions {
		v := vertex{position: position, normal: mesh.Normals[i], weights: [4]uint8{255}}
		if mesh.JointCount > 0 {
			v.joints = mesh.Joints[i]
			for j, weight := range mesh.Weights[i] {
				v.weights[j] = pass.Unorm(float64(weight / slices.Max(mesh.Weights[i][:]))) // The shader divides by their sum.
			}
		}
		for j, joint := range v.joints {
			if v.weights[j] > 0 {
				moved[joint] = append(moved[joint], position)
			}
		}
		m.vertices = append(m.vertices, v)
	}
	for _, points := range moved {
		m.bounds = append(m.bounds, sphereRound(points))
	}
	return m, nil
}

func finite(values ...float32) bool {
	const largest = 1e12 // Its products still fit a float.
	return !slices.ContainsFunc(values, func(v float32) bool { return !(v > -largest && v < largest) })
}

func (m *Mesh) check() error {
	count := len(m.Positions)
	switch {
	case count == 0 || count > MaxVertices || len(m.Normals) != count:
		return fmt.Errorf("render: a model needs 1 to %d positions and as many normals, not %d and %d", MaxVertices, count, len(m.Normals))
	case len(m.Indices) == 0 || len(m.Indices) > MaxIndices || len(m.Indices)%3 != 0:
		return fmt.Errorf("render: a model needs three indices a triangle and 3 to %d in all, not %d", MaxIndices, len(m.Indices))
	case int(slices.Max(m.Indices)) >= count:
		return fmt.Errorf("render: a model of %d vertices has the index %d", count, slices.Max(m.Indices))
	case len(m.UVs) > MaxUVSets:
		return fmt.Errorf("render: a model has at most %d sets of UVs, not %d", MaxUVSets, len(m.UVs))
	}
	for set, uvs := range m.UVs {
		if len(uvs) != count {
			return receipt.Refuse(receipt.MissingUV, subject, receipt.NoBinding, fmt.Sprintf("%d UVs in set %d", count, set), fmt.Sprint(len(uvs)))
		}
	}
	for i := range count {
		if !finite(m.Positions[i][:]...) || !finite(m.Normals[i][:]...) {
			return fmt.Errorf("render: a model's vertex %d is at %v with the normal %v", i, m.Positions[i], m.Normals[i])
		}
	}
	return m.checkSkin()
}

func refuseSkin(expected string, got any) error {
	return receipt.Refuse(receipt.SkinMismatch, subject, receipt.NoBinding, expected, fmt.Sprint(got))
}

func (m *Mesh) checkSkin() error {
	skinned := min(m.JointCount, 1) * len(m.Positions)
	if m.JointCount < 0 || m.JointCount > MaxJoints {
		return refuseSkin(fmt.Sprintf("0 to %d joints", MaxJoints), m.JointCount)
	}
	if len(m.Joints) != skinned || len(m.Weights) != skinned {
		return refuseSkin(fmt.Sprintf("joints and weights for %d vertices", skinned), fmt.Sprintf("%d and %d", len(m.Joints), len(m.Weights)))
	}
	for i := range skinned {
		if joint := slices.Max(m.Joints[i][:]); int(joint) >= m.JointCount {
			return refuseSkin(fmt.Sprintf("joints below %d at vertex %d", m.JointCount, i), joint)
		}
		if w := m.Weights[i][:]; !finite(w...) || slices.Min(w) < 0 || slices.Max(w) == 0 {
			return refuseSkin(fmt.Sprintf("weights at vertex %d that are not negative and not all 0", i), w)
		}
	}
	return nil
}

func (m *Material) textured() bool { return m.Texture != nil && !m.Texture.Rect.Empty() }

// Check returns why the list cannot be drawn, if it cannot. It passes nil.
func Check(list *List) error {
	joints := 0
	for i := 0; list != nil && i < len(list.Instances); i++ {
		in := &list.Instances[i]
		if err := in.check(); err != nil {
			return fmt.Errorf("render: instance %d: %w", i, err)
		}
		if joints += len(in.Model.bounds); joints > MaxFrameJoints {
			return refuseSkin(fmt.Sprintf("at most %d joints and rigid instances in a frame", MaxFrameJoints), "more")
		}
	}
	return nil
}

func (in *Instance) check() error {
	m, material := in.Model, &in.Material
	if m == nil || len(m.vertices) == 0 {
		return errors.New("it has no model; make one with NewModel")
	}
	if sets := len(m.uvs) / len(m.vertices); material.textured() && (material.UVSet < 0 || material.UVSet >= sets) {
		return receipt.Refuse(receipt.MissingUV, subject, receipt.NoBinding, fmt.Sprintf("UV set %d", material.UVSet), fmt.Sprintf("a mesh with %d", sets))
	}
	if len(in.Pose) != m.jointCount {
		return refuseSkin(fmt.Sprintf("a pose of %d joints", m.jointCount), len(in.Pose))
	}
	sound := finite(in.Transform[:]...) && finite(material.Gloss, material.Glow, float32(in.At.Frac.Len()))
	for j := range in.Pose {
		sound = sound && finite(in.Pose[j][:]...)
	}
	if !sound {
		return errors.New("its place, pose or material holds a number that is not finite")
	}
	return nil
}
