package player

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// Saved returns the player as a save keeps them.
func (p *Player) Saved(timeOfDay time.Duration) save.Player {
	saved := save.Player{
		Feet: p.Feet(), Yaw: p.Yaw, Pitch: p.Pitch, Flying: p.Flying(), Slot: p.Slot,
		DayFraction: float64(timeOfDay) / float64(coords.Day), Hotbar: make([]string, HotbarSlots),
	}
	for slot, block := range p.Hotbar {
		saved.Hotbar[slot] = block.Name()
	}
	return saved
}

// Restore is the inverse of Saved.
func (p *Player) Restore(saved save.Player) (timeOfDay time.Duration) {
	p.MoveTo(saved.Feet)
	p.body.SetFlying(saved.Flying)
	p.Yaw, p.Pitch, p.Slot = saved.Yaw, saved.Pitch, min(max(saved.Slot, 0), HotbarSlots-1)
	for slot, name := range saved.Hotbar[:min(len(saved.Hotbar), HotbarSlots)] {
		if block, known := world.BlockByName(name); known {
			p.Hotbar[slot] = block
		}
	}
	return time.Duration(saved.DayFraction * float64(coords.Day))
}

// Hover puts the player's eye at a place, in flight so that it stays there.
func (p *Player) Hover(eye world.Point) {
	p.body.SetFlying(true)
	p.body.Teleport(eye)
}
