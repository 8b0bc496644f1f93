package world

import (
	"fmt"
	"slices"
)

// hostClass is what a registered look shares with the row that it is a variant
// of, so that code which knows only rows treats it about right.
type hostClass struct {
	shape Shape
	solid bool
	// The rest are zero in the class of last resort.
	layer Layer
	fill  Fill
	boxes string
	exact bool
}

func classesOf(info *BlockInfo) [2]hostClass {
	return [2]hostClass{
		{info.Shape, info.Solid, info.Layer, info.Fill, fmt.Sprint(info.Boxes, info.Liquid), true},
		{shape: info.Shape, solid: info.Solid},
	}
}

// findHosts returns a row with room for each look.
func (t *table) findHosts(looks []*BlockInfo) (rows []Block, ok bool) {
	r := &t.registry
	if r.hosts == nil {
		t.listHosts()
	}
	taken := map[Block]int{}
	hasRoom := func(row Block) bool { return len(t.variantsOf(row))+taken[row] < maxVariants }
	for _, info := range looks {
		for _, class := range classesOf(info) {
			if at := slices.IndexFunc(r.hosts[class], hasRoom); at >= 0 {
				rows = append(rows, r.hosts[class][at])
				taken[r.hosts[class][at]]++
				break
			}
		}
	}
	return rows, len(rows) == len(looks)
}

// listHosts puts the stand-in first, and the common blocks last. A quad has room
// for a tint or a variant, so tinted rows are left out.
func (t *table) listHosts() {
	t.registry.hosts = map[hostClass][]Block{}
	list := func(row Block) {
		if info := t.info(row); info.Tinted == TintNone {
			for _, class := range classesOf(info) {
				t.registry.hosts[class] = append(t.registry.hosts[class], row)
			}
		}
	}
	list(t.kinds["unknown"].first())
	for row := Block(t.rowCount - 1); row > Air; row-- {
		list(row)
	}
}
