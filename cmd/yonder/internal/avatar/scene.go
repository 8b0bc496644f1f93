package avatar

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// maxHeldModels bounds the models that are kept of held blocks, which other players choose.
const maxHeldModels = 2048

// Scene gathers one frame's avatars for render.View.Models. The zero value is ready.
type Scene struct {
	list   render.ModelList
	joints []mgl32.Mat4
	pack   *render.TexturePack
	held   map[world.Block]render.ModelInstance
}

// Begin empties the scene. Held blocks are drawn with the pack, which may be nil.
func (s *Scene) Begin(pack *render.TexturePack) {
	if s.held == nil || pack != s.pack || len(s.held) > maxHeldModels {
		s.pack, s.held = pack, map[world.Block]render.ModelInstance{}
	}
	s.list.Instances, s.joints = s.list.Instances[:0], s.joints[:0]
}

// Models returns what has been added. It lasts until the next Begin.
func (s *Scene) Models() *render.ModelList { return &s.list }

// Each of an avatar's instances has its own ID.
const (
	bodyInstance = 1 + iota
	heldInstance
	inViewInstance
)

func (a *Avatar) instanceID(which uint64) uint64 { return which<<32 | uint64(a.ID) }

// Add shows an avatar and the block in its hand.
func (s *Scene) Add(a *Avatar) {
	if !a.posed {
		return
	}
	skin, joints, facing := cmp.Or(a.Skin, BuiltinSkin(uint64(a.ID))), a.joints(), turn(a.bodyYaw, 0, 0)
	s.joints = append(s.joints, joints[:]...)
	s.list.Instances = append(s.list.Instances, render.ModelInstance{
		Model: bodies()[skin.slim], Material: render.ModelMaterial{Texture: skin.picture},
		At: a.pose.Feet, Transform: facing, Pose: s.joints[len(s.joints)-jointCount:], ID: a.instanceID(bodyInstance),
	})
	if block := s.heldBlock(a.pose.Held); block.Model != nil {
		const size = 0.34
		hand := shift(6*texelBlocks, 12*texelBlocks, -3.2*texelBlocks).Mul4(turn(0, -0.4, 0)).Mul4(turn(0.7, 0, 0)).Mul4(mgl32.Scale3D(size, size, size))
		block.At, block.Transform, block.ID = a.pose.Feet, facing.Mul4(joints[rightArm]).Mul4(hand).Mul4(block.Transform), a.instanceID(heldInstance)
		s.list.Instances = append(s.list.Instances, block)
	}
}

// AddHeld shows only the avatar's block, as its own player sees it: in the corner of a picture that is aspect times as wide as high.
func (s *Scene) AddHeld(a *Avatar, view *render.View, aspect float64) {
	block := s.heldBlock(a.pose.Held)
	if block.Model == nil {
		return
	}
	// It is tiny and just beyond the near plane, so that it reaches into no wall that the player stands at.
	const awayBlocks = 0.16
	half := awayBlocks * min(math.Tan(mgl64.DegToRad(cmp.Or(view.FieldOfViewDegrees, 70))/2), 1)
	swing, size := a.swing(), float32(0.36*half)
	x := min(0.62*aspect, 1.3) - 0.45*swing + 0.03*a.walking*math.Sin(a.phase)
	y := -0.72 + 0.18*swing - 0.04*a.walking*math.Abs(math.Cos(a.phase))
	block.Transform = turn(view.Yaw, view.Pitch, 0).Mul4(shift(x*half, y*half, -awayBlocks-0.03*swing)).
		Mul4(turn(0, -0.7*swing, 0)).Mul4(turn(2.75, 0, 0)).Mul4(mgl32.Scale3D(size, size, size)).Mul4(block.Transform)
	block.At, block.ID, block.NoShadow = view.Eye, a.instanceID(inViewInstance), true
	s.list.Instances = append(s.list.Instances, block)
}

func (s *Scene) heldBlock(block world.Block) render.ModelInstance {
	instance, made := s.held[block]
	if !made {
		instance.Model, instance.Material = s.pack.BlockModel(block)
		instance.Transform = mgl32.Ident4()
		if info := block.Info(); info.Shape != world.ShapeCube && !info.Solid { // A torch or a flower would be lost in the hand.
			instance.Transform = shift(0, 0.45, 0).Mul4(mgl32.Scale3D(1.7, 1.7, 1.7))
		}
		s.held[block] = instance
	}
	return instance
}
