package resourcepack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/world"
)

// maxParents bounds a model's ancestry, and the texture variables that one may pass through.
const maxParents = 16

// modelFile is a file of models/.
type modelFile struct {
	Parent   string               `json:"parent"`
	Textures map[string]reference `json:"textures"`
	Elements []element            `json:"elements"`

	from File // Zero for a stand-in for one of the game's.
	err  error
}

// reference names a texture, or with a # a variable.
type reference string

// UnmarshalJSON reads the newer form too, which is an object.
func (r *reference) UnmarshalJSON(data []byte) error {
	var object struct {
		Sprite reference `json:"sprite"`
	}
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(r))
	}
	err := json.Unmarshal(data, &object)
	*r = object.Sprite
	return err
}

type element struct {
	From     mgl32.Vec3             `json:"from"`
	To       mgl32.Vec3             `json:"to"`
	Rotation rotation               `json:"rotation"`
	Faces    map[string]elementFace `json:"faces"`
}

type rotation struct {
	Origin  mgl32.Vec3 `json:"origin"`
	Axis    string     `json:"axis"`
	Angle   float32    `json:"angle"`
	Rescale bool       `json:"rescale"`
	angles
}

// angles are in degrees, and apply in this order.
type angles struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
	Z float32 `json:"z"`
}

func (a angles) matrix() mgl32.Mat3 {
	return mgl32.Rotate3DZ(mgl32.DegToRad(a.Z)).Mul3(mgl32.Rotate3DY(mgl32.DegToRad(a.Y))).Mul3(mgl32.Rotate3DX(mgl32.DegToRad(a.X)))
}

func (r rotation) matrix() mgl32.Mat3 {
	axis := strings.Index("xyz", strings.ToLower(r.Axis))
	if len(r.Axis) != 1 || axis < 0 {
		return r.angles.matrix()
	}
	var turn mgl32.Vec3
	turn[axis] = r.Angle
	scale := mgl32.Vec3{1, 1, 1}
	if r.Rescale {
		sin, cos := math.Sincos(float64(mgl32.DegToRad(r.Angle)))
		scale = scale.Mul(float32(1 / max(math.Abs(sin), math.Abs(cos))))
		scale[axis] = 1
	}
	return mgl32.Diag3(scale).Mul3(angles{turn[0], turn[1], turn[2]}.matrix())
}

type elementFace struct {
	UV        *[4]float32 `json:"uv"`
	Texture   reference   `json:"texture"`
	Rotation  int         `json:"rotation"`
	TintIndex *int        `json:"tintindex"`
}

var sideNames = [world.SideCount]string{"east", "west", "up", "down", "south", "north"}

// texture is an image that a face shows.
type texture struct {
	id     string
	tinted bool
}

type face struct {
	world.ModelFace
	texture
}

// model is a model with all that it inherits.
type model struct {
	textures map[string]reference
	elements []element
	// missing names the ancestor that should have given the elements, if no pack has it.
	missing string
	// custom is set if the elements come from a pack, and not from the game.
	custom bool
}

// modelFile returns nil for a model that nothing supplies.
func (s *Stack) modelFile(id string) *modelFile {
	namespace, name := split(id)
	id = namespace + ":" + name
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file, known := s.models[id]
	if known {
		return file
	}
	// Before 1.13 a block state named its model without the folder.
	if from := s.find("models", ".json", id, namespace+":block/"+name); from.Exists() {
		decoded, err := decodeJSON[modelFile](from)
		file = &decoded
		file.from, file.err = from, err
	} else if namespace == Vanilla {
		file = gameModel(strings.TrimPrefix(name, "block/"))
	}
	s.models[id] = file
	return file
}

func (s *Stack) model(id string) (*model, error) {
	m := &model{textures: map[string]reference{}}
	for range maxParents {
		file := s.modelFile(id)
		if file == nil {
			if m.elements == nil {
				m.missing = id
			}
			return m, nil
		}
		if file.err != nil {
			return nil, fmt.Errorf("%s: %w", file.from.name, file.err)
		}
		inherited := maps.Clone(file.Textures)
		if inherited != nil {
			maps.Copy(inherited, m.textures)
			m.textures = inherited
		}
		if m.elements == nil {
			m.elements, m.custom = file.Elements, file.from.Exists() && !file.from.pack.game
		}
		if id = file.Parent; id == "" {
			return m, nil
		}
	}
	return nil, fmt.Errorf("the model %s has more than %d parents, or is its own", id, maxParents)
}

// texture returns the image behind the first of some variables that has one, or "".
func (m *model) texture(variables ...string) string {
	for _, variable := range variables {
		r := m.textures[strings.TrimPrefix(variable, "#")]
		for range maxParents {
			if name, isVariable := strings.CutPrefix(string(r), "#"); isVariable {
				r = m.textures[name]
			} else if r != "" {
				namespace, name := split(string(r))
				return namespace + ":" + name
			}
		}
	}
	return ""
}

var errTooManyFaces = fmt.Errorf("it has more than %d faces", world.MaxModelFaces)

// faces returns the model as a block state places it. A face with no texture is left out.
func (m *model) faces(placed placement) (faces []face, err error) {
	turn := angles{-placed.X, -placed.Y, -placed.Z}.matrix()
	for _, e := range m.elements {
		if !(e.From.Len()+e.To.Len()+e.Rotation.Origin.Len() < 1e3) {
			return nil, errors.New("an element lies far outside its block")
		}
		for side, name := range sideNames {
			given, drawn := e.Faces[name]
			f := face{world.BoxFace(e.From, e.To, world.Face(side)), texture{m.texture(string(given.Texture)), given.TintIndex != nil && *given.TintIndex >= 0}}
			if !drawn || f.id == "" || min(f.Across.Len(), f.Down.Len()) < 0.05 {
				continue
			}
			given.mapTexture(&f.ModelFace)
			f.ModelFace = f.Moved(e.Rotation.Origin, e.Rotation.matrix()).Moved(mgl32.Vec3{8, 8, 8}, turn)
			if placed.UVLock && placed.angles != (angles{}) {
				lockTexture(&f.ModelFace)
			}
			if faces = appendInPieces(faces, f); len(faces) > world.MaxModelFaces {
				return nil, errTooManyFaces
			}
		}
	}
	return faces, nil
}

func (e elementFace) mapTexture(f *world.ModelFace) {
	uv := *cmp.Or(e.UV, &[4]float32{f.UV[0][0], f.UV[0][1], f.UV[1][0], f.UV[2][1]})
	clockwise := [4]mgl32.Vec2{{uv[0], uv[1]}, {uv[2], uv[1]}, {uv[2], uv[3]}, {uv[0], uv[3]}}
	for i, corner := range [3]int{0, 1, 3} {
		f.UV[i] = clockwise[(corner-e.Rotation/90)&3]
	}
}

// lockTexture lays a face's texture as it would lie on a block that is not turned.
func lockTexture(f *world.ModelFace) {
	if side, square := f.Side(); square {
		low, high := bounds([]face{{ModelFace: *f}})
		*f = world.BoxFace(low, high, side)
	}
}

func bounds(faces []face) (low, high mgl32.Vec3) {
	low, high = faces[0].Corner, faces[0].Corner
	for _, f := range faces {
		for _, p := range [...]mgl32.Vec3{f.Corner, f.Corner.Add(f.Across), f.Corner.Add(f.Down), f.Corner.Add(f.Across).Add(f.Down)} {
			for axis := range p {
				low[axis], high[axis] = min(low[axis], p[axis]), max(high[axis], p[axis])
			}
		}
	}
	return low, high
}

// appendInPieces halves a face until no piece spans more than a block.
func appendInPieces(faces []face, f face) []face {
	low, high := bounds([]face{f})
	if span := high.Sub(low); max(span[0], span[1], span[2]) <= 16.005 || len(faces) > world.MaxModelFaces {
		return append(faces, f)
	}
	edge, end := &f.Across, 1
	if f.Down.Len() > f.Across.Len() {
		edge, end = &f.Down, 2
	}
	step := f.UV[end].Sub(f.UV[0]).Mul(0.5)
	*edge, f.UV[end] = edge.Mul(0.5), f.UV[0].Add(step)
	second := f
	second.Corner = f.Corner.Add(*edge)
	for i := range second.UV {
		second.UV[i] = f.UV[i].Add(step)
	}
	return appendInPieces(appendInPieces(faces, f), second)
}
