package pass

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/yonder/yonder/render/internal/terrain"
	"github.com/yonder/yonder/world"
)

// FrameData is the twin of Frame in frame.glsl, which describes the fields.
type FrameData struct {
	View, Previous     terrain.ViewData
	Mirrored           terrain.ViewData
	Moved              mgl32.Vec3
	Seconds            float32
	Sun                mgl32.Vec3
	HorizonBlocks      float32
	Key                mgl32.Vec3
	Night              float32
	Place              mgl32.Vec3
	Switches           Switches
	Cloudier, Hazier   float32
	MirrorsOverview, _ uint32
	Wind, Jitter       mgl32.Vec2
	SunBearing         mgl32.Vec2
	StarAngle          float32
	Age                uint32
	VolumeOrigin       mgl32.Vec3
	EyeTint            uint32
	VolumeSize         mgl32.Vec3
	LampCount          uint32
	OutlineMin         mgl32.Vec3
	Brightness         float32
	OutlineMax         mgl32.Vec3
	Adaptation         float32
	ProbeCentre        mgl32.Vec3
	CloudSteps         uint32
	StoreOrigin        mgl32.Vec3
	PointRange         float32
	StoreChunks        world.Pos
	LampDirectoryMask  uint32
	StoreTurn          world.Pos
	_                  uint32
	Cascades           [CascadeCount]CascadeData
	Heightmap          [HeightmapLevels]HeightmapLevelData
	ModelArea          [4]int32
	ModelShadows       ModelShadowData
	LeastSky           float32
	FogPerBlock        float32
}

// The sizes of FrameData's arrays.
const (
	CascadeCount    = 3
	HeightmapLevels = 8
)

// CascadeData is the twin of Cascade in frame.glsl.
type CascadeData struct {
	ToU, ToV, ToDepth mgl32.Vec4
	TexelBlocks       float32
	_                 [3]uint32
}

// HeightmapLevelData is the twin of HeightmapLevel in frame.glsl.
type HeightmapLevelData struct {
	Centre      mgl32.Vec3
	WidthBlocks float32
}

// ModelShadowData is the twin of ModelShadows in frame.glsl.
type ModelShadowData struct {
	ToU, ToV, ToDepth        mgl32.Vec4
	Size                     mgl32.Vec2
	TexelBlocks, DepthBlocks float32
}
