package light

import (
	"math"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// Bounds is a box of blocks, up to but not including End. The zero value is empty.
type Bounds struct{ Low, End world.Pos }

// Empty reports whether the box holds no block.
func (b Bounds) Empty() bool { return b.Low == b.End }

func (b *Bounds) include(p world.Pos) { b.join(Bounds{p, p.Add(world.Pos{X: 1, Y: 1, Z: 1})}) }

func (b *Bounds) join(o Bounds) {
	if b.Empty() {
		*b = o
	} else if !o.Empty() {
		b.Low = world.Pos{X: min(b.Low.X, o.Low.X), Y: min(b.Low.Y, o.Low.Y), Z: min(b.Low.Z, o.Low.Z)}
		b.End = world.Pos{X: max(b.End.X, o.End.X), Y: max(b.End.Y, o.End.Y), Z: max(b.End.Z, o.End.Z)}
	}
}

// Stained returns the box round the stained glass near the eye.
func (v *Volume) Stained() (all Bounds) {
	for i := range v.store.ring {
		all.join(v.store.ring[i].stained)
	}
	return all
}

// likestRows remembers rowOf's answers, plus one.
var likestRows [world.MaxLooks]atomic.Uint32

// rowOf returns the row that a voxel names for a cell. A registered block that
// gives off or colours light takes the row that does so most alike.
func rowOf(cell world.Cell) world.Block {
	if look := cell.Exact(); look != cell.Block() {
		return likestRow(look)
	}
	return cell.Block()
}

func likestRow(look world.Block) world.Block {
	if known := likestRows[look].Load(); known != 0 {
		return world.Block(known - 1)
	}
	info, best, least := look.Info(), look.Cell().Block(), float32(math.Inf(1))
	unlikeness := func(o *world.BlockInfo) float32 {
		return mgl32.Vec3(o.Emission).Sub(mgl32.Vec3(info.Emission)).Len() + mgl32.Vec3(o.Filter).Sub(mgl32.Vec3(info.Filter)).Len()
	}
	if unlikeness(best.Info()) > 0 {
		for row := range world.Block(world.BlockCount()) {
			if o := row.Info(); o.Occludes == info.Occludes && !o.Liquid && unlikeness(o) < least {
				best, least = row, unlikeness(o)
			}
		}
	}
	likestRows[look].Store(uint32(best) + 1)
	return best
}
