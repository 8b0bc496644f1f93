package avatar

import (
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"sync"
)

// The built-in skin is a traveller in a coat and scarf, with a pack. Each side is drawn as rows of letters:
// s skin, n its shade, h hair, w and e the eye, m mouth, c coat, d its shade, r scarf, b leather, y brass, t trousers.
// A dot is a hole. The last row of a side repeats to its bottom.
type drawing [sideCount]string

var (
	sleeve = "cccc cccc cccc cccc cccc cccc cccc cccc dddd ssss"
	leg    = "tttt tttt tttt tttt tttt tttt tttt tttt kkkk bbbb"
	arms   = drawing{"cccc", "nnnn", sleeve, sleeve, sleeve, sleeve}
	legs   = drawing{"tttt", "kkkk", leg, leg, leg, leg}
	flank  = "cccc cccc cccc cccc cccc cccc cccc cccc bbbb dddd"

	innerLayer = [jointCount]drawing{
		head: {
			top: "hhhhhhhh", bottom: "nnnnnnnn", back: "hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh nhhhhhhn",
			front: "hhhhhhhh hhhhhhhh hhsshhsh ssssssss swessews sssnnsss sssmmsss nssssssn",
			right: "hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhss hhhnshss hhhnssss hhssssss nnssssss",
			left:  "hhhhhhhh hhhhhhhh hhhhhhhh sshhhhhh sshsnhhh ssssnhhh sssssshh ssssssnn",
		},
		torso: {
			top: "cccccccc", bottom: "tttttttt", right: flank, left: flank,
			front: "cbcddcbc cbcdccbc cbcyccbc cbcdccbc cbcdccbc cccycccc cccdcccc cccdcccc bbbyybbb ddddtddd",
			back:  "cccccccc cccccccc cccccccc cccccccc cccccccc cccccccc cccccccc cccccccc bbbbbbbb dddddddd",
		},
		rightArm: arms, leftArm: arms, rightLeg: legs, leftLeg: legs,
	}
	outerLayer = [jointCount]drawing{
		head: {top: "hhhhhhhh", back: "hhhhhhhh hhhhhhhh hh.hhh.h .", front: "hhhhhhhh hh..hh.h .", right: "hhhhhhhh hhhh.hhh .", left: "hhhhhhhh hhh.hhhh ."},
		torso: {
			top: "rrrrrrrr", right: "rrrr .", left: "rrrr .", front: "rrrrrrrr .rrrrrr. ....rr.. ....rr.. .....r.. .",
			back: "rrrrrrrr .kkkkkk. .kkkkkk. .kkyykk. .bbyybb. .bbbbbb. .bbbbbb. .kbbbbk. .",
		},
	}

	coats       = []uint32{0xc8452f, 0x2f6fc0, 0xe0a526, 0x2f9080, 0x8450b0, 0xe07830, 0x5c8c34, 0xd8608c}
	scarves     = []uint32{0xf0e2b8, 0xf2c230, 0x30609c, 0xf0e2b8, 0x70d0c0, 0x304868, 0xe8683c, 0xf4f0e8}
	complexions = []uint32{0xe8b890, 0x9c6844, 0xc89468, 0x6c4630}
	hairs       = []uint32{0x5c3820, 0x201a18, 0x30221c, 0x181414, 0xb86830, 0x30221c, 0xc8a860, 0x585450}
)

func paintSkin(choice int) *Skin {
	s := &Skin{picture: image.NewNRGBA(image.Rect(0, 0, skinSide, skinSide))}
	complexion := complexions[choice%len(complexions)]
	paints := map[byte]struct {
		rgb   uint32
		shade float64
	}{
		's': {complexion, 1}, 'n': {complexion, 0.86}, 'm': {complexion, 0.66}, 'h': {hairs[choice], 1}, 'w': {0xf4f4f0, 1}, 'e': {0x283848, 1},
		'c': {coats[choice], 1}, 'd': {coats[choice], 0.74}, 'r': {scarves[choice], 1}, 'b': {0x7c5434, 1}, 'k': {0x7c5434, 0.7},
		'y': {0xe0bc58, 1}, 't': {0x4c5058, 1},
	}
	grain := rand.New(rand.NewPCG(1, 1))
	paint := func(area image.Rectangle, side string) {
		rows := strings.Fields(side)
		for y := 0; y < area.Dy() && len(rows) > 0; y++ {
			for x, letter := range []byte(rows[min(y, len(rows)-1)]) {
				if p, painted := paints[letter]; painted {
					shade := p.shade * (1 - 0.07*grain.Float64())
					channel := func(shift int) uint8 { return uint8(float64(p.rgb>>shift&255) * shade) }
					s.picture.SetNRGBA(area.Min.X+x, area.Min.Y+y, color.NRGBA{channel(16), channel(8), channel(0), 255})
				}
			}
		}
	}
	for joint, p := range parts(false) {
		for side := range sideCount {
			paint(p.area(p.inner, side), innerLayer[joint][side])
			paint(p.area(p.outer, side), outerLayer[joint][side])
		}
	}
	return s
}

var builtinSkins = sync.OnceValue(func() (skins []*Skin) {
	for choice := range coats {
		skins = append(skins, paintSkin(choice))
	}
	return skins
})

// BuiltinSkin returns one of eight skins. Any number picks one, so a player's ID will do.
func BuiltinSkin(choice uint64) *Skin { return builtinSkins()[choice%uint64(len(coats))] }
