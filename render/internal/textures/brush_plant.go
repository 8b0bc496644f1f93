package textures

// turf COUNT DEPTH tufts the canvas with short blades seen from above.
func turf(c *canvas, a arguments) {
	depth := a.share(1, 0)
	c.scatter(a.whole(0, 0), func(x, y int) {
		dx, dy := c.below(3)-1, 2*c.below(2)-1
		if c.below(2) == 0 {
			dx, dy = dy, dx
		}
		c.tones[index(x-dx, y-dy)] = -depth
		c.tones[index(x, y)] = depth * 0.45
		c.tones[index(x+dx, y+dy)] = depth * (0.7 + 0.4*c.unit())
	})
}

var leafShapes = [][][2]int{
	{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}},
	{{1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}, {0, 2}},
	{{0, 0}, {1, 0}, {0, 1}, {1, 1}},
	{{1, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}},
}

// leaves PAINT COUNT [DEPTH] piles up leaves, the later ones nearer the light. Gaps stay as they were.
func leaves(c *canvas, a arguments) {
	p, count, depth, laid := a.paint(0), a.whole(1, 0), a.share(2, 20), 0
	c.scatter(count, func(x, y int) {
		tone := depth * (1.7*float32(laid)/float32(count) - 0.95)
		shape := leafShapes[c.below(len(leafShapes))]
		for _, d := range shape {
			c.shade(x+d[0], y+d[1]+1, -depth*0.4)
		}
		for _, d := range shape {
			c.put(x+d[0], y+d[1], p, stepped(tone+depth*(0.35-0.3*float32(d[1])), depth/4))
		}
		laid++
	})
}

// needles PAINT COUNT hangs sprays of a conifer.
func needles(c *canvas, a arguments) {
	p, count, laid := a.paint(0), a.whole(1, 0), 0
	c.scatter(count, func(x, y int) {
		tone := 0.3*float32(laid)/float32(count) - 0.22
		for i := range 3 {
			for _, side := range [2]int{-i, i} {
				c.put(x+side, y+i, p, tone+0.07*float32(i))
				c.shade(x+side, y+i+1, -0.1)
			}
		}
		laid++
	})
}

// blades PAINT COUNT SHORTEST TALLEST [LEAN TIP] grows a tuft, tallest in the
// middle and fanning out. A second paint makes seed heads.
func blades(c *canvas, a arguments) {
	p, count, shortest, tallest, lean := a.paint(0), a.whole(1, 0), a.whole(2, 0), a.whole(3, 0), a.share(4, 30)
	for n := range count {
		place := (float32(n)+0.5)/float32(count)*2 - 1
		height := shortest + int(float32(tallest-shortest+1)*(1-place*place*0.7)*(0.35+0.65*c.unit()))
		x, bend, tone := 8+place*(7.9-lean*5), place*lean*1.4+c.jitter(lean), c.jitter(0.1)
		for i := range height {
			along, blade := float32(i)/float32(height), p
			if len(a) > 5 && i >= height-3 {
				blade = a.paint(5)
			}
			c.plot(int(x), canvasSize-1-i, blade, stepped(tone-0.26+0.5*along, 0.06))
			x += bend * along
		}
	}
}

// fronds PAINT TOP BOTTOM NARROW WIDE draws a stem with pairs of leaflets, from narrow at the top to wide.
func fronds(c *canvas, a arguments) {
	p, top, bottom, narrow, wide := a.paint(0), a.whole(1, 0), a.whole(2, 0), a.whole(3, 0), a.whole(4, 0)
	for y := top + 2; y <= bottom; y += 3 {
		reach := narrow + (wide-narrow)*(y-top)/(bottom-top)
		for i := 1; i <= reach; i++ {
			rise, tone := min((i+1)/2, 2)-i/6, 0.04*float32(i)+c.jitter(0.06)
			for _, x := range [2]int{7 - i, 7 + i} {
				c.plot(x, y-rise, p, tone)
				if i%2 == 0 && i < reach {
					c.plot(x, y-rise+1, p, tone-0.2)
				}
			}
		}
	}
	for y := top; y < canvasSize; y++ {
		c.plot(7, y, p, -0.15)
	}
}

// clump PAINT X0 Y0 X1 Y1 [DENSITY] fills an oval with foliage, lit from above.
func clump(c *canvas, a arguments) {
	p, density := a.paint(0), a.share(5, 85)
	x0, y0, x1, y1 := a.area(1)
	eachInOval(x0, y0, x1, y1, func(x, y int, dx, dy float32) {
		if c.unit() < density*(1.25-0.55*(dx*dx+dy*dy)) {
			c.plot(x, y, p, stepped(c.jitter(0.16)-0.12*dy, 0.08))
		}
	})
}

// dots PAINT COUNT [SIZE] puts berries or blossoms on what is already there.
func dots(c *canvas, a arguments) {
	p, size := a.paint(0), a.whole(2, 1)
	c.scatter(a.whole(1, 0), func(x, y int) {
		if !c.paints[index(x, y)].solid {
			return
		}
		for i := range size * size {
			c.plot(x+i%size, y+i/size, p, 0.08-0.1*float32(i%size+i/size))
		}
	})
}

// twigs PAINT LENGTH FORKS grows a bare, forking bush.
func twigs(c *canvas, a arguments) {
	p := a.paint(0)
	var grow func(x, y, lean, length, forks int)
	grow = func(x, y, lean, length, forks int) {
		endX, endY := x+lean, y-length
		c.stroke(p, x, y, endX, endY)
		if forks > 0 {
			grow(endX, endY, lean/2-2-c.below(2), length-c.below(2), forks-1)
			grow(endX, endY, lean/2+2+c.below(2), length-c.below(2), forks-1)
		}
	}
	grow(7, canvasSize-1, 0, a.whole(1, 0), a.whole(2, 0))
}

// strands PAINT COUNT SPREAD [SHORTEST LEAFY] hangs creepers. Those that reach
// the bottom end where they began, so that they join the block below.
func strands(c *canvas, a arguments) {
	p, count, spread, shortest, leafy := a.paint(0), a.whole(1, 0), a.whole(2, 0), a.whole(3, canvasSize), a.share(4, 50)
	for n := range count {
		start, phase := 8-spread/2+(2*n+1)*spread/(2*count), c.below(8)
		for y := range shortest + c.below(canvasSize+1-shortest) {
			x := start + [8]int{0, 0, 0, -1, -1, -1, -1, 0}[(y+phase)%8]
			c.plot(x, y, p, -0.15+c.jitter(0.06))
			if side := y%2*2 - 1; c.unit() < leafy {
				c.plot(x+side, y, p, 0.05)
				c.plot(x+2*side, y-c.below(2), p, 0.15)
			}
		}
	}
}

// cone PAINT X TOP NARROW WIDE draws a spike about X, from narrow at the top to wide at the bottom.
func cone(c *canvas, a arguments) {
	p, middle, top, narrow, wide := a.paint(0), a.whole(1, 0), a.whole(2, 0), a.whole(3, 0), a.whole(4, 0)
	for y := top; y < canvasSize; y++ {
		width, band := narrow+((wide-narrow)*(y-top)*2+canvasSize-top)/(2*(canvasSize-top)), c.jitter(0.07)
		for i := range width {
			c.plot(middle-width/2+i, y, p, band+0.16-0.34*float32(i)/float32(width))
		}
	}
}
