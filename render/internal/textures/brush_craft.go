package textures

import (
	"slices"
	"strings"
)

// bricks PAINT JOINT WIDTH HEIGHT [STAGGER VARIETY] lays courses with lit top edges.
func bricks(c *canvas, a arguments) {
	brick, joint, width, height := a.paint(0), a.paint(1), a.whole(2, 0), a.whole(3, 0)
	stagger, variety := a.whole(4, width/2), a.share(5, 7)
	grain(c, arguments{a[0], "6", "6", "10"})
	for row := range canvasSize / height {
		for column := range canvasSize / width {
			x0, y0, tone := column*width+row*stagger, row*height, c.jitter(variety)
			for y := range height {
				for x := range width {
					switch i := index(x0+x, y0+y); {
					case x == width-1 || y == height-1:
						c.paints[i], c.tones[i] = joint, c.tones[i]-0.15
					case x == 0 || y == 0:
						c.paints[i], c.tones[i] = brick, c.tones[i]+tone+0.08
					case height > 4 && (x == width-2 || y == height-2):
						c.tones[i] += tone - 0.07
					default:
						c.tones[i] += tone
					}
				}
			}
		}
	}
}

// planks PAINT [upright] lays four boards.
func planks(c *canvas, a arguments) {
	p, fibres := a.paint(0), c.noise(3, canvasSize)
	for board := range 4 {
		tone, butt := c.jitter(0.05), board*7+c.below(3)
		for along := range canvasSize {
			for across, edge := range [4]float32{0.07, 0.02, 0, -0.26} {
				x, y := along, board*4+across
				t := tone + edge + stepped(fibres[index(x, y)]+c.jitter(0.2), 0.5)*0.07
				if along == butt%canvasSize && across < 3 {
					t -= 0.18
				}
				if len(a) > 1 {
					x, y = y, x
				}
				c.put(x, y, p, t)
			}
		}
	}
}

// rect PAINT [X0 Y0 X1 Y1] fills a rectangle.
func rect(c *canvas, a arguments) {
	p := a.paint(0)
	x0, y0, x1, y1 := a.area(1)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			c.put(x, y, p, c.jitter(0.035))
		}
	}
}

// outline visits a rectangle's edge, with 1 on its lit sides and -1 on the others.
func outline(x0, y0, x1, y1 int, visit func(x, y int, lit float32)) {
	for x := x0; x < x1; x++ {
		visit(x, y0, 1)
		visit(x+1, y1, -1)
	}
	for y := y0; y < y1; y++ {
		visit(x0, y+1, 1)
		visit(x1, y, -1)
	}
}

// frame PAINT [X0 Y0 X1 Y1] outlines a rectangle.
func frame(c *canvas, a arguments) {
	p := a.paint(0)
	x0, y0, x1, y1 := a.area(1)
	outline(x0, y0, x1, y1, func(x, y int, lit float32) { c.put(x, y, p, lit*0.08+c.jitter(0.04)) })
}

// bevel DEPTH [X0 Y0 X1 Y1] raises a rectangle, or sinks it if the depth is negative.
func bevel(c *canvas, a arguments) {
	depth := a.share(0, 0)
	x0, y0, x1, y1 := a.area(1)
	outline(x0, y0, x1, y1, func(x, y int, lit float32) {
		if lit*depth > 0 {
			lit *= 0.6 // Highlights clip sooner than shadows.
		}
		c.shade(x, y, lit*depth)
	})
}

// lines PAINT ACROSS DOWN [OFFSET] rules a line every so many texels; 0 rules none that way.
func lines(c *canvas, a arguments) {
	p, across, down, offset := a.paint(0), a.whole(1, 0), a.whole(2, 0), a.whole(3, 0)
	eachTexel(func(x, y int) {
		if across > 0 && x%across == offset || down > 0 && y%down == offset {
			c.put(x, y, p, c.jitter(0.06))
		}
	})
}

// line PAINT X0 Y0 X1 Y1 ... joins the points.
func line(c *canvas, a arguments) {
	for i := 1; i+3 < len(a); i += 2 {
		x0, y0, x1, y1 := a.area(i)
		c.stroke(a.paint(0), x0, y0, x1, y1)
	}
}

func (c *canvas) stroke(p paint, x0, y0, x1, y1 int) {
	steps := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	for i := range steps + 1 {
		c.plot((2*(x0*(steps-i)+x1*i)+steps)/(2*steps), (2*(y0*(steps-i)+y1*i)+steps)/(2*steps), p, c.jitter(0.08))
	}
}

// eachInOval visits the oval within a rectangle, with offsets from its centre from -1 to 1.
func eachInOval(x0, y0, x1, y1 int, visit func(x, y int, dx, dy float32)) {
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			dx, dy := float32(2*x-x0-x1)/float32(x1-x0+1), float32(2*y-y0-y1)/float32(y1-y0+1)
			if dx*dx+dy*dy <= 1 {
				visit(x, y, dx, dy)
			}
		}
	}
}

// disc PAINT X0 Y0 X1 Y1 fills an oval, brightest in the middle.
func disc(c *canvas, a arguments) {
	p := a.paint(0)
	x0, y0, x1, y1 := a.area(1)
	eachInOval(x0, y0, x1, y1, func(x, y int, dx, dy float32) {
		c.plot(x, y, p, stepped(0.1-0.22*(dx*dx+dy*dy)+c.jitter(0.03), 0.06))
	})
}

// halo PAINT blends towards the paint in the middle, as a bulb does behind frosted glass.
func halo(c *canvas, a arguments) {
	heart := a.paint(0)
	eachInOval(0, 0, canvasSize-1, canvasSize-1, func(x, y int, dx, dy float32) {
		share, p := stepped(0.85*(1-root(dx*dx+dy*dy))+0.05, 0.17), &c.paints[index(x, y)]
		for i, v := range p.rgb {
			p.rgb[i] = uint8(float32(v) + (float32(heart.rgb[i])-float32(v))*share)
		}
	})
}

// art X Y ROWS PAINT... stamps rows that are split by slashes. The letters a, b
// and c are the first paint dark, plain and light, d to f the second, and so on.
func art(c *canvas, a arguments) {
	c.stamp(a.whole(0, 0), a.whole(1, 0), strings.Split(a[2], "/"), a[3:])
}

func (c *canvas) stamp(x, y int, rows []string, paints arguments) {
	for dy, row := range rows {
		for dx, letter := range row {
			if n := int(letter - 'a'); letter != '.' {
				c.plot(x+dx, y+dy, paints.paint(n/3), [3]float32{-0.22, 0, 0.2}[n%3])
			}
		}
	}
}

// weave DEPTH adds the twill of cloth.
func weave(c *canvas, a arguments) {
	depth := a.share(0, 0)
	eachTexel(func(x, y int) { c.shade(x, y, depth*[4]float32{1, 0.4, -0.4, -1}[(y+2*(x/2)+x%2)%4]) })
}

// books Y PAINT... fills one shelf, whose floor is at Y.
func books(c *canvas, a arguments) {
	floor := a.whole(0, 0)
	for x := 1; x < canvasSize-1; {
		p, width, height := a.paint(1+(x+c.below(2))%(len(a)-1)), 1+c.below(2), 4+c.below(3)
		for dx := 0; dx < width && x < canvasSize-1; dx, x = dx+1, x+1 {
			for dy := range height {
				c.put(x, floor-dy, p, 0.05-0.2*float32(dx))
			}
			c.shade(x, floor-height+2, 0.35)
		}
	}
}

// kaleidoscope mirrors one eighth of the canvas over the rest, which turns any blotches into an ornament.
func kaleidoscope(c *canvas, _ arguments) {
	eachTexel(func(x, y int) {
		u, v := min(x, canvasSize-1-x), min(y, canvasSize-1-y)
		from := index(min(u, v), max(u, v))
		c.put(x, y, c.paints[from], c.tones[from])
	})
}

// flip turns the canvas upside down.
func flip(c *canvas, _ arguments) {
	slices.Reverse(c.paints[:])
	slices.Reverse(c.tones[:])
}

// shrink ROWS squeezes the canvas into its top rows, to make room for a pot.
func shrink(c *canvas, a arguments) {
	rows, old := a.whole(0, 0), *c
	c.paints = [canvasArea]paint{}
	eachTexel(func(x, y int) {
		if p := old.paints[index(x, y)]; p.solid {
			c.put(8+(x-8)*rows/canvasSize, y*rows/canvasSize, p, old.tones[index(x, y)])
		}
	})
}

// opacity SHARE makes what has been painted so far at most so opaque, on a translucent block.
func opacity(c *canvas, a arguments) {
	for i := range c.paints {
		c.paints[i].transparency = max(c.paints[i].transparency, 1-a.share(0, 100))
	}
}
