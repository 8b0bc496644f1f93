package export

import (
	"context"
	"fmt"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// MaxChunks bounds an export: a square 32,768 blocks wide.
	MaxChunks = 1 << 22

	// The game's own limits.
	lowestY, highestY = -64, 319
	gameHeight        = highestY - lowestY + 1
	border            = 29_999_984
)

func (e *exporter) chunkCount() int64 {
	return int64(e.high.X>>sectionShift-e.low.X>>sectionShift+1) * int64(e.high.Z>>sectionShift-e.low.Z>>sectionShift+1)
}

func (e *exporter) checkArea() error {
	const mostShift = world.MaxY - world.MinY
	switch {
	case !e.low.Valid() || !e.high.Valid() || e.ShiftY < -mostShift || e.ShiftY > mostShift:
		return &Error{"out-of-range", "the box or its shift goes beyond the world",
			fmt.Sprintf("y from %d to %d, and a shift within ±%d", world.MinY, world.MaxY, mostShift), "choose a box inside the world"}
	case min(e.low.X, e.low.Z) < -border || max(e.high.X, e.high.Z) >= border:
		return &Error{"out-of-range", "the box goes beyond the border of Minecraft's world",
			fmt.Sprintf("x and z from %d to %d", -border, border-1), "use `yonder block copy`, and paste the schematic nearer the middle"}
	case e.chunkCount() > MaxChunks:
		return &Error{"export-too-large", fmt.Sprintf("the box covers %d Minecraft chunks", e.chunkCount()),
			fmt.Sprintf("at most %d, a square 32,768 blocks wide", MaxChunks), "export a smaller box"}
	}
	return nil
}

// fitHeight cuts the box to the game's height, if that loses only air.
func (e *exporter) fitHeight(ctx context.Context) error {
	floor, ceiling := lowestY-e.ShiftY, highestY-e.ShiftY
	top, over, err := e.firstBlock(ctx, e.high.Y, max(ceiling+1, e.low.Y), -1)
	if err != nil {
		return err
	}
	bottom, under, err := e.firstBlock(ctx, e.low.Y, min(floor-1, e.high.Y), 1)
	if err != nil || !over && !under {
		e.low.Y, e.high.Y = max(e.low.Y, floor), min(e.high.Y, ceiling)
		return err
	}
	if !over {
		top, _, err = e.firstBlock(ctx, min(ceiling, e.high.Y), bottom, -1)
	} else if !under {
		bottom, _, err = e.firstBlock(ctx, max(floor, e.low.Y), top, 1)
	}
	if err != nil {
		return err
	}
	hint := fmt.Sprintf("the land is too tall for any shift: for its upper part, give the box y from %d to %d and use --shift-y %d", top-gameHeight+1, top, highestY-top)
	if top <= highestY && top >= lowestY {
		hint = fmt.Sprintf("the land is too tall for any shift: start the box at y = %d, with no --shift-y", lowestY)
	}
	if top-bottom < gameHeight {
		hint = fmt.Sprintf("use --shift-y %d", min(max(0, lowestY-bottom), highestY-top))
	}
	return &Error{"out-of-range", fmt.Sprintf("the box has blocks from y = %d to %d, which in Minecraft would be %d to %d", bottom, top, bottom+e.ShiftY, top+e.ShiftY),
		fmt.Sprintf("blocks from y = %d to %d, the game's height", lowestY, highestY), hint}
}

// firstBlock goes up or down through the box, from one y to another, and returns the first that is not all air.
func (e *exporter) firstBlock(ctx context.Context, from, to, step int32) (y int32, found bool, err error) {
	if (to-from)*step < 0 {
		return 0, false, nil
	}
	keys := columnsIn(e.low, e.high)
	for layer := from >> world.ChunkShift; !found && (to>>world.ChunkShift-layer)*step >= 0; layer += step {
		for _, key := range keys {
			key.Y = layer
			grid, err := e.source.ReadBlocks(ctx, key)
			if err != nil {
				return 0, false, err
			}
			e.eachRun(key, grid, min(from, to), max(from, to), func(_, _ int, low, high int32, entry uint16) {
				near := low
				if step < 0 {
					near = high
				}
				if !isAir(grid.Palette[entry].State) && (!found || (near-y)*step < 0) {
					y, found = near, true
				}
			})
			if found && y == from {
				break
			}
		}
	}
	return y, found, nil
}

func isAir(state *save.State) bool {
	return state == nil || state.Text == "air" || state.Text == "cave_air" || state.Text == "void_air"
}

// eachRun visits the upright runs of a chunk that lie in the box and between two heights, unless it is all air.
func (e *exporter) eachRun(key world.ChunkKey, grid *save.Grid, lowY, highY int32, visit func(x, z int, low, high int32, entry uint16)) {
	if len(grid.Ends) == 1 && isAir(grid.At(0, 0, 0).State) {
		return
	}
	const last = world.ChunkSize - 1
	o, run := key.Origin(), 0
	for z := int(max(e.low.Z-o.Z, 0)); z <= int(min(e.high.Z-o.Z, last)); z++ {
		for x := int(max(e.low.X-o.X, 0)); x <= int(min(e.high.X-o.X, last)); x++ {
			foot := save.CellIndex(x, 0, z)
			for y, top := int(max(lowY-o.Y, 0)), int(min(highY-o.Y, last)); y <= top; {
				run = grid.RunAt(foot+y, run)
				end := min(int(grid.Ends[run])-foot-1, top)
				visit(x, z, o.Y+int32(y), o.Y+int32(end), grid.Indices[run])
				y = end + 1
			}
		}
	}
}
