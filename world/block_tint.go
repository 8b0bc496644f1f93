package world

// TintClass names a family of colours that follow the climate.
type TintClass uint8

// The tint classes.
const (
	TintNone TintClass = iota
	TintGrass
	TintFoliage
	TintWater
	TintConifer
	TintBirch
	// TintClassCount is the number of classes.
	TintClassCount
)

var tintClassNames = [TintClassCount]string{"none", "grass", "foliage", "water", "conifer", "birch"}

// TintOf returns the climate with a warmth and a wetness, each clamped to 0 to 15.
func TintOf(warmth, wetness int) Tint {
	return Tint(min(max(warmth, 0), 15)<<4 | min(max(wetness, 0), 15))
}

// tintGrids holds each class's colour, in sRGB, at cold, mild and hot (rows)
// and at dry, moist and wet (columns).
var tintGrids = [TintClassCount][3][3]uint32{
	TintNone:    {{0xffffff, 0xffffff, 0xffffff}, {0xffffff, 0xffffff, 0xffffff}, {0xffffff, 0xffffff, 0xffffff}},
	TintGrass:   {{0x9ea67e, 0x7fa078, 0x66966e}, {0xa6b45c, 0x7cb04c, 0x589a44}, {0xcdb762, 0x9cb444, 0x52ac38}},
	TintFoliage: {{0x8c9660, 0x66905e, 0x528458}, {0x8ca444, 0x62a23c, 0x468c38}, {0xa8a444, 0x7ca632, 0x3ca02c}},
	TintWater:   {{0x3c5ca8, 0x3860b0, 0x38609c}, {0x3c7cd0, 0x3878c8, 0x3c7c9c}, {0x3cb0d0, 0x38b4dc, 0x44a49c}},
	TintConifer: {{0x5c8068, 0x4c7c60, 0x44785c}, {0x648850, 0x50844c, 0x448048}, {0x7c8c48, 0x5c8c44, 0x488840}},
	TintBirch:   {{0xc8b04c, 0xa4b058, 0x88a85c}, {0xacb850, 0x8cb450, 0x78ac4c}, {0xb8b450, 0x98b448, 0x78b444}},
}

// Colour returns what the tinted texels of the class are multiplied by in a climate.
func (c TintClass) Colour(t Tint) (colour RGB) {
	warmth, wetness := float32(t>>4)/7.5, float32(t&15)/7.5
	for row, hexes := range tintGrids[c] {
		for column, hex := range hexes {
			weight := tent(warmth-float32(row)) * tent(wetness-float32(column))
			if weight == 0 {
				continue
			}
			for i, v := range linearColour(hex) {
				colour[i] += weight * v
			}
		}
	}
	return colour
}

func tent(x float32) float32 { return max(0, 1-max(x, -x)) }
