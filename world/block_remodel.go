package world

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// StatesOf returns the values of each state that a block's looks tell apart, or nil for an unknown name.
func StatesOf(name string) (states []map[string]string) {
	if kind, known := blockTable.kind(name); known {
		for state := range kind.form.stateCount() {
			states = append(states, kind.form.valuesOf(state))
		}
	}
	return states
}

// RemodelBlock changes how a built-in block is drawn, for the life of the program.
// The model's faces count their Picture among the textures. A state keeps its look
// if it is a cube or the model returns nothing for it. Call it before opening a
// world, as meshes are not made again. An error is a *BlockError, and changes nothing.
func RemodelBlock(name string, model func(state map[string]string) []ModelFace, textures []image.Image) error {
	if err := blockTable.remodel(name, model, textures); err != nil {
		err.Name = name
		return err
	}
	return nil
}

func (t *table) remodel(name string, model func(state map[string]string) []ModelFace, sources []image.Image) *BlockError {
	kind := t.kinds[plainName(name)]
	if kind == nil || model == nil || kind.shared.Tinted != TintNone {
		return refusal("a model, and a built-in block that no climate tints", "it cannot be remodelled")
	}
	shared, textures := kind.shared, map[string]*image.NRGBA{}
	shared.Layer, shared.Pictures = Cutout, nil
	for _, source := range sources {
		if err := shared.addPicture(source, textures); err != nil {
			return err
		}
	}
	changed := map[Block]*BlockInfo{}
	for state, b := range kind.looks {
		info := *t.info(b)
		if faces := model(kind.form.valuesOf(state)); len(faces) > 0 && info.Shape != ShapeCube && info.Shape != ShapeNone {
			info.Pictures = shared.Pictures
			if err := t.setModel(&info, faces); err != nil {
				return err
			}
			changed[b] = &info
		}
	}
	t.registry.mutex.Lock()
	defer t.registry.mutex.Unlock()
	unmet, err := t.roomForTextures(slices.Collect(maps.Values(changed)))
	if err != nil {
		return err
	}
	t.registry.keep(textures, unmet)
	for b, info := range changed {
		t.looks[b].Store(info)
	}
	t.registry.digest = digest{}
	t.revision.Add(1)
	return nil
}

// setModel makes a look of any shape one of boxes, drawn by the faces.
func (t *table) setModel(info *BlockInfo, faces []ModelFace) *BlockError {
	if len(faces) > MaxModelFaces {
		return refusal(fmt.Sprintf("at most %d", MaxModelFaces), "its model%s has %d faces", info.state, len(faces))
	}
	for i, f := range faces {
		if !f.valid() || f.Picture < 0 || f.Picture >= len(info.Pictures) {
			return refusal("a rectangle that spans at most 16 along each axis, lies from -16 to 32, and shows one of the block's textures",
				"face %d of its model%s is %v", i, info.state, f)
		}
	}
	if len(faces) == 0 || info.takeAsCube(faces) || info.takeAsPlant(faces) {
		return nil
	}
	if info.Shape != ShapeBoxes {
		height := uint8(16 * info.Fill.HeightBlocks(0, 0))
		info.Boxes = []BoxID{BoxID(slices.Index(t.boxes, box(0, 0, 0, 16, height, 16)))}
	}
	info.Shape, info.Fill, info.Occludes, info.Layer, info.Model = ShapeBoxes, Full, false, Cutout, slices.Clone(faces)
	return nil
}

func (f ModelFace) valid() bool {
	const slack = 0.01
	for axis, low := range f.Corner {
		span := math.Abs(float64(f.Across[axis])) + math.Abs(float64(f.Down[axis]))
		if !(span <= 16+slack && low >= -16-slack && low <= 32+slack) {
			return false
		}
	}
	for _, uv := range f.UV {
		if !(uv.Len() < 1e3) {
			return false
		}
	}
	return !f.empty() && math.Abs(float64(f.Across.Normalize().Dot(f.Down.Normalize()))) < slack
}

// takeAsCube keeps a cube a cube, with the faces' textures, if they are no more than its sides.
// It then merges, hides its neighbours and shades its corners. Of two faces on a side the first is kept.
func (info *BlockInfo) takeAsCube(faces []ModelFace) bool {
	var textures [SideCount]string
	for _, f := range slices.Backward(faces) {
		side, _ := f.Side()
		whole := BoxFace(mgl32.Vec3{}, mgl32.Vec3{16, 16, 16}, side)
		if f.centre().Sub(whole.centre()).Len() > 0.1 || f.Across.Len()*f.Down.Len() < 255 {
			return false
		}
		// Where the picture's u runs on the face says how far it is turned.
		u := f.Across.Mul(f.UV[1][0] - f.UV[0][0]).Add(f.Down.Mul(f.UV[2][0] - f.UV[0][0]))
		turns := int(math.Round(math.Atan2(float64(u.Dot(whole.Down)), float64(u.Dot(whole.Across))) / (math.Pi / 2)))
		// Half a turn hardly shows, and would take another texture.
		textures[side] = info.Pictures[f.Picture] + strings.Repeat(TurnedSuffix, turns&1)
	}
	if !info.isFullCube() || slices.Contains(textures[:], "") {
		return false
	}
	info.Textures = textures
	return true
}

// takeAsPlant keeps a plant a plant, which sways and is lit as one, if the faces are two diagonal planes.
func (info *BlockInfo) takeAsPlant(faces []ModelFace) bool {
	unlike := func(f ModelFace) bool {
		n := f.Normal()
		return f.Picture != faces[0].Picture || math.Abs(float64(n[0]*n[2])) < 0.49 || f.centre().Sub(blockCentre).Len() > 1.5
	}
	if info.Shape != ShapeCross || len(faces) != 4 || slices.ContainsFunc(faces, unlike) {
		return false
	}
	info.Textures = [SideCount]string(slices.Repeat(info.Pictures[faces[0].Picture:][:1], SideCount))
	return true
}

func (f ModelFace) centre() mgl32.Vec3 { return f.Corner.Add(f.Across.Add(f.Down).Mul(0.5)) }
