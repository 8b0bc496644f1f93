package builder

import (
	"context"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/world"
)

// longFallBlocks is how far a player falls before anyone looks for ground beneath them.
const longFallBlocks = 64

// fall follows a player's way down.
type fall struct {
	// footings are the last places that they stood on, newest first. The newest may be the block that they have just broken.
	footings []world.Pos
	checkedY int32
	checking bool
}

// watchFall puts a player who is falling with nothing beneath them back on land.
func (b *Builder) watchFall(p *player.Player) {
	const mostFootings = 16
	f, feet := &b.fall, p.Feet().Block
	onFloor := feet.Y == world.MinY && p.OnGround() // The world's floor is no land.
	switch {
	case p.OnGround() && !onFloor:
		if f.checkedY = feet.Y; len(f.footings) == 0 || f.footings[0] != feet {
			f.footings = append([]world.Pos{feet}, f.footings[:min(len(f.footings), mostFootings-1)]...)
		}
	case p.Flying() || feet.Y > f.checkedY:
		f.checkedY = feet.Y
	case !f.checking && (f.checkedY-feet.Y > longFallBlocks || onFloor && f.checkedY != feet.Y):
		f.checkedY = feet.Y
		f.checking = b.findLand(p, append(append([]world.Pos{feet}, f.footings...), b.config.Spawn.Block))
	}
}

// findLand moves the player on to the ground under the first of some places that has any, unless that is their own.
func (b *Builder) findLand(p *player.Player, places []world.Pos) bool {
	return b.ask(b.worker.context, "", func(_ context.Context, w *worker) error {
		defer w.then(func() { b.fall.checking = false })
		for i, place := range places {
			eye, depth := coords.Centre(place.Add(world.Pos{Y: 1})), float64(place.Y-world.MinY+2)
			ground, found, err := w.aim.At(tools.Ray{Eye: eye, Direction: mgl64.Vec3{0, -1, 0}, DetailBlocks: depth, HorizonBlocks: depth})
			if err != nil || found && i == 0 {
				return err
			}
			if found {
				w.then(func() { b.rescue(p, world.Point{Block: ground.Before(), Frac: mgl64.Vec3{0.5, 0, 0.5}}, false) })
				return nil
			}
		}
		w.then(func() { b.rescue(p, b.config.Spawn, true) })
		return nil
	})
}

func (b *Builder) rescue(p *player.Player, feet world.Point, flying bool) {
	if p.Flying() { // They have saved themselves.
		return
	}
	p.MoveTo(feet)
	p.SetFlying(flying)
	b.fall.checkedY, b.news = feet.Block.Y, append(b.news, News{Text: "You fell off the world, and have been put back."})
}
