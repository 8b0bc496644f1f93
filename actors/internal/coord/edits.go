package coord

import (
	"slices"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// editGroup is the edited chunks that are remade together, to appear in one
// frame. Edits that come meanwhile form the next group. Restarting the current
// one instead would show nothing for as long as the edits kept coming.
type editGroup struct{ members, next []*chunk }

func (co *Coordinator) invalidate(m *messages.Invalidate) {
	for _, key := range m.Chunks {
		co.edited(co.chunks[key])
	}
	if len(m.Regions) == 0 {
		return
	}
	dropped := map[save.RegionKey]bool{}
	for _, region := range m.Regions {
		dropped[region] = true
	}
	for key, c := range co.chunks {
		if regions := save.RegionsAround(key); slices.ContainsFunc(regions[:], func(r save.RegionKey) bool { return dropped[r] }) {
			co.edited(c)
		}
	}
}

func (co *Coordinator) edited(c *chunk) {
	if c != nil && !c.editedAgain {
		group := &co.groups[min(c.key.Level, 1)]
		c.editedAgain, group.next = true, append(group.next, c)
	}
}

// advance starts the next group once the current one is on screen.
func (co *Coordinator) advance(g *editGroup) {
	if slices.ContainsFunc(g.members, func(c *chunk) bool { return c.inGroup && !c.atRest() }) {
		if len(g.next) > 2*len(co.chunks) {
			g.next = slices.DeleteFunc(g.next, func(c *chunk) bool { return !c.editedAgain })
		}
		return
	}
	for _, c := range g.members {
		c.inGroup = false
	}
	clear(g.members)
	g.members, g.next = g.next, g.members[:0]
	for _, c := range g.members {
		if !c.editedAgain {
			continue // It was forgotten.
		}
		c.inGroup, c.editedAgain = true, false
		c.meshed, c.cellsCurrent, c.toldMeshed, c.toldDrawable = false, false, false, false
		c.setAside, c.failures = false, 0
		co.restart(c, messages.OnEdit)
	}
}

// takeIfReady returns the group's items once no member is still being made.
func (co *Coordinator) takeIfReady(g *editGroup, items []messages.UploadItem) []messages.UploadItem {
	beingMade := func(c *chunk) bool { return c.inGroup && c.state < messages.MeshReady && !c.setAside }
	if slices.ContainsFunc(g.members, beingMade) {
		return items
	}
	first := len(items)
	for _, c := range g.members {
		if c.inGroup && c.state == messages.MeshReady {
			item := co.takeItem(c)
			item.Urgent, item.WithNext = true, true
			items = append(items, item)
		}
	}
	if len(items) > first {
		items[len(items)-1].WithNext = false
	}
	return items
}
