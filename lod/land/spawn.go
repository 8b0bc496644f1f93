package land

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	// The first view is from this far above the spawn, towards ground this far off.
	viewHeightBlocks = 40
	viewReachBlocks  = 160
)

// ChooseSpawn returns where the player starts in an imported world: on the
// ground at the game's own spawn if that is known and has land, and else in
// the middle of the land; in the Nether in a cavern, and in the End on its main island.
// It returns nil if there is no land.
func ChooseSpawn(s *save.Save, own *world.Pos) (*save.Spawn, error) {
	columns, err := s.Columns(0)
	if len(columns) == 0 {
		return nil, err
	}
	var middle mgl64.Vec2
	for _, c := range columns {
		middle = middle.Add(centreOf(c).Mul(1 / float64(len(columns))))
	}
	if spawn := dimensionSpawn(s, columns, middle); spawn != nil {
		return spawn, nil
	}
	if old := s.Info().Spawn; own == nil && old != nil && old.Own {
		own = &old.Feet
	}
	spawn := &save.Spawn{}
	if own != nil {
		if at := slices.IndexFunc(columns, func(c save.Column) bool { return c.ColumnKey == columnOf(own.Chunk(0)) }); at >= 0 {
			spawn.Feet, spawn.Own = standAt(s, columns[at], own.X, own.Z)
		}
	}
	if !spawn.Own {
		spawn.Feet = standNear(s, columns, middle)
	}
	spawn.Eye = spawn.Feet.Add(world.Pos{Y: viewHeightBlocks})
	from := mgl64.Vec2{float64(spawn.Feet.X), float64(spawn.Feet.Z)}
	if middle.Sub(from).Len() < viewReachBlocks/2 { // Then look where the land reaches farthest.
		middle = centreOf(slices.MaxFunc(columns, nearer(from)))
	}
	angle := math.Atan2(middle[1]-from[1], middle[0]-from[0])
	spawn.Look = spawn.Feet.Add(world.Pos{X: int32(viewReachBlocks * math.Cos(angle)), Z: int32(viewReachBlocks * math.Sin(angle))})
	return spawn, nil
}

func centreOf(c save.Column) mgl64.Vec2 {
	return mgl64.Vec2{float64(c.X)*size + half, float64(c.Z)*size + half}
}

func nearer(to mgl64.Vec2) func(a, b save.Column) int {
	return func(a, b save.Column) int {
		return cmp.Compare(centreOf(a).Sub(to).LenSqr(), centreOf(b).Sub(to).LenSqr())
	}
}

func standNear(s *save.Save, columns []save.Column, point mgl64.Vec2) world.Pos {
	column := slices.MinFunc(columns, nearer(point))
	for quarter := range 4 { // Only some of its Minecraft chunks may be there.
		x, z := quarterOrigin(quarter)
		if feet, found := standAt(s, column, column.X*size+int32(x+half/2), column.Z*size+int32(z+half/2)); found {
			return feet
		}
	}
	return world.Pos{X: column.X*size + half, Y: column.Top + 1, Z: column.Z*size + half}
}

// standAt returns the block above the highest that bears a player.
func standAt(s *save.Save, column save.Column, x, z int32) (feet world.Pos, found bool) {
	low, high := chunkSpan(column)
	for chunk := high; chunk >= low; chunk-- {
		grid, err := s.Read(landKey(column.ColumnKey, chunk))
		for y := size - 1; y >= 0 && err == nil; y-- {
			cell := cellOf(grid.At(int(x&(size-1)), y, int(z&(size-1))), 0)
			if info := cell.Block().Info(); info.Solid || info.Liquid || cell.Flooded() {
				return world.Pos{X: x, Y: chunk*size + int32(y) + 1, Z: z}, true
			}
		}
	}
	return feet, false
}
