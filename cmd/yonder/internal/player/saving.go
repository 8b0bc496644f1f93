package player

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/render"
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

// Resume sets a view to the one that a saved player last had.
func Resume(saved save.Player, view *render.View) {
	view.Eye, view.Yaw, view.Pitch = eyeAbove(saved.Feet), saved.Yaw, saved.Pitch
	view.TimeOfDay = time.Duration(saved.DayFraction * float64(coords.Day))
}

// Restore gives the player all that Saved kept and that is not part of a view.
func (p *Player) Restore(saved save.Player) {
	p.body.SetFlying(saved.Flying)
	p.Slot = min(max(saved.Slot, 0), HotbarSlots-1)
	for slot, name := range saved.Hotbar[:min(len(saved.Hotbar), HotbarSlots)] {
		if block, known := world.BlockByName(name); known {
			p.Hotbar[slot] = block
		}
	}
}
