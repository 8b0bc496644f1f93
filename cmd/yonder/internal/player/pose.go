package player

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/avatar"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/world/physics"
)

// Pose returns the player as others see them. Its count of swings is left to the caller, who sees the clicks.
func (p *Player) Pose() avatar.Pose {
	return avatar.Pose{
		Feet: p.body.Eye().Add(mgl64.Vec3{0, -p.body.EyeLevel(), 0}), Yaw: p.Yaw, Pitch: p.Pitch,
		Flying: p.Flying(), Sneaking: p.body.EyeLevel() < physics.EyeHeight-0.1, Held: p.Held(),
	}
}

// UsingHand reports whether a key is held that breaks or places blocks.
func (p *Player) UsingHand() bool { return p.down(input.Break) || p.down(input.Place) }

// Zooming reports whether the spyglass is up.
func (p *Player) Zooming() bool { return p.zoom > 0 }
