package imgui

// Colour is sRGB with straight alpha, with red in the low byte.
type Colour uint32

// RGB returns the opaque colour that is written 0xRRGGBB.
func RGB(hex uint32) Colour { return Colour(0xff<<24 | hex&0xff<<16 | hex&0xff00 | hex>>16) }

// Faded returns c with its opacity multiplied by a share from 0 to 1.
func (c Colour) Faded(share float64) Colour {
	return c&0xffffff | Colour(float64(c>>24)*min(max(share, 0), 1))<<24
}

// Box is a rectangle, in points from the top left of the screen.
type Box struct{ X, Y, W, H float64 }

// Inset returns b with x taken from its left and right, and y from its top and bottom.
func (b Box) Inset(x, y float64) Box { return Box{b.X + x, b.Y + y, b.W - 2*x, b.H - 2*y} }

// Moved returns b moved by x and y.
func (b Box) Moved(x, y float64) Box { return Box{b.X + x, b.Y + y, b.W, b.H} }

// Middle returns a box of the given size with the same centre as b.
func (b Box) Middle(w, h float64) Box { return b.Inset((b.W-w)/2, (b.H-h)/2) }

// CutTop takes a strip from the top of b, and returns it.
func (b *Box) CutTop(h float64) Box {
	b.Y, b.H = b.Y+h, b.H-h
	return Box{b.X, b.Y - h, b.W, h}
}

// CutBottom takes a strip from the bottom of b, and returns it.
func (b *Box) CutBottom(h float64) Box {
	b.H -= h
	return Box{b.X, b.Y + b.H, b.W, h}
}

// CutLeft takes a strip from the left of b, and returns it.
func (b *Box) CutLeft(w float64) Box {
	b.X, b.W = b.X+w, b.W-w
	return Box{b.X - w, b.Y, w, b.H}
}

// CutRight takes a strip from the right of b, and returns it.
func (b *Box) CutRight(w float64) Box {
	b.W -= w
	return Box{b.X + b.W, b.Y, w, b.H}
}
