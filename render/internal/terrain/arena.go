package terrain

import (
	"cmp"
	"slices"
)

// extent is a run of quads in a page.
type extent struct{ first, count int }

// arena hands out the room in one page. It takes the lowest gap that fits,
// which keeps the top of the page free and stops fragments from piling up.
type arena struct {
	capacity int
	used     int
	gaps     []extent // In rising order, and never touching.
	// tooLarge is a size that is known not to fit, so a full page is passed quickly.
	tooLarge int
}

func newArena(capacity int) arena {
	return arena{capacity: capacity, gaps: []extent{{0, capacity}}, tooLarge: capacity + 1}
}

func (a *arena) take(count int) (extent, bool) {
	if count >= a.tooLarge {
		return extent{}, false
	}
	i := slices.IndexFunc(a.gaps, func(gap extent) bool { return gap.count >= count })
	if i < 0 {
		a.tooLarge = count
		return extent{}, false
	}
	taken := extent{a.gaps[i].first, count}
	a.gaps[i] = extent{taken.first + count, a.gaps[i].count - count}
	if a.gaps[i].count == 0 {
		a.gaps = slices.Delete(a.gaps, i, i+1)
	}
	a.used += count
	return taken, true
}

func (a *arena) give(e extent) {
	a.used -= e.count
	i, _ := slices.BinarySearchFunc(a.gaps, e.first, func(gap extent, first int) int { return cmp.Compare(gap.first, first) })
	end := i
	if i < len(a.gaps) && a.gaps[i].first == e.first+e.count {
		e.count += a.gaps[i].count
		end++
	}
	if i > 0 && a.gaps[i-1].first+a.gaps[i-1].count == e.first {
		i--
		e = extent{a.gaps[i].first, a.gaps[i].count + e.count}
	}
	a.gaps = slices.Replace(a.gaps, i, end, e)
	a.tooLarge = max(a.tooLarge, e.count+1)
}
