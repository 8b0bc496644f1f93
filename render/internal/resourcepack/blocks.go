package resourcepack

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/yonder/yonder/world"
)

// facesOf returns the faces of a block in one state.
func (s *Stack) facesOf(b *blockStates, state map[string]string) (faces []face, err error) {
	for _, placed := range b.placements(state) {
		m, err := s.model(placed.Model)
		if err != nil {
			return nil, err
		}
		more, err := m.faces(placed)
		if faces = append(faces, more...); err != nil || len(faces) > world.MaxModelFaces {
			return nil, fmt.Errorf("the model %s: %w", placed.Model, cmp.Or(err, errTooManyFaces))
		}
	}
	return faces, nil
}

// survey returns the first of a block's models, whether the packs give the
// shapes of all of them, and whether any shape is not the game's own.
func (s *Stack) survey(b *blockStates) (first *model, complete, custom bool, err error) {
	complete = true
	for _, r := range b.rules {
		m, err := s.model(r.Model)
		if err != nil {
			return nil, false, false, err
		}
		first, complete, custom = cmp.Or(first, m), complete && m.missing == "", custom || m.custom
	}
	return first, complete, custom, nil
}

// builtinStates returns the rules for one of the game's blocks, or nil. A pack
// may give only a model, and leave the turning of it to the game.
func (s *Stack) builtinStates(block world.Block) *blockStates {
	name := block.Name()
	if from := s.find("blockstates", ".json", name); from.Exists() {
		b, err := readStates(from)
		if err != nil {
			s.Skip(from, err)
		}
		return b
	}
	b := &blockStates{from: s.find("models", ".json", "block/"+name)}
	if !b.from.Exists() {
		return nil
	}
	turns := func(to string) bool { return world.MustBlock(name+"[facing="+to+"]") != block }
	changesShape := slices.ContainsFunc([]string{"half=top", "type=top", "face=wall", "axis=x", "shape=east_west", "hanging=true", "north=true"},
		func(property string) bool { return world.MustBlock(name+"["+property+"]") != block })
	if changesShape || turns("down") {
		return nil
	}
	for quarters, facing := range []string{"north", "east", "south", "west"} {
		b.rules = append(b.rules, rule{condition{tests: map[string]string{"facing": facing}}, placement{Model: "block/" + name, angles: angles{Y: 90 * float32(quarters)}}})
	}
	return b
}

// builtinBlocks returns the default look of each of the game's blocks.
func builtinBlocks() (blocks []world.Block) {
	for row := range world.Block(world.BlockCount()) {
		if first, _ := world.BlockByName(row.Name()); first == row && row.Info().Shape != world.ShapeNone && !strings.HasPrefix(row.Name(), "far_") {
			blocks = append(blocks, row)
		}
	}
	return blocks
}

// Renamed returns, for built-in textures of cubes and plants, the images that the packs' models put in their place.
func (s *Stack) Renamed() map[string]string {
	renamed := map[string]string{}
	for _, block := range builtinBlocks() {
		info := block.Info()
		if info.Shape == world.ShapeBoxes {
			continue
		}
		b := s.builtinStates(block)
		if b == nil {
			continue
		}
		faces, err := s.facesOf(b, nil)
		if err != nil {
			s.Skip(b.from, err)
		}
		for _, f := range faces {
			if side, square := f.Side(); square == (info.Shape == world.ShapeCube) && renamed[info.Textures[side]] == "" {
				renamed[info.Textures[side]] = f.id
			}
		}
	}
	return renamed
}

// HasBlocks reports whether Register may find something to do.
func (s *Stack) HasBlocks() bool {
	return len(s.modBlocks()) > 0 || slices.ContainsFunc(builtinBlocks(), func(b world.Block) bool { return remodellable(b) && s.builtinStates(b) != nil })
}

// Cubes stay cubes, which merge and hide their neighbours, and what follows the climate keeps its shape.
func remodellable(b world.Block) bool {
	return b.Info().Shape != world.ShapeCube && b.Info().Tinted == world.TintNone
}

// Register gives the game's blocks the packs' own shapes, and adds the mods' blocks
// to the block table. builtin returns one of Yonder's textures by its name, or nil.
func (s *Stack) Register(builtin func(name string) image.Image) {
	images := &imageCache{stack: s, builtin: builtin, made: map[texture]*image.NRGBA{}}
	for _, block := range builtinBlocks() {
		if !remodellable(block) {
			continue
		}
		if b := s.builtinStates(block); b != nil {
			if err := s.remodel(block.Name(), b, images); err != nil {
				s.Skip(b.from, err)
			}
		}
	}
	for _, name := range s.modBlocks() {
		if _, known := world.BlockByName(name); known {
			continue
		}
		from := s.find("blockstates", ".json", name)
		if err := s.register(name, from, images); err != nil && from.Exists() {
			s.Skip(from, err)
		}
	}
}

// modeller gathers the faces of a block's states, and their textures.
type modeller struct {
	stack    *Stack
	states   *blockStates
	textures []texture
	// faces are by state, as spelt out.
	faces map[string][]world.ModelFace
}

// add takes in one state, whose faces count their pictures from firstPicture.
func (m *modeller) add(state map[string]string, firstPicture int) error {
	faces, err := m.stack.facesOf(m.states, state)
	key := fmt.Sprint(state)
	for _, f := range faces {
		if !slices.Contains(m.textures, f.texture) {
			m.textures = append(m.textures, f.texture)
		}
		f.Picture = firstPicture + slices.Index(m.textures, f.texture)
		m.faces[key] = append(m.faces[key], f.ModelFace)
	}
	return err
}

func (m *modeller) model(state map[string]string) []world.ModelFace {
	return m.faces[fmt.Sprint(state)]
}

func (s *Stack) remodel(name string, b *blockStates, images *imageCache) error {
	if _, complete, custom, err := s.survey(b); err != nil || !complete || !custom {
		return err
	}
	m := &modeller{stack: s, states: b, faces: map[string][]world.ModelFace{}}
	for _, state := range world.StatesOf(name) {
		if err := m.add(state, 0); err != nil {
			return err
		}
	}
	pictures, err := images.all(m.textures)
	if err != nil {
		return err
	}
	return world.RemodelBlock(name, m.model, pictures)
}

// namedPictures is how many of a BlockDef's textures come before More.
const namedPictures = 4

func (s *Stack) register(name string, from File, images *imageCache) error {
	if !from.Exists() {
		return nil
	}
	b, err := readStates(from)
	if err != nil {
		return err
	}
	first, complete, _, err := s.survey(b)
	if err != nil {
		return err
	}
	properties, m := b.properties(), &modeller{stack: s, states: b, faces: map[string][]world.ModelFace{}}
	states, err := combinations(properties)
	for i := 0; complete && err == nil && i < len(states); i++ {
		err = m.add(states[i], namedPictures)
	}
	if err != nil {
		return err
	}
	if len(m.textures) == 0 {
		return registerAlike(name, first, images)
	}
	def := world.BlockDef{Name: name, Model: m.model}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		def.States += key + "=" + strings.Join(properties[key], "|") + " "
	}
	if def.More, err = images.all(m.textures); err != nil {
		return err
	}
	usual, _ := s.facesOf(b, states[0]) // It has just been read.
	def.Side, def.Like = def.More[0], likeFor(name, usual, images.made[m.textures[0]])
	for _, f := range slices.Backward(usual) {
		if side, _ := f.Side(); side == world.Up {
			def.Top = images.made[f.texture]
		} else if side == world.South {
			def.Side = images.made[f.texture]
		}
	}
	_, err = world.RegisterBlock(def)
	return err
}

// combinations returns every state, the default first.
func combinations(properties map[string][]string) ([]map[string]string, error) {
	states := []map[string]string{{}}
	for key, values := range properties {
		if len(states)*len(values) > world.MaxStates {
			return nil, fmt.Errorf("it has more than %d states", world.MaxStates)
		}
		var more []map[string]string
		for _, value := range values {
			for _, state := range states {
				state = maps.Clone(state)
				state[key], more = value, append(more, state)
			}
		}
		states = more
	}
	return states, nil
}

// registerAlike is for a block whose shape is one of the game's, which the built-in block of its kind supplies.
func registerAlike(name string, m *model, images *imageCache) error {
	like := guess(name)
	if byParent := guess("parent:" + path.Base(m.missing)); byParent != world.Air && (like == world.Air || like.Info().Shape == world.ShapeCube && like.Info().Fill == world.Full) {
		like = byParent
	}
	side := m.texture("side", "all", "texture", "wall", "pane", "wool", "rail", "plant", "bottom", "particle")
	if like == world.Air || side == "" {
		return fmt.Errorf("its shape is not in any pack, nor that of a built-in block (%s)", cmp.Or(m.missing, "it has no elements"))
	}
	top := cmp.Or(m.texture("top", "edge"), side)
	pictures, err := images.all([]texture{{id: side}, {id: top}, {id: cmp.Or(m.texture("bottom"), top)}})
	if err == nil {
		_, err = world.RegisterBlock(world.BlockDef{Name: name, Like: untinted(like), Side: pictures[0], Top: pictures[1], Bottom: pictures[2]})
	}
	return err
}

// guess returns the built-in block that a name suggests, or air.
func guess(name string) world.Block {
	cell, found := world.GuessCell(name)
	if !found || cell.Info().Shape == world.ShapeNone || cell.Info().Layer == world.Water {
		return world.Air
	}
	return cell.Block()
}

// untinted names a block of the same kind that takes its textures as they are, since the loader has tinted them.
func untinted(like world.Block) string {
	switch info := like.Info(); {
	case info.Tinted == world.TintNone:
		return like.Name()
	case info.Occludes:
		return "dirt"
	case info.Shape == world.ShapeCube:
		return "azalea_leaves"
	}
	return "dead_bush"
}

// likeFor returns the built-in block that a modelled one behaves as: by its name where that fits its shape, and else by its size.
func likeFor(name string, faces []face, picture *image.NRGBA) string {
	like := guess(name)
	if len(faces) == 0 {
		return "poppy"
	}
	low, high := bounds(faces)
	size, cube := high.Sub(low), like.Info().Shape == world.ShapeCube && like.Info().Fill == world.Full
	upright := !slices.ContainsFunc(faces, func(f face) bool { return f.Normal()[1] > 0.9 })
	holes, blended := transparency(picture)
	switch {
	case size[0] >= 16 && size[2] >= 16 && size[1] >= 16 && !upright:
		switch {
		case like != world.Air && (!cube || !holes || !like.Info().Occludes):
			return untinted(like)
		case blended:
			return "glass"
		case holes:
			return "spawner"
		}
		return "stone"
	case like != world.Air && !cube:
		return untinted(like)
	case upright:
		return "poppy"
	case high[1] <= 3:
		return "white_carpet"
	case high[1] <= 10:
		return "cake"
	}
	return "anvil"
}
