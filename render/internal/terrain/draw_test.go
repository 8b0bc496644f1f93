package terrain

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/render/internal/textures"
	"github.com/yonder/yonder/world"
)

const sceneBudgetBytes = 16 << 20

var valley = world.PointAt(mgl64.Vec3{0.3, 12.4, 0.6})

func TestEveryPixelShowsWhatARayThroughTheBlocksHits(t *testing.T) {
	const width, height = 96, 54
	above := world.PointAt(mgl64.Vec3{-20.2371, 90.5113, 31.1297})
	slanted := lookingFrom(above, 0.7, -0.9, width, height)
	slanted.HalfHeight, slanted.DepthBlocks = 20, 400
	cameras := map[string]Camera{
		"valley":        lookingFrom(valley, 0.4, 0.1, width, height),
		"beside a wall": lookingFrom(world.PointAt(mgl64.Vec3{28.3, 52.3, 0.4}), 2, -0.3, width, height),
		"straight down": lookingFrom(above, 0, -math.Pi/2, width, height),
		"straight up":   lookingFrom(world.PointAt(mgl64.Vec3{3.3, -40.1, 5.7}), 0, math.Pi/2, width, height),
		"orthographic":  slanted,
	}
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	addHills(t, terrain, hillMeshes(), world.ChunkKey{})
	for name, camera := range cameras {
		for _, hardware := range []bool{false, true} {
			terrain.SetLanes(Lanes{Hardware: hardware})
			// A ray that grazes an edge may fall to either side, but never through.
			if wrong, holes := compareWithRays(camera, shoot(t, terrain, camera)); wrong > 3 || holes > 0 {
				t.Errorf("%s, hardware %v: %d pixels are wrong and %d are holes", name, hardware, wrong, holes)
			}
		}
	}
}

func compareWithRays(c Camera, got []pixel) (wrong, holes int) {
	size := 2 * c.HalfHeight / float64(c.Height)
	for i, p := range got {
		offset := c.Right.Mul((float64(i%c.Width-c.Width/2) + 0.5) * size).Sub(c.Up.Mul((float64(i/c.Width-c.Height/2) + 0.5) * size))
		from, along, distance := c.Eye.Vec(), c.Forward.Add(offset), NearBlocks/float64(p.depth)
		if c.DepthBlocks != 0 {
			from, along, distance = from.Add(offset), c.Forward, (1-float64(p.depth))*c.DepthBlocks
		}
		block, want := march(from, along)
		if block != world.Air && distance > want*1.001 {
			holes++
		} else if block != p.block() || block != world.Air && distance < want*0.999 {
			wrong++
		}
	}
	return wrong, holes
}

func TestSoakCullingChangesNoPixelThroughSnapTurns(t *testing.T) {
	frames := 12
	if os.Getenv("YONDER_SOAK") == "1" {
		frames = 1000
	}
	scope, meshes := gputest.Vulkan(t), hillMeshes()
	for _, hardware := range []bool{false, true} {
		var lanes [3]*Terrain
		for culling := range lanes {
			lanes[culling] = newTerrain(scope, sceneBudgetBytes, Lanes{Culling(culling), hardware})
			// Filling most of the first page spreads the hills over two.
			gputest.Must(t, lanes[culling].Upload(world.ChunkKey{Level: 9}, meshOfSize(1<<17-20_000), 0, 0))
			addHills(t, lanes[culling], meshes, world.ChunkKey{})
		}
		random := rand.New(rand.NewPCG(7, 8))
		for frame := range frames {
			eye := valley.Add(mgl64.Vec3{random.Float64() * 4, float64(frame%6/4) * 45, random.Float64() * 4})
			camera := lookingFrom(eye, float64(frame/2)*(math.Pi+0.1), -0.2*random.Float64(), 160, 90)
			want := shoot(t, lanes[CullNothing], camera)
			for _, culling := range []Culling{CullOnGPU, CullOnCPU} {
				if !slices.Equal(shoot(t, lanes[culling], camera), want) {
					t.Fatalf("frame %d, hardware %v: lane %d differs from no culling", frame, hardware, culling)
				}
			}
		}
	}
}

func TestLanesCountAlikeAndHillsHideHalfOfAValleysQuads(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	meshes := hillMeshes()
	for _, x := range []int32{0, 6, 12} {
		addHills(t, terrain, meshes, world.ChunkKey{X: x})
	}
	terrain.Hide(world.ChunkKey{X: -3})
	camera := lookingFrom(valley, math.Pi/2, 0, 320, 180)
	shoot(t, terrain, camera)
	shoot(t, terrain, camera)
	onGPU := terrain.Counts()[0]
	terrain.SetLanes(Lanes{Culling: CullOnCPU})
	shoot(t, terrain, camera)
	onCPU := terrain.Counts()[0]

	for _, c := range []Counts{onGPU, onCPU} {
		if int(c.Resident) != 3*len(meshes) || c.Covered != 1 || c.Resident != c.Visible+c.Rejected+c.Covered {
			t.Errorf("%+v does not add up to %d chunks with one covered", c, 3*len(meshes))
		}
	}
	if onGPU.Quads+onGPU.OccludedQuads != onCPU.Quads || onGPU.OccludedQuads < onGPU.Quads {
		t.Errorf("the GPU counts %+v and the CPU %+v", onGPU, onCPU)
	}
}

func TestTheEdgeOfTheWorldLooksLikeTheOrigin(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	meshes := hillMeshes()
	var want []pixel
	const far = world.MaxXZ/world.ChunkSize - 8
	for _, moved := range []world.ChunkKey{{}, {X: far, Z: -far}, {X: -far, Z: far}} {
		addHills(t, terrain, meshes, moved)
		eye := world.Point{Block: valley.Block.Add(moved.Origin()), Frac: valley.Frac}
		got := shoot(t, terrain, lookingFrom(eye, 1, 0.2, 160, 90))
		if want == nil {
			want = got
		} else if !slices.Equal(got, want) {
			t.Errorf("the picture at %v differs from that at the origin", moved.Origin())
		}
		for key := range terrain.chunks {
			terrain.Release(key)
		}
	}
}

func TestAMeshInPartsAppearsWholeAndOnlyWhenPublished(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	key, camera := world.ChunkKey{}, lookingFrom(world.PointAt(mgl64.Vec3{16, 70, 16}), 0, -math.Pi/2, 64, 64)
	meshes := hillMeshes()
	before, after := meshes[key], meshes[world.ChunkKey{X: 1}]
	gputest.Must(t, terrain.put(key, after))
	wantAfter := shoot(t, terrain, camera)
	gputest.Must(t, terrain.put(key, before))
	wantBefore := shoot(t, terrain, camera)
	if slices.Equal(wantBefore, wantAfter) {
		t.Fatal("the two meshes look alike")
	}
	for first := 0; first < len(after.Quads); first += 500 {
		gputest.Must(t, terrain.Upload(key, after, first, min(500, len(after.Quads)-first)))
		if !slices.Equal(shoot(t, terrain, camera), wantBefore) {
			t.Fatalf("the part from quad %d showed before Publish", first)
		}
	}
	terrain.Publish(key)
	if !slices.Equal(shoot(t, terrain, camera), wantAfter) {
		t.Error("the parts do not make the whole")
	}
}

func TestStragglersMoveDownUnseenAndTheirPageGoesBack(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	crowd := world.ChunkKey{Level: 9}
	gputest.Must(t, terrain.Upload(crowd, meshOfSize(terrain.pool.pageQuads), 0, 0))
	for key, m := range hillMeshes() {
		if key.X >= 0 {
			gputest.Must(t, terrain.put(key, m))
		}
	}
	camera := lookingFrom(valley, 1, 0.2, 64, 36)
	want, before := shoot(t, terrain, camera), terrain.Memory()
	terrain.Release(crowd)
	for frame := range 8 {
		if !slices.Equal(shoot(t, terrain, camera), want) {
			t.Fatalf("frame %d changed while meshes were moving", frame)
		}
	}
	for range idlePageFrames + 8 {
		terrain.Sync(terrain.scope.Frame())
		gputest.Must(t, terrain.scope.Frame().Submit())
	}
	if after := terrain.Memory(); after.Held != before.Held/2 || after.ByLevel != before.ByLevel || !slices.Equal(shoot(t, terrain, camera), want) {
		t.Errorf("went from %+v to %+v, and should draw the same from one page of the two", before, after)
	}
}

func TestEveryFillIsDrawnAtItsHeight(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	const level, eyeY, depth = 7, 200, 256
	key, m := world.ChunkKey{Level: level}, meshOfSize(0)
	m.Quads = nil
	for fill := range world.Fill(16) {
		m.Quads = append(m.Quads, world.NewQuad(int(fill), 0, 0, 1, 1, world.Up, stone.Cell().WithFill(fill), 0))
	}
	for g := world.FaceGroup(world.Opaque, world.Up); g < world.GroupCount; g++ {
		m.Ends[g] = 16
	}
	gputest.Must(t, terrain.put(key, m))
	camera := lookingFrom(world.PointAt(mgl64.Vec3{8 << level, eyeY, 64}), 0, -math.Pi/2, 16, 1)
	camera.HalfHeight, camera.DepthBlocks = 64, depth
	for fill, p := range shoot(t, terrain, camera) {
		if got, want := eyeY-(1-float64(p.depth))*depth, world.Fill(fill).HeightBlocks(level, 0); math.Abs(got-want) > 0.01 {
			t.Errorf("fill %d is drawn at %v, want %v", fill, got, want)
		}
	}
}

func TestCutOutsHaveTheHolesOfTheirTextures(t *testing.T) {
	terrain := newTerrain(gputest.Vulkan(t), sceneBudgetBytes, Lanes{})
	set, leaves := textures.Builtin(), world.MustBlock("oak_leaves")
	for face, yaw := range map[world.Face]float64{world.South: 0, world.West: math.Pi / 2, world.North: math.Pi, world.East: -math.Pi / 2} {
		m := meshOfSize(0)
		m.Quads = []world.Quad{world.NewQuad(0, 0, 0, 1, 1, face, leaves.Cell(), 0)}
		for g := world.FaceGroup(world.Cutout, face); g < world.GroupCount; g++ {
			m.Ends[g] = 1
		}
		gputest.Must(t, terrain.put(world.ChunkKey{}, m))
		camera := lookingFrom(world.Point{}, yaw, 0, set.Size, set.Size)
		camera.Eye = world.PointAt(mgl64.Vec3{0.5, 0.5, 0.5}.Sub(camera.Forward.Mul(2)))
		camera.HalfHeight, camera.DepthBlocks = 0.5, 8
		texels := set.Layers[set.Materials[leaves].Layers[face]].Colour
		for i, p := range shoot(t, terrain, camera) {
			if drawn, want := p.depth > 0, texels[4*i+3] > 0; drawn != want {
				t.Fatalf("face %d, texel %d: drawn is %v, want %v", face, i, drawn, want)
			}
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, lanes := range []Lanes{{}, {CullOnCPU, true}} {
		t.Run(fmt.Sprint(lanes), func(t *testing.T) {
			terrain := newTerrain(gputest.Null(t, 0), sceneBudgetBytes, lanes)
			addHills(t, terrain, hillMeshes(), world.ChunkKey{})
			f, camera := terrain.scope.Frame(), lookingFrom(valley, 0, 0, 64, 64)
			visibility := terrain.scope.Buffer("visibility", VisibilityBytes(64, 64, true))
			frame := func() {
				terrain.Sync(f)
				terrain.DrawMain(f, &camera, visibility)
				terrain.Counts()
				gputest.Must(t, f.Submit())
			}
			for range 16 {
				frame()
			}
			if allocations := testing.AllocsPerRun(20, frame); allocations != 0 {
				t.Errorf("%v allocations a frame", allocations)
			}
		})
	}
}
