package render

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/models"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// Whatever a caller hands over is checked here before any of it reaches the device,
// so that a refusal leaves the renderer as it was.

// checkNumber refuses NaN as well. The error rounds the value away from zero.
func checkNumber(name string, got float64, low, high int64) error {
	switch {
	case got >= float64(low) && got <= float64(high):
		return nil
	case math.Abs(got) < 1<<62:
		return &LimitError{name, int64(math.Copysign(math.Ceil(math.Abs(got)), got)), low, high}
	}
	return fmt.Errorf("render: %s is %v, but must be from %d to %d", name, got, low, high)
}

// anySize bounds a number that has no limit of its own, at what a shader's floats can still square.
const anySize = 1 << 60

func checkVector(name string, v mgl64.Vec3) error {
	return cmp.Or(checkNumber(name, v[0], -anySize, anySize), checkNumber(name, v[1], -anySize, anySize), checkNumber(name, v[2], -anySize, anySize))
}

func (v *View) check(adapter rhi.Adapter) error {
	return cmp.Or(
		checkVector("the eye's fraction", v.Eye.Frac),
		checkNumber("the yaw", v.Yaw, -anySize, anySize),
		checkNumber("the pitch", v.Pitch, -anySize, anySize),
		checkNumber("the field of view in degrees", v.FieldOfViewDegrees, 0, 180),
		checkNumber("the horizon in blocks", v.HorizonBlocks, -anySize, anySize),
		v.Lens.check(),
		v.Weather.check(),
		checkOverlay(v.Overlay, adapter),
		checkModels(v.Models, adapter),
	)
}

func checkOverlay(o *Overlay, adapter rhi.Adapter) error {
	for i := 0; o != nil && i < len(o.Draws); i++ {
		draw := &o.Draws[i]
		if err := cmp.Or(
			checkImage(draw.Image, adapter.Limits.TextureSize),
			checkLimit("an overlay draw's first index", int64(draw.FirstIndex), 0, int64(len(o.Indices))),
			checkLimit("an overlay draw's number of indices", int64(draw.IndexCount), 0, int64(len(o.Indices)-draw.FirstIndex)),
		); err != nil {
			return err
		}
		if indices := o.Indices[draw.FirstIndex:][:draw.IndexCount]; len(indices) > 0 {
			last := int64(len(o.Vertices) - 1)
			if err := cmp.Or(
				checkLimit("an overlay draw's lowest vertex", int64(draw.FirstVertex)+int64(slices.Min(indices)), 0, last),
				checkLimit("an overlay draw's highest vertex", int64(draw.FirstVertex)+int64(slices.Max(indices)), 0, last),
			); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkModels(list *ModelList, adapter rhi.Adapter) error {
	for i := 0; list != nil && i < len(list.Instances); i++ {
		if err := checkImage(list.Instances[i].Material.Texture, adapter.Limits.TextureSize); err != nil {
			return err
		}
	}
	return models.Check(list)
}

// checkImage passes a nil or empty picture.
func checkImage(picture *image.NRGBA, maxSide int) error {
	if picture == nil || picture.Rect.Empty() {
		return nil
	}
	width, height, stride := int64(picture.Rect.Dx()), int64(picture.Rect.Dy()), int64(picture.Stride)
	return cmp.Or(
		checkLimit("an image's width", width, 1, int64(maxSide)),
		checkLimit("an image's height", height, 1, int64(maxSide)),
		checkLimit("an image's stride", stride, 4*width, math.MaxInt32),
		checkLimit("the length of an image's Pix", int64(len(picture.Pix)), (height-1)*stride+4*width, math.MaxInt64),
	)
}

func checkUpload(key world.ChunkKey, mesh *world.Mesh, firstQuad, quadCount int) error {
	if mesh == nil {
		return errors.New("render: the mesh to upload is nil")
	}
	if mesh.Source != nil && len(mesh.Quads) > 0 {
		return errors.New("render: a mesh has either Quads or a Source, not both")
	}
	if len(mesh.Lamps) > world.MaxLamps || slices.ContainsFunc(mesh.Lamps, func(l world.Lamp) bool { return !l.Valid() }) {
		return fmt.Errorf("render: a mesh has at most %d lamps, all valid", world.MaxLamps)
	}
	if !slices.IsSorted(mesh.Ends[:]) {
		return errors.New("render: the mesh's Ends must not fall from one group to the next")
	}
	if quads := int64(len(mesh.Quads)); mesh.Source == nil {
		if err := checkLimit("the end of a mesh's last group", int64(mesh.Ends[world.GroupCount-1]), quads, quads); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkLimit("a chunk's level", int64(key.Level), 0, world.MaxLevel),
		checkLimit("an upload's first quad", int64(firstQuad), 0, int64(mesh.Words())),
		checkLimit("an upload's number of quads", int64(quadCount), 0, int64(mesh.Words()-firstQuad)),
	)
}

func (c *Config) check() error {
	if c.Instance == nil {
		return errors.New("render: Config.Instance is nil; open a backend from rhi/vulkan or rhi/null")
	}
	return cmp.Or(
		checkLimit("the geometry budget in bytes", c.GeometryBudgetBytes, MinGeometryBudgetBytes, MaxGeometryBudgetBytes),
		checkLimit("the bound on a phase in nanoseconds", int64(c.PhaseBound), 0, math.MaxInt64),
	)
}

// known returns a choice, or the fallback if it has no name. Configure cannot refuse one.
func known[T ~uint8](choice T, names []string, fallback T) T {
	if int(choice) < len(names) {
		return choice
	}
	return fallback
}
