package textures

import "hash/fnv"

const (
	canvasSize = 16
	canvasArea = canvasSize * canvasSize
)

// paint is a colour in sRGB. The zero paint cuts a hole.
type paint struct {
	rgb                    [3]uint8
	solid, tinted, glowing bool
	transparency           float32
}

// canvas is a built-in texture while it is painted. Each texel is a paint and a
// tone, which lightens or darkens it and is its height as well. Coordinates
// wrap, so whatever is painted tiles.
type canvas struct {
	paints [canvasArea]paint
	tones  [canvasArea]float32
	loose  bool
	random uint64
}

func (c *canvas) seed(name string) {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	c.random = hash.Sum64()
}

// unit returns the next random number in [0, 1). It is SplitMix64, so that
// the pictures are the same with every release of Go.
func (c *canvas) unit() float32 {
	c.random += 0x9e3779b97f4a7c15
	z := (c.random ^ c.random>>30) * 0xbf58476d1ce4e5b9
	return float32((z^z>>27)*0x94d049bb133111eb>>40) / (1 << 24)
}

// jitter returns a random number within reach of zero.
func (c *canvas) jitter(reach float32) float32 { return (2*c.unit() - 1) * reach }

func (c *canvas) below(n int) int { return int(c.unit() * float32(n)) }

func index(x, y int) int { return y&(canvasSize-1)*canvasSize + x&(canvasSize-1) }

func (c *canvas) put(x, y int, p paint, tone float32) {
	c.paints[index(x, y)], c.tones[index(x, y)] = p, tone
}

// plot is put for a plant, which must not wrap.
func (c *canvas) plot(x, y int, p paint, tone float32) {
	if uint(x) < canvasSize && uint(y) < canvasSize {
		c.put(x, y, p, tone)
	}
}

func (c *canvas) shade(x, y int, by float32) { c.tones[index(x, y)] += by }

func eachTexel(visit func(x, y int)) {
	for i := range canvasArea {
		visit(i%canvasSize, i/canvasSize)
	}
}

// noise returns smooth, tiling noise from -1 to 1, with so many cells across and down.
func (c *canvas) noise(across, down int) (field [canvasArea]float32) {
	var rows [canvasSize][canvasSize]float32
	for row := range down {
		var knots [canvasSize]float32
		for i := range across {
			knots[i] = c.jitter(1)
		}
		shift := c.below(canvasSize) // Knots in columns would show as a grid.
		for x := range canvasSize {
			cell, part := x*across/canvasSize, float32(x*across%canvasSize)/canvasSize
			rows[row][(x+shift)%canvasSize] = knots[cell] + (knots[(cell+1)%across]-knots[cell])*part
		}
	}
	for y := range canvasSize {
		cell, part := y*down/canvasSize, float32(y*down%canvasSize)/canvasSize
		from, to := &rows[cell], &rows[(cell+1)%down]
		for x := range canvasSize {
			field[y*canvasSize+x] = from[x] + (to[x]-from[x])*part
		}
	}
	return field
}

// scatter visits about count places that are spread evenly but not in rows, so
// that no clump or gap repeats from block to block.
func (c *canvas) scatter(count int, visit func(x, y int)) {
	const stepX, stepY = 0.7548777, 0.5698403 // The R2 sequence.
	u, v := c.unit(), c.unit()
	for i := range count {
		x, y := (u+float32(i)*stepX)*canvasSize, (v+float32(i)*stepY)*canvasSize
		visit(int(x+2*c.unit())%canvasSize, int(y+2*c.unit())%canvasSize)
	}
}

// stepped rounds a tone to a few levels, as a pixel artist's palette would.
func stepped(tone, step float32) float32 { return float32(int(tone/step+64.5)-64) * step }

// Light tones lean warm and dark ones cool, which looks richer than plain grey shading.
var toneResponse = [3]float32{1.06, 1, 0.88}

func (c *canvas) picture() *picture {
	p := newPicture(canvasSize)
	p.loose = c.loose
	for i, paint := range &c.paints {
		if !paint.solid {
			continue
		}
		t := &p.texels[i]
		for channel, v := range paint.rgb {
			t[channel] = linearOf[unorm(float32(v)*(1.0/255)*(1+c.tones[i]*toneResponse[channel]))]
		}
		if paint.tinted {
			*t = texel{tintedGrey: t[green]}
		}
		if paint.glowing {
			t[glow] = 1
		}
		t[cover] = 1 - paint.transparency
	}
	p.emboss(c.tones[:], 1.1)
	return p
}
