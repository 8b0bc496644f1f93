package models

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/render/internal/terrain"
)

// casterBlocks is how far from the eye a model still casts a shadow.
const casterBlocks = 48

// jointData is the twin of Joint in model.vert: rows that take a vertex to where it
// is from the eye, and to where it was from the previous eye.
type jointData struct{ now, before [3]mgl32.Vec4 }

// batchKey is what the instances of one draw share.
type batchKey struct {
	model       *Model
	material    Material
	castsShadow bool
}

type batch struct {
	batchKey
	joints     []jointData
	firstJoint int // In the frame's palette.
}

// posed locates an instance's joints among a frame's batches.
type posed struct {
	model        *Model
	batch, first int
}

// batches is one frame's instances, posed, culled and grouped into draws.
type batches struct {
	list    []batch
	byKey   map[batchKey]int
	byID    map[uint64]posed
	area    image.Rectangle // Of the picture.
	casters box             // In the light's axes.
	scratch []jointData
}

// fill starts the frame again from a list. moved leads from the previous frame's eye to this one's.
func (b *batches) fill(list *List, camera, light *terrain.Camera, previous *batches, moved mgl32.Vec3) {
	if b.byKey == nil {
		b.byKey, b.byID = map[batchKey]int{}, map[uint64]posed{}
	}
	clear(b.byKey)
	clear(b.byID)
	b.list, b.area, b.casters = b.list[:0], image.Rectangle{}, emptyBox
	for i := 0; list != nil && i < len(list.Instances); i++ {
		in := &list.Instances[i]
		seen, lit := b.pose(in, camera, light)
		area := seen.pixels(camera)
		casts := !in.NoShadow && light != nil && max(seen.low.Len(), seen.high.Len()) < casterBlocks
		if area.Empty() && !casts {
			continue
		}
		if b.area = b.area.Union(area); casts {
			b.casters.add(sphere{centre: lit.low})
			b.casters.add(sphere{centre: lit.high})
		}
		b.recall(in, previous, moved)
		b.add(in, casts)
	}
}

// pose puts an instance's joints in scratch, and returns its bounds in the axes of the camera and of the light.
func (b *batches) pose(in *Instance, camera, light *terrain.Camera) (seen, lit box) {
	at := pass.Single(in.At.Sub(camera.Eye))
	placed := mgl32.Translate3D(at[0], at[1], at[2])
	if in.Transform != (mgl32.Mat4{}) {
		placed = placed.Mul4(in.Transform)
	}
	b.scratch, seen, lit = b.scratch[:0], emptyBox, emptyBox
	for j, bound := range in.Model.bounds {
		m := placed
		if len(in.Pose) > 0 {
			m = placed.Mul4(in.Pose[j])
		}
		b.scratch = append(b.scratch, jointData{now: [3]mgl32.Vec4{m.Row(0), m.Row(1), m.Row(2)}})
		if bound.radius >= 0 {
			bound = sphere{m.Mul4x1(bound.centre.Vec4(1)).Vec3(), bound.radius * greatestStretch(m)}
			if seen.add(bound.along(camera)); light != nil {
				lit.add(bound.along(light))
			}
		}
	}
	return seen, lit
}

// greatestStretch bounds how much a matrix lengthens any vector. It is exact unless the matrix shears.
func greatestStretch(m mgl32.Mat4) float32 {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	xy, yz, zx := mgl32.Abs(x.Dot(y)), mgl32.Abs(y.Dot(z)), mgl32.Abs(z.Dot(x))
	return float32(math.Sqrt(float64(max(x.LenSqr()+xy+zx, y.LenSqr()+xy+yz, z.LenSqr()+yz+zx))))
}

// recall says where the joints in scratch were in the previous frame.
func (b *batches) recall(in *Instance, previous *batches, moved mgl32.Vec3) {
	was := previous.byID[in.ID]
	for j := range b.scratch {
		joint := &b.scratch[j]
		if was.model == in.Model {
			joint.before = previous.list[was.batch].joints[was.first+j].now
			continue
		}
		joint.before = joint.now
		for axis := range joint.before {
			joint.before[axis][3] += moved[axis]
		}
	}
}

func (b *batches) add(in *Instance, castsShadow bool) {
	key := batchKey{in.Model, in.Material, castsShadow}
	index, found := b.byKey[key]
	if !found {
		index, b.byKey[key] = len(b.list), len(b.list)
		b.list = slices.Grow(b.list, 1)[:index+1] // An earlier frame's room for joints is used again.
		b.list[index] = batch{batchKey: key, joints: b.list[index].joints[:0]}
	}
	if in.ID != 0 {
		b.byID[in.ID] = posed{in.Model, index, len(b.list[index].joints)}
	}
	b.list[index].joints = append(b.list[index].joints, b.scratch...)
}
