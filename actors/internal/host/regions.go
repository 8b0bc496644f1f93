package host

import (
	"maps"
	"slices"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// mostListedRegions keeps memory flat in a long flight. Listing a region of a save again is harmless.
const mostListedRegions = 1 << 16

// regionIndex knows the regions whose edits the cache has been told of, and holds
// back the messages that need others. A nil one knows them all.
type regionIndex struct {
	lister *system.Address
	// remote is set if the lister is a server. Any number of questions may then be on their way,
	// and nothing can be read without one.
	remote   bool
	inFlight bool
	known    map[save.RegionKey]bool // False while it is being listed.
	toList   []save.RegionKey
	parked   []parked
}

type parked struct {
	from    *system.Address
	message messages.Message
	regions []save.RegionKey
}

func newRegionIndex(lister *system.Address, remote bool) *regionIndex {
	return &regionIndex{lister: lister, remote: remote, known: map[save.RegionKey]bool{}}
}

// missing returns the regions that a message must wait for.
func (x *regionIndex) missing(message messages.Message) (regions []save.RegionKey) {
	if x == nil {
		return nil
	}
	need := func(region save.RegionKey) {
		if !x.known[region] && !slices.Contains(regions, region) {
			regions = append(regions, region)
		}
	}
	switch m := message.(type) {
	case *messages.Load:
		for _, job := range m.Jobs {
			for _, region := range save.RegionsAround(job.Key) {
				need(region)
			}
		}
	case *messages.FindEdits:
		for _, key := range m.Chunks {
			if x.remote {
				need(save.RegionOf(key))
			}
		}
	}
	return regions
}

func (x *regionIndex) park(from *system.Address, m messages.Message, regions []save.RegionKey) {
	x.parked = append(x.parked, parked{from, m, regions})
	x.want(regions)
}

func (x *regionIndex) want(regions []save.RegionKey) {
	for _, region := range regions {
		if _, asked := x.known[region]; !asked {
			x.known[region], x.toList = false, append(x.toList, region)
		}
	}
}

// watch has a server send the changes within a box.
func (x *regionIndex) watch(box *patch.Box) {
	if x != nil && x.remote && box != nil {
		x.want(RegionsOf(*box))
	}
}

// RegionsOf returns the regions of level 0 that a box reaches into.
func RegionsOf(box patch.Box) (regions []save.RegionKey) {
	low, high := save.RegionOf(box.Min.Chunk(0)), save.RegionOf(box.Max.Chunk(0))
	for x := low.X; x <= high.X; x++ {
		for z := low.Z; z <= high.Z; z++ {
			regions = append(regions, save.RegionKey{X: x, Z: z})
		}
	}
	return regions
}

// listed takes in an answer, and returns the messages that need wait no longer.
func (x *regionIndex) listed(regions []save.RegionKey) (ready []parked) {
	if x.inFlight = false; !x.remote && len(x.known) > mostListedRegions {
		maps.DeleteFunc(x.known, func(_ save.RegionKey, known bool) bool { return known })
	}
	for _, region := range regions {
		x.known[region] = true
	}
	x.parked = slices.DeleteFunc(x.parked, func(p parked) bool {
		if slices.ContainsFunc(p.regions, func(r save.RegionKey) bool { known, asked := x.known[r]; return asked && !known }) {
			return false
		}
		ready = append(ready, p)
		return true
	})
	return ready
}

func (x *regionIndex) drop(regions []save.RegionKey) {
	for _, region := range regions {
		delete(x.known, region)
	}
}

func (x *regionIndex) forget(from *system.Address) {
	if x != nil {
		x.parked = slices.DeleteFunc(x.parked, func(p parked) bool { return p.from == from })
	}
}

func (x *regionIndex) send(self *system.Address) {
	if x != nil && len(x.toList) > 0 && (x.remote || !x.inFlight) {
		self.Send(x.lister, &messages.ListRegions{Regions: x.toList})
		x.toList, x.inFlight = nil, true
	}
}
