// Package avatar shows players: their skins, how their bodies move, the block in their hand, and
// the smoothing of poses that arrive unevenly. It starts no goroutines and reads no clock.
package avatar

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

// Pose is all that is needed to show a player at one moment.
type Pose struct {
	Feet world.Point
	// Yaw and Pitch are as in render.View.
	Yaw, Pitch       float64
	Flying, Sneaking bool
	// Swings counts the player's uses of their hand, and may wrap. A count loses no swing when a pose is lost.
	Swings uint8
	Held   world.Block
}

// Valid reports whether the pose can be drawn.
func (p *Pose) Valid() bool {
	const mostRadians = 1e9
	return p.Feet.Frac.Len() < 2 && math.Abs(p.Yaw) < mostRadians && math.Abs(p.Pitch) < math.Pi
}

const (
	swingTime = 280 * time.Millisecond
	// strideBlocks is how far two steps go.
	strideBlocks = 2.6
	// neckRadians is how far the head turns before the body follows.
	neckRadians = 0.8
)

// Avatar is one player's body. Call Update once a frame.
type Avatar struct {
	// ID must differ from every other avatar's.
	ID uint32
	// Skin is the built-in one for the ID if it is nil.
	Skin *Skin

	pose    Pose
	posed   bool
	age     time.Duration
	bodyYaw float64
	// phase is the legs' place in their cycle, in radians.
	phase float64
	// These ease from 0 to 1.
	walking, flying, soaring, crouching float64
	swingLeft                           time.Duration
}

// Update moves the body to a pose, which it has reached in the time since the last one.
func (a *Avatar) Update(pose Pose, elapsed time.Duration) {
	if !pose.Valid() {
		return
	}
	if !a.posed {
		a.pose, a.bodyYaw, a.posed = pose, pose.Yaw, true
	}
	elapsed = max(elapsed, time.Microsecond)
	seconds := elapsed.Seconds()
	velocity := pose.Feet.Sub(a.pose.Feet).Mul(1 / seconds)
	speed, ahead := math.Hypot(velocity[0], velocity[2]), velocity[0]*math.Sin(pose.Yaw)-velocity[2]*math.Cos(pose.Yaw)
	ease := func(value *float64, goal, perSecond float64) {
		*value += (goal - *value) * (1 - math.Exp(-perSecond*seconds))
	}
	ease(&a.flying, oneIf(pose.Flying), 7)
	ease(&a.crouching, oneIf(pose.Sneaking && !pose.Flying), 14)
	ease(&a.walking, min(speed/4.5, 1)*oneIf(!pose.Flying), 10)
	ease(&a.soaring, mgl64.Clamp(ahead/30, 0, 1)*oneIf(pose.Flying), 4)
	a.phase = math.Mod(a.phase+min(speed, 7)*seconds*2*math.Pi/strideBlocks, 2*math.Pi)

	twist := mgl64.Clamp(math.Remainder(a.bodyYaw-pose.Yaw, 2*math.Pi), -neckRadians, neckRadians)
	ease(&twist, 0, 2*min(speed, 5)+10*oneIf(a.swingLeft > 0))
	if a.swingLeft = max(a.swingLeft-elapsed, 0); pose.Swings != a.pose.Swings && a.swingLeft < swingTime/2 {
		a.swingLeft = swingTime
	}
	a.pose, a.bodyYaw, a.age = pose, pose.Yaw+twist, a.age+elapsed
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// swing rises quickly from 0 to 1 and falls back, over one use of the hand.
func (a *Avatar) swing() float64 {
	return math.Sin(math.Pi * math.Sqrt(1-float64(a.swingLeft)/float64(swingTime)))
}

// turn rotates by angles in radians. A positive pitch raises what points forwards, and swings what hangs down to the front.
func turn(yaw, pitch, roll float64) mgl32.Mat4 {
	return mgl32.HomogRotate3DY(float32(-yaw)).Mul4(mgl32.HomogRotate3DX(float32(pitch))).Mul4(mgl32.HomogRotate3DZ(float32(roll)))
}

func shift(x, y, z float64) mgl32.Mat4 { return mgl32.Translate3D(float32(x), float32(y), float32(z)) }

// joints returns the body's pose, before it is turned to bodyYaw.
func (a *Avatar) joints() (joints [jointCount]mgl32.Mat4) {
	all := parts(false)
	about := func(joint int, rotation mgl32.Mat4) mgl32.Mat4 {
		p := all[joint].pivot.Mul(texelBlocks)
		return mgl32.Translate3D(p[0], p[1], p[2]).Mul4(rotation).Mul4(mgl32.Translate3D(-p[0], -p[1], -p[2]))
	}
	step, swing, breath := math.Sin(a.phase)*a.walking*0.85, a.swing(), math.Sin(a.age.Seconds()*1.7)
	lean, stoop := a.soaring*mgl64.Clamp(a.pose.Pitch-1.25, -2.2, 0), -0.55*a.crouching
	holding, spread := oneIf(a.pose.Held != world.Air), 0.05+0.02*breath+0.3*a.flying*(1-0.6*a.soaring)

	hips := shift(0, 0.03*a.flying*breath-0.22*a.crouching, 0.2*a.crouching).Mul4(about(torso, turn(0, lean, 0)))
	joints[torso] = hips.Mul4(about(torso, turn(-0.25*swing, stoop, 0)))
	nod := mgl64.Clamp(a.pose.Pitch-lean-stoop, -1.3, 1.3)
	joints[head] = joints[torso].Mul4(about(head, turn(a.pose.Yaw-a.bodyYaw+0.25*swing, nod, 0)))
	reach := 0.4*holding - step*(1-0.5*holding) - stoop/2
	joints[rightArm] = joints[torso].Mul4(about(rightArm, turn(0, reach+swing*(1.6+0.6*nod-reach), spread)))
	joints[leftArm] = joints[torso].Mul4(about(leftArm, turn(0, step-stoop/2, -spread)))
	dangle, bend := a.flying*(0.12+0.08*breath), 0.75*a.crouching
	joints[rightLeg] = hips.Mul4(about(rightLeg, turn(0, step*(1-0.5*a.crouching)+dangle+bend, 0.05*a.flying)))
	joints[leftLeg] = hips.Mul4(about(leftLeg, turn(0, -step*(1-0.5*a.crouching)-1.6*dangle+bend, -0.05*a.flying)))
	return joints
}
