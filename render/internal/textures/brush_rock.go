package textures

import "math"

// grain PAINT [CONTRAST ACROSS DOWN] covers the canvas with mottling.
func grain(c *canvas, a arguments) {
	p, contrast := a.paint(0), a.share(1, 10)
	field := c.noise(a.whole(2, 8), a.whole(3, 8))
	for i := range field {
		c.paints[i], c.tones[i] = p, stepped(field[i]+c.jitter(0.45), 0.4)*contrast
	}
}

type site struct{ x, y, tone float32 }

// cells visits each texel with the nearest of count sites, the way to it, and
// how much farther off the second nearest is.
func (c *canvas) cells(count int, visit func(x, y int, nearest site, dx, dy, margin float32)) {
	var sites []site
	c.scatter(count, func(x, y int) {
		sites = append(sites, site{float32(x) + c.jitter(0.5), float32(y) + c.jitter(0.5), c.jitter(1)})
	})
	var across, down [canvasSize][]float32
	for i := range across {
		for _, s := range sites {
			across[i], down[i] = append(across[i], wrapped(float32(i)-s.x)), append(down[i], wrapped(float32(i)-s.y))
		}
	}
	eachTexel(func(x, y int) {
		best, first, second := 0, float32(canvasArea), float32(canvasArea)
		for i, dx := range across[x] {
			if d := dx*dx*0.75 + down[y][i]*down[y][i]; d < first {
				best, first, second = i, d, first
			} else if d < second {
				second = d
			}
		}
		visit(x, y, sites[best], across[x][best], down[y][best], root(second)-root(first))
	})
}

func wrapped(d float32) float32 { return d - canvasSize*float32(int(d/canvasSize+1.5)-1) }

func root(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// cobbles PAINT JOINT [COUNT CONTRAST] lays rounded stones, lit from above.
func cobbles(c *canvas, a arguments) {
	stone, joint, contrast := a.paint(0), a.paint(1), a.share(3, 12)
	c.cells(a.whole(2, 9), func(x, y int, s site, dx, dy, margin float32) {
		if margin < 0.62 {
			c.put(x, y, joint, -0.1+c.jitter(0.07))
			return
		}
		dome := clamp(margin, 0, 2.5)*0.3 - 0.4 - (dx*0.1 + dy*0.28)
		c.put(x, y, stone, stepped(s.tone*0.7+dome+c.jitter(0.3), 0.4)*contrast)
	})
}

// facets PAINT [COUNT CONTRAST] lays flat chips with no joints, like crystal or gravel.
func facets(c *canvas, a arguments) {
	p, contrast := a.paint(0), a.share(2, 14)
	c.cells(a.whole(1, 16), func(x, y int, s site, dx, dy, _ float32) {
		c.put(x, y, p, stepped(s.tone*0.75-(dx*0.2+dy*0.36)+c.jitter(0.15), 0.35)*contrast)
	})
}

// pebbles PAINT COUNT [WIDTH HEIGHT] scatters stones up to that size, each with a shadow.
func pebbles(c *canvas, a arguments) {
	p, widest, tallest := a.paint(0), a.whole(2, 2), a.whole(3, 1)
	c.scatter(a.whole(1, 0), func(x, y int) {
		width, height, tone := 1+c.below(widest), 1+c.below(tallest), c.jitter(0.06)
		for dx := range width {
			for dy := range height {
				c.put(x+dx, y+dy, p, tone+0.05-0.05*float32(dx+dy))
			}
			c.shade(x+dx, y+height, -0.07)
		}
	})
}

// dashes COUNT LENGTH DEPTH cuts level ledges: a dark line with a light one below.
func dashes(c *canvas, a arguments) {
	longest, depth := a.whole(1, 4), a.share(2, 10)
	c.scatter(a.whole(0, 0), func(x, y int) {
		for dx := range 2 + c.below(longest-1) {
			c.shade(x+dx, y, -depth)
			c.shade(x+dx+1, y+1, depth*0.75)
		}
	})
}

var nuggets = [][]string{{".cb.", "cbba", ".aa."}, {"cb", "ba"}, {"ccb.", ".bba"}, {".c.", "cba", "ba."}, {"cba"}}

// ore PAINT [COUNT] sets nuggets into the rock, clear of the edges.
func ore(c *canvas, a arguments) {
	places := [][2]int{{2, 2}, {9, 6}, {3, 11}, {10, 1}, {10, 11}, {2, 7}, {7, 9}}
	for _, place := range places[:a.whole(1, 6)] {
		x, y, rows := place[0]+c.below(2), place[1]+c.below(2), nuggets[c.below(len(nuggets))]
		for dy, row := range rows {
			for dx := range row {
				if row[dx] != '.' {
					c.tones[index(x+dx, y+dy+1)] = -0.2
				}
			}
		}
		c.stamp(x, y, rows, a[:1])
	}
}

// patches PAINT SHARE [ACROSS DOWN] recolours blotches, keeping the bumps below.
func patches(c *canvas, a arguments) {
	p, threshold := a.paint(0), (0.5-a.share(1, 0))*1.5
	for i, v := range c.noise(a.whole(2, 5), a.whole(3, 5)) {
		if c.paints[i].solid && v+c.jitter(0.25) > threshold {
			c.paints[i] = p
		}
	}
}

// cracks COUNT [PAINT] runs wandering lines downwards, dark or of the paint.
func cracks(c *canvas, a arguments) {
	c.scatter(a.whole(0, 0), func(x, y int) {
		lean := 2*c.below(2) - 1
		for range 4 + c.below(4) {
			if len(a) > 1 {
				c.put(x, y, a.paint(1), c.jitter(0.1))
			} else {
				c.tones[index(x, y)] = -0.32
			}
			x, y = x+lean*c.below(2), y+1
		}
	})
}

// fringe PAINT DEPTH [RAGGED] hangs strands from the top edge, as turf does over a bank.
func fringe(c *canvas, a arguments) {
	p, streaks := a.paint(0), c.noise(canvasSize, 5)
	for x := range canvasSize {
		depth := a.whole(1, 0) + c.below(a.whole(2, 2)+1) - x%2
		for y := range depth {
			c.put(x, y, p, stepped(streaks[index(x, y)]*0.11+c.jitter(0.04)+0.04-0.008*float32(y), 0.04))
		}
		c.shade(x, depth-1, -0.07)
		if depth < canvasSize {
			c.shade(x, depth, -0.2)
		}
	}
}

// ripples DEPTH [WAVES] adds wavy level bands.
func ripples(c *canvas, a arguments) {
	depth, waves, wander := a.share(0, 0), float32(a.whole(1, 3)), c.noise(3, 3)
	eachTexel(func(x, y int) {
		phase := (float32(y)+2*wander[index(x, y)])*waves/canvasSize + 8
		c.shade(x, y, stepped(2*(phase-float32(int(phase)))-1, 0.66)*depth)
	})
}

// bark PAINT [FURROWS] makes upright ridges.
func bark(c *canvas, a arguments) {
	grain(c, arguments{a[0], "12", "16", "3"})
	c.scatter(a.whole(1, 12), func(x, y int) {
		for range 4 + c.below(5) {
			c.tones[index(x, y)] = -0.27
			c.tones[index(x+1, y)] = 0.12 + c.jitter(0.05)
			if y++; c.below(6) == 0 {
				x += 2*c.below(2) - 1
			}
		}
	})
}

// rings WOOD BARK draws a sawn end.
func rings(c *canvas, a arguments) {
	wood, rim := a.paint(0), a.paint(1)
	eachTexel(func(x, y int) {
		dx, dy := float32(x)-7.5, float32(y)-7.5
		ring := int(root(root(dx*dx*dx*dx+dy*dy*dy*dy)) + c.jitter(0.15))
		if x%15 == 0 || y%15 == 0 {
			c.put(x, y, rim, c.jitter(0.12))
		} else {
			c.put(x, y, wood, 0.05-0.15*float32(1-ring%2)+c.jitter(0.03))
		}
	})
}
