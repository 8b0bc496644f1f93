package textures

import (
	"math"
	"slices"
)

// The channels of a texel, all linear, so that texels can be averaged.
const (
	red = iota
	green
	blue
	tintedGrey
	glow
	normalX
	normalY
	cover
	channelCount
)

type texel [channelCount]float32

// picture is a square of texels whose edge is a power of two.
type picture struct {
	size   int
	texels []texel
	loose  bool
	// later holds the rest of an animation's frames, evenly spaced over a loop of so many seconds.
	later       []*picture
	loopSeconds float32
}

func newPicture(size int) *picture { return &picture{size: size, texels: make([]texel, size*size)} }

// enlarged repeats texels, so that pixel art stays crisp.
func (p *picture) enlarged(size int) *picture {
	return p.resampled(size, func(p *picture, x, y int) texel { return p.texels[y*p.size/size*p.size+x*p.size/size] })
}

// turned returns the picture after a quarter turn clockwise.
func (p *picture) turned() *picture {
	return p.resampled(p.size, func(p *picture, x, y int) texel {
		t := p.texels[(p.size-1-x)*p.size+y]
		t[normalX], t[normalY] = -t[normalY], t[normalX]
		return t
	})
}

func (p *picture) resampled(size int, at func(p *picture, x, y int) texel) *picture {
	q := newPicture(size)
	q.loose, q.loopSeconds = p.loose, p.loopSeconds
	for y := range size {
		for x := range size {
			q.texels[y*size+x] = at(p, x, y)
		}
	}
	for _, frame := range p.later {
		q.later = append(q.later, frame.resampled(size, at))
	}
	return q
}

// halved averages each four texels by their cover, so that holes do not darken the rest.
func (p *picture) halved() *picture {
	q := newPicture(p.size / 2)
	q.loose = p.loose
	for y := range q.size {
		for x := range q.size {
			sum, first := &q.texels[y*q.size+x], 2*(y*p.size+x)
			four := [4]*texel{&p.texels[first], &p.texels[first+1], &p.texels[first+p.size], &p.texels[first+p.size+1]}
			a, b, c, d := four[0][cover], four[1][cover], four[2][cover], four[3][cover]
			if total := a + b + c + d; total > 0 {
				scale := 1 / total
				for i := range cover {
					sum[i] = (four[0][i]*a + four[1][i]*b + four[2][i]*c + four[3][i]*d) * scale
				}
				sum[cover] = total / 4
			}
		}
	}
	return q
}

// layer encodes the picture with all its mips. Unless it is blended, each texel is solid or a hole.
func (p *picture) layer(name string, blended bool) Layer {
	if !blended {
		for i := range p.texels {
			p.texels[i][cover] = float32(math.Ceil(float64(p.texels[i][cover])))
		}
	}
	mips := []*picture{p}
	for last := p; last.size > 1; mips = append(mips, last) {
		last = last.halved()
	}
	coverage := mips[len(mips)-1].texels[0][cover]
	sizeBytes := 4 * (4*p.size*p.size - 1) / 3
	l := Layer{Name: name, Colour: make([]byte, sizeBytes), Surface: make([]byte, sizeBytes), loose: p.loose, loopSeconds: p.loopSeconds}
	l.Holed, l.Translucent = coverage < 1, blended && coverage < 1
	for _, frame := range p.later {
		l.later = append(l.later, frame.layer(name, blended))
	}
	end := sizeBytes
	for level, mip := range slices.Backward(mips) {
		start := end - 4*len(mip.texels)
		if coverage < 1 && level+1 < len(mips) {
			mip.fillHolesFrom(mips[level+1])
		}
		mip.encode(l.Colour[start:end], l.Surface[start:end])
		if coverage < 1 && !blended {
			mip.cutHoles(l.Colour[start:end], coverage)
		}
		end = start
	}
	return l
}

// fillHolesFrom gives holes the colour of the next mip, so that filtering draws no dark fringe.
func (p *picture) fillHolesFrom(coarser *picture) {
	for y := range p.size {
		for x := range p.size {
			if t := &p.texels[y*p.size+x]; t[cover] == 0 {
				*t = coarser.texels[y/2*coarser.size+x/2]
				t[cover] = 0
			}
		}
	}
}

func (p *picture) encode(colour, surface []byte) {
	for i := range p.texels {
		t := &p.texels[i]
		*(*[4]byte)(colour[4*i:]) = [4]byte{encodeSRGB(t[red]), encodeSRGB(t[green]), encodeSRGB(t[blue]), unorm(t[cover])}
		*(*[4]byte)(surface[4*i:]) = [4]byte{unorm(t[tintedGrey]), unorm(t[glow]), unorm(t[normalX]/2 + 0.5), unorm(t[normalY]/2 + 0.5)}
	}
}

// cutHoles leaves the best covered texels standing, as many as keep the
// picture's coverage. Plain averaging would thin plants and thicken leaves with distance.
func (p *picture) cutHoles(colour []byte, coverage float32) {
	// Ties are broken in a scattered order, which an odd multiplier gives.
	rank := func(i int) uint32 { return uint32(unorm(p.texels[i][cover]))<<16 | uint32(i*40503&0xffff) }
	holes := len(p.texels) - int(coverage*float32(len(p.texels))+0.5)
	var partial []int
	for i := range p.texels {
		colour[4*i+3] = 255
		if c := p.texels[i][cover]; c == 0 {
			colour[4*i+3] = 0
			holes--
		} else if c < 1 {
			partial = append(partial, i)
		}
	}
	slices.SortFunc(partial, func(a, b int) int { return int(rank(a)) - int(rank(b)) })
	for _, i := range partial[:min(max(holes, 0), len(partial))] {
		colour[4*i+3] = 0
	}
}

// emboss sets the normals from a height at each texel, wrapping at the edges.
func (p *picture) emboss(height []float32, strength float32) {
	mask := p.size - 1
	for y := range p.size {
		row, above, below := height[y*p.size:], height[(y-1)&mask*p.size:], height[(y+1)&mask*p.size:]
		for x := range p.size {
			const steepest = 0.6
			t := &p.texels[y*p.size+x]
			t[normalX] = clamp((row[(x-1)&mask]-row[(x+1)&mask])*strength, -steepest, steepest)
			t[normalY] = clamp((above[x]-below[x])*strength, -steepest, steepest)
		}
	}
}

// clamp avoids the built-in min and max, whose care for NaN is slow on floats.
func clamp(v, low, high float32) float32 {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}

func unorm(v float32) uint8 { return uint8(clamp(v, 0, 1)*255 + 0.5) }

// linearOf decodes an sRGB byte.
var linearOf = func() (table [256]float32) {
	for i := range table {
		v := float64(i) / 255
		if table[i] = float32(v / 12.92); v > 0.04045 {
			table[i] = float32(math.Pow((v+0.055)/1.055, 2.4))
		}
	}
	return table
}()

// srgbSteps is fine enough that every sRGB byte survives decoding and encoding.
const srgbSteps = 1 << 13

var srgbOf = func() (table [srgbSteps + 1]uint8) {
	nearest := 0
	for i := range table {
		for nearest < 255 && float32(i)/srgbSteps > (linearOf[nearest]+linearOf[nearest+1])/2 {
			nearest++
		}
		table[i] = uint8(nearest)
	}
	return table
}()

func encodeSRGB(linear float32) uint8 { return srgbOf[int(clamp(linear, 0, 1)*srgbSteps+0.5)] }
