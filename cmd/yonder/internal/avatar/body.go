package avatar

import (
	"image"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render"
)

// The joints of the body.
const (
	torso = iota
	head
	rightArm
	leftArm
	rightLeg
	leftLeg
	jointCount
)

// texelBlocks makes the body's 32 texels as tall as a player.
const texelBlocks = 1.8 / 32

// part is a box of the body, in texels. The body faces -Z, so its right is +X.
type part struct {
	low, size [3]int
	pivot     mgl32.Vec3
	// inner and outer are where its two layers start in a skin.
	inner, outer image.Point
}

func parts(slim bool) [jointCount]part {
	arm := 4
	if slim {
		arm = 3
	}
	return [jointCount]part{
		torso:    {[3]int{-4, 12, -2}, [3]int{8, 12, 4}, mgl32.Vec3{0, 12, 0}, image.Pt(16, 16), image.Pt(16, 32)},
		head:     {[3]int{-4, 24, -4}, [3]int{8, 8, 8}, mgl32.Vec3{0, 24, 0}, image.Pt(0, 0), image.Pt(32, 0)},
		rightArm: {[3]int{4, 12, -2}, [3]int{arm, 12, 4}, mgl32.Vec3{5, 22, 0}, image.Pt(40, 16), image.Pt(40, 32)},
		leftArm:  {[3]int{-4 - arm, 12, -2}, [3]int{arm, 12, 4}, mgl32.Vec3{-5, 22, 0}, image.Pt(32, 48), image.Pt(48, 48)},
		rightLeg: {[3]int{0, 0, -2}, [3]int{4, 12, 4}, mgl32.Vec3{2, 12, 0}, image.Pt(0, 16), image.Pt(0, 32)},
		leftLeg:  {[3]int{-4, 0, -2}, [3]int{4, 12, 4}, mgl32.Vec3{-2, 12, 0}, image.Pt(16, 48), image.Pt(0, 48)},
	}
}

// The sides of a part, in the order in which a skin lays them out.
const (
	top = iota
	bottom
	right
	front
	left
	back
	sideCount
)

// area returns where one side lies in a skin, for the layer that starts at a point.
func (p *part) area(layer image.Point, side int) image.Rectangle {
	w, h, d := p.size[0], p.size[1], p.size[2]
	return [sideCount]image.Rectangle{
		top: image.Rect(d, 0, d+w, d), bottom: image.Rect(d+w, 0, d+2*w, d), right: image.Rect(0, d, d, d+h),
		front: image.Rect(d, d, d+w, d+h), left: image.Rect(d+w, d, 2*d+w, d+h), back: image.Rect(2*d+w, d, 2*d+2*w, d+h),
	}[side].Add(layer)
}

// sideAxes holds each side's normal, and the ways that its picture runs across and down.
var sideAxes = [sideCount]struct{ normal, across, down mgl32.Vec3 }{
	top:    {mgl32.Vec3{0, 1, 0}, mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{0, 0, -1}},
	bottom: {mgl32.Vec3{0, -1, 0}, mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{0, 0, -1}},
	right:  {mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, -1}, mgl32.Vec3{0, -1, 0}},
	front:  {mgl32.Vec3{0, 0, -1}, mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{0, -1, 0}},
	left:   {mgl32.Vec3{-1, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0, -1, 0}},
	back:   {mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, -1, 0}},
}

func (p *part) addLayer(mesh *render.ModelMesh, joint int, layer image.Point, growTexels float32) {
	for side, axes := range sideAxes {
		area, first := p.area(layer, side), uint16(len(mesh.Positions))
		for corner := range 4 {
			u, v := float32(corner&1*2-1), float32(corner&2-1)
			at := axes.normal.Add(axes.across.Mul(u)).Add(axes.down.Mul(v))
			for i := range at {
				at[i] = (float32(p.low[i]) + float32(p.size[i])*(at[i]+1)/2 + at[i]*growTexels) * texelBlocks
			}
			const inset = 0.02 // It keeps the next side's texels out.
			middle, size := area.Min.Add(area.Max), area.Size()
			uv := mgl32.Vec2{float32(middle.X) + u*(float32(size.X)-inset), float32(middle.Y) + v*(float32(size.Y)-inset)}
			mesh.Positions, mesh.Normals = append(mesh.Positions, at), append(mesh.Normals, axes.normal)
			mesh.UVs[0] = append(mesh.UVs[0], uv.Mul(0.5/skinSide))
			mesh.Joints, mesh.Weights = append(mesh.Joints, [4]uint8{uint8(joint)}), append(mesh.Weights, [4]float32{1})
		}
		mesh.Indices = append(mesh.Indices, first, first+1, first+2, first+2, first+1, first+3)
	}
}

func buildBody(slim bool) *render.Model {
	mesh := render.ModelMesh{UVs: make([][]mgl32.Vec2, 1), JointCount: jointCount}
	for joint, p := range parts(slim) {
		// No two parts grow alike, or their faces would flicker where they overlap.
		apart, outer := 0.012*float32(joint), float32(0.25)
		if joint == head {
			outer = 0.5
		}
		p.addLayer(&mesh, joint, p.inner, apart)
		p.addLayer(&mesh, joint, p.outer, outer+apart)
	}
	model, err := render.NewModel(mesh)
	if err != nil {
		panic(err)
	}
	return model
}

var bodies = sync.OnceValue(func() map[bool]*render.Model {
	return map[bool]*render.Model{false: buildBody(false), true: buildBody(true)}
})
