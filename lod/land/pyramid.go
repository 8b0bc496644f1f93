package land

import (
	"math"

	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// pyramid rebuilds the coarse columns above some columns that have changed. It
// goes depth first, and so holds one stack a level however much land there is.
type pyramid struct {
	save   *save.Save
	table  table
	stacks [world.MaxLevel + 1]stack
	packer packer
	lamps  patch.LampFinder
	batch  *save.Batch
	err    error // The first; later work is wasted but harmless.

	// leaf fills the stack of a column of leafLevel, if the column changes.
	leaf      func(old save.Column) (now save.Column, changed bool)
	leafLevel int32
	// mayChange rules columns out without a look at their leaves.
	mayChange func(save.ColumnKey) bool
}

func noLand(key save.ColumnKey) save.Column {
	return save.Column{ColumnKey: key, Bottom: math.MaxInt32, Ground: math.MaxInt32, Top: math.MinInt32}
}

func hasLand(c save.Column) bool { return c.Bottom <= c.Top }

// chunkSpan returns the lowest and highest chunks of a column.
func chunkSpan(c save.Column) (low, high int32) {
	if !hasLand(c) {
		return highestChunk, lowestChunk
	}
	return c.Bottom >> (world.ChunkShift + c.Level), c.Top >> (world.ChunkShift + c.Level)
}

func landKey(c save.ColumnKey, y int32) save.Key {
	return save.Key{ChunkKey: world.ChunkKey{X: c.X, Y: y, Z: c.Z, Level: c.Level}, Layer: save.Land}
}

func childColumn(c save.ColumnKey, quarter int) save.ColumnKey {
	return save.ColumnKey{X: 2*c.X + int32(quarter%2), Z: 2*c.Z + int32(quarter/2), Level: c.Level - 1}
}

func (p *pyramid) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *pyramid) savedColumn(key save.ColumnKey) save.Column {
	column, err := p.save.Column(key)
	if p.fail(err); !hasLand(column) {
		return noLand(key)
	}
	return column
}

// grow brings a column up to date. If it changes, its stack is left filled.
func (p *pyramid) grow(old save.Column) (now save.Column, changed bool) {
	switch {
	case !p.mayChange(old.ColumnKey):
		return old, false
	case old.Level == p.leafLevel:
		return p.leaf(old)
	}
	s := &p.stacks[old.Level]
	s.reset()
	now, edge := noLand(old.ColumnKey), false
	var kept [4]bool
	for quarter := range kept {
		child := noLand(childColumn(old.ColumnKey, quarter))
		if hasLand(old) {
			child = p.savedColumn(child.ColumnKey)
		}
		child, childChanged := p.grow(child)
		if childChanged {
			p.table.halveInto(s, quarter, &p.stacks[child.Level], old.Level)
			halveLampsInto(s, quarter, &p.stacks[child.Level], old.Level)
		}
		kept[quarter], changed, edge = !childChanged, changed || childChanged, edge || !hasLand(child)
		now.Bottom, now.Ground, now.Top = min(now.Bottom, child.Bottom), min(now.Ground, child.Ground), max(now.Top, child.Top)
	}
	if !changed {
		return old, false
	}
	if edge {
		now.Ground = now.Bottom
	}
	p.restore(old, kept)
	p.store(old, now)
	return now, true
}

// restore reads quarters of a column back into its stack. A damaged chunk is
// left out, as it is when drawn.
func (p *pyramid) restore(old save.Column, quarters [4]bool) {
	low, high := chunkSpan(old)
	for y := low; y <= high && quarters != [4]bool{}; y++ {
		grid, err := p.save.Read(landKey(old.ColumnKey, y))
		if err == nil && !grid.Empty() {
			p.stacks[old.Level].unpack(y, old.Level, grid, &p.table, quarters)
		} else if !save.HasCode(err, save.CodeDamagedChunk) {
			p.fail(err)
		}
	}
}

// store adds a column's stack to the batch, in place of what the save has.
func (p *pyramid) store(old, now save.Column) {
	s := &p.stacks[now.Level]
	oldLow, oldHigh := chunkSpan(old)
	low, high := chunkSpan(now)
	for y := min(low, oldLow); y <= max(high, oldHigh); y++ {
		record := save.Record{Key: landKey(now.ColumnKey, y)}
		if c := s.at(y); c != nil {
			grid := p.packer.pack(c, &p.table, &s.tints)
			if held := &s.lamps[y-lowestChunk]; now.Level > 0 {
				grid.Lamps = held.all()
			} else if (y+1)*size >= now.Ground-undergroundBlocks {
				held[0] = p.lamps.In(&grid, 0) // Level 0 stores none, and is halved whole.
			}
			record.Data = grid.Encode()
		}
		if record.Data != nil || y >= oldLow && y <= oldHigh {
			p.batch.Records = append(p.batch.Records, record)
		}
	}
	p.batch.Columns = append(p.batch.Columns, now)
}
