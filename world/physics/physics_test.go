package physics

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/world"
)

var (
	stone = world.MustBlock("stone").Cell()
	slab  = stone.WithFill(4)
	water = world.MustBlock("water").Cell()
	east  = mgl64.Vec3{1, 0, 0}
)

const frame = time.Second / 60

type scene func(x, y, z int) world.Cell

func (s scene) chunk(key world.ChunkKey) *world.Chunk {
	b, origin := new(world.Builder), key.Origin()
	for i := range 32 * 32 * 32 {
		x, y, z := i>>10, i&31, i>>5&31
		b.Set(x, y, z, s(int(origin.X)+x, int(origin.Y)+y, int(origin.Z)+z))
	}
	return b.Build()
}

// load returns the scene's eight chunks round the origin, moved east and north by whole chunks.
func (s scene) load(shift int32) *world.Nearby {
	nearby := new(world.Nearby)
	for i := range int32(8) {
		key := world.ChunkKey{X: i&1 - 1, Y: i>>1&1 - 1, Z: i>>2 - 1}
		nearby.Put(world.ChunkKey{X: key.X + shift, Y: key.Y, Z: key.Z - shift}, s.chunk(key))
	}
	return nearby
}

// floorWith is stone below y = 0, except that from x = 3 on it is what beyond says.
func floorWith(beyond func(y int) world.Cell) scene {
	return func(x, y, _ int) world.Cell {
		if x >= 3 {
			return beyond(y)
		}
		return where(y < 0, stone)
	}
}

func where(condition bool, cell world.Cell) world.Cell {
	if condition {
		return cell
	}
	return 0
}

func standing(x, y, z float64) *Player {
	return NewPlayer(world.PointAt(mgl64.Vec3{x, y + EyeHeight, z}))
}

func (p *Player) hold(nearby *world.Nearby, in Input, seconds float64) {
	for range int(seconds * 60) {
		p.Advance(nearby, in, frame)
	}
}

func TestMovesEndWhereTheyShould(t *testing.T) {
	ground := func(top int) scene { return floorWith(func(y int) world.Cell { return where(y < top, stone) }) }
	slabs := floorWith(func(y int) world.Cell { return where(y < 0, stone) | where(y == 0, slab) })
	lowGap := floorWith(func(y int) world.Cell { return where(y < 0 || y > 1, stone) | where(y == 0, slab) })
	const atWall = 3 - clearance
	for name, c := range map[string]struct {
		scene      scene
		in         Input
		flying     bool
		minX, maxX float64
		y          float64
	}{
		"walks":                      {ground(0), Input{Move: east}, false, 13, 14, 0},
		"sprints":                    {ground(0), Input{Move: east, Sprint: true}, false, 19.5, 20.5, 0},
		"gains nothing by long move": {ground(0), Input{Move: east.Mul(9)}, false, 13, 14, 0},
		"ignores NaN":                {ground(0), Input{Move: east.Mul(math.NaN())}, false, 0.5, 0.5, 0},
		"stops at a block":           {ground(1), Input{Move: east}, false, atWall, atWall, 0},
		"jumps on to a block":        {ground(1), Input{Move: east, Jump: true}, false, 6, 14, 1},
		"cannot jump two":            {ground(2), Input{Move: east, Jump: true}, false, atWall, atWall, 0},
		"steps up a slab":            {slabs, Input{Move: east}, false, 13, 14, 0.5},
		"is too tall for a gap":      {lowGap, Input{Move: east}, false, atWall, atWall, 0},
		"sneaks into a gap":          {lowGap, Input{Move: east, Sneak: true}, false, 4, 5, 0.5},
		"falls off a ledge":          {ground(-5), Input{Move: east}, false, 10, 14, -5},
		"sneaks to a ledge":          {ground(-5), Input{Move: east, Sneak: true}, false, 3.2, 3 + clearance, 0},
		"flies over a drop":          {ground(-5), Input{Move: east, FlySpeed: 5}, true, 14, 16, 0},
		"cannot fly through a wall":  {ground(9), Input{Move: east, FlySpeed: 5000}, true, atWall, atWall, 0},
		"flies beyond what loaded":   {ground(0), Input{Move: east, FlySpeed: 5000}, true, 14000, 15001, 0},
	} {
		nearby, p := c.scene.load(0), standing(0.5, 0, 0.5)
		p.SetFlying(c.flying)
		p.hold(nearby, c.in, 3)
		x := p.Feet().Vec()[0]
		p.hold(nearby, Input{Sneak: c.in.Sneak}, 1)
		if y := p.Feet().Vec()[1]; !(x >= c.minX-1e-9 && x <= c.maxX+1e-9) || math.Abs(y-c.y) > 1e-9 {
			t.Errorf("%s: ended at x %v, y %v; want x from %v to %v, y %v", name, x, y, c.minX, c.maxX, c.y)
		}
	}
}

func TestSwimsUpAndClimbsOut(t *testing.T) {
	for bank := range 2 {
		nearby := scene(func(x, y, _ int) world.Cell {
			if y < -12 || x >= 3 && y < bank {
				return stone
			}
			return where(y < 0, water)
		}).load(0)
		p := standing(0.5, -5, 0.5)
		p.hold(nearby, Input{}, 2)
		if y := p.Feet().Vec()[1]; !p.Swimming() || y > -5.5 || y < -7 {
			t.Fatalf("after two idle seconds: swimming %v at y %v, want a slow sink", p.Swimming(), y)
		}
		p.hold(nearby, Input{Jump: true}, 5)
		if y := p.Eye().Vec()[1]; y < 0.3 || y > 1.5 {
			t.Fatalf("treading water, the eye is at %v", y)
		}
		p.hold(nearby, Input{Jump: true, Move: east}, 3)
		p.hold(nearby, Input{}, 1)
		if !p.OnGround() || p.Feet().Vec()[1] != float64(bank) {
			t.Errorf("did not climb a bank %d high: at %v", bank, p.Feet().Vec())
		}
	}
}

func rubble(x, y, z int) world.Cell {
	dice := rand.NewPCG(uint64(x*4096+z), uint64(y)).Uint64() % 40
	switch {
	case y < 0 || dice < 2:
		return stone
	case dice < 5 && y < 2:
		return stone.WithFill(world.Fill(1 + (x+z)&3))
	case dice == 5:
		return world.MustBlock("oak_stairs").Cell()
	}
	return where(x > 8 && y < 4, water)
}

// wander plays random inputs at a random frame rate.
func wander(seed uint64, nearby *world.Nearby, p *Player, frames int, each func()) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var in Input
	for range frames {
		if rng.IntN(25) == 0 {
			in = Input{
				Move: mgl64.Vec3{rng.NormFloat64(), rng.NormFloat64() - 0.5, rng.NormFloat64()},
				Jump: rng.IntN(3) == 0, Sneak: rng.IntN(4) == 0, Sprint: rng.IntN(2) == 0,
			}
			p.SetFlying(rng.IntN(8) == 0 && p.Feet().Block.X&31 < 8 && p.Feet().Block.Z&31 < 8)
		}
		p.Advance(nearby, in, time.Duration(rng.IntN(int(2*frame))))
		each()
	}
}

func TestEyeStaysClearOfWalls(t *testing.T) {
	nearby := scene(rubble).load(0)
	head := box{mgl64.Vec3{-0.3, -0.3, -0.3}, mgl64.Vec3{0.3, 0.3, 0.3}}
	for seed := range uint64(30) {
		p := standing(0.5, 0, 0.5)
		p.hold(nearby, Input{}, 0.1)
		wander(seed, nearby, p, 3000, func() {
			if (space{nearby, p.Eye().Block, true}).inside(head.moved(p.Eye().Frac)) != nothing {
				t.Fatalf("seed %d: the eye at %v is within 0.3 of a wall", seed, p.Eye().Vec())
			}
			if p.space(nearby).inside(p.body()) == solid {
				t.Fatalf("seed %d: the body at %v is in a block", seed, p.Feet().Vec())
			}
		})
	}
}

func TestPathIsTheSameAtTheEdgeOfTheWorld(t *testing.T) {
	path := func(shift int32) (points []mgl64.Vec3) {
		start := world.Point{Block: world.Pos{X: shift * 32, Z: -shift * 32}}
		p := NewPlayer(start.Add(mgl64.Vec3{0.3, 2, 0.7}))
		wander(1, scene(rubble).load(shift), p, 3000, func() { points = append(points, p.Eye().Sub(start)) })
		return points
	}
	want := path(0)
	if want[len(want)-1].Sub(want[0]).Len() < 3 {
		t.Fatal("the player went nowhere")
	}
	for _, shift := range []int32{world.MaxXZ/32 - 9, 9 - world.MaxXZ/32} {
		for i, got := range path(shift) {
			if got != want[i] {
				t.Fatalf("%d chunks out, frame %d is at %v, want %v", shift, i, got, want[i])
			}
		}
	}
}

func TestFrameRateChangesNeitherPathNorSmoothness(t *testing.T) {
	nearby := floorWith(func(y int) world.Cell { return where(y < 0, stone) }).load(0)
	run := func(frames int) (end world.Point, lastStride float64) {
		p := standing(0.5, 0, 0.5)
		for range frames {
			before := p.Eye()
			p.Advance(nearby, Input{Move: east}, 2*time.Second/time.Duration(frames))
			lastStride = p.Eye().Sub(before).Len()
		}
		return p.Feet(), lastStride
	}
	want, _ := run(20)
	for _, frames := range []int{50, 320, 2000} {
		if got, stride := run(frames); got != want || math.Abs(stride*float64(frames)/2-walkSpeed) > 1e-3 {
			t.Errorf("%d frames: ended at %v, not %v, with a stride of %v", frames, got.Vec(), want.Vec(), stride)
		}
	}
}

func TestTeleportsNeverEndInOrUnderTheGround(t *testing.T) {
	height := func(x, z int) int { return 40 + (x&31)/4 - (z&31)/8 }
	hills := scene(func(x, y, z int) world.Cell { return where(y < height(x, z), stone) })
	column := []*world.Chunk{world.UniformChunk(stone), hills.chunk(world.ChunkKey{Y: 1}), world.UniformChunk(0)}
	rng, p := rand.New(rand.NewPCG(3, 0)), standing(0, 0, 0)
	for teleport := range 1000 {
		nearby := new(world.Nearby)
		target := world.PointAt(mgl64.Vec3{rng.Float64()*2e9 - 1e9, 2 + rng.Float64()*85, rng.Float64()*2e9 - 1e9})
		p.Teleport(target)
		p.hold(nearby, Input{Move: east, Jump: true}, 5)
		if p.Eye().Sub(target).Len() > 1e-9 || !p.Waiting() {
			t.Fatalf("teleport %d: the player moved with nothing loaded", teleport)
		}
		home, above := target.Block.Chunk(0), p.Feet().Block.Y >= 48
		for _, i := range rng.Perm(27) {
			nearby.Put(world.ChunkKey{X: home.X + int32(i%3-1), Y: int32(i / 9), Z: home.Z + int32(i/3%3-1)}, column[i/9])
			p.hold(nearby, Input{}, 0.05)
			feet := p.Feet().Block
			if p.space(nearby).inside(p.body()) == solid || above && int(feet.Y) < height(int(feet.X), int(feet.Z)) {
				t.Fatalf("teleport %d: the player is in the ground at %v", teleport, feet)
			}
		}
		p.hold(nearby, Input{}, 2.5)
		if feet := p.Feet().Block; !p.OnGround() || int(feet.Y) < height(int(feet.X), int(feet.Z)) {
			t.Fatalf("teleport %d: the player at %v is not on the surface", teleport, feet)
		}
	}
}

func TestTheWorldHasWallsAndAFloor(t *testing.T) {
	p := standing(world.MaxXZ+50, world.MinY-50, -world.MaxXZ+9)
	p.SetFlying(true)
	p.hold(new(world.Nearby), Input{Move: mgl64.Vec3{1, -1, -1}, FlySpeed: 1e12}, 1)
	if want := (world.Pos{X: world.MaxXZ, Y: world.MinY, Z: -world.MaxXZ}); p.Feet().Block != want {
		t.Errorf("the player is at %v, want %v", p.Feet().Block, want)
	}
}

func TestInTheWayOfFollowsShapes(t *testing.T) {
	p := standing(0.5, 0.5, 0.5)
	if !p.InTheWayOf(world.Pos{}, stone) || p.InTheWayOf(world.Pos{}, slab) ||
		p.InTheWayOf(world.Pos{X: 1}, stone) || p.InTheWayOf(world.Pos{Y: 1}, water) {
		t.Error("only a solid shape that overlaps the body is in the way")
	}
}

func TestPickMatchesMarching(t *testing.T) {
	nearby, rng, hits := scene(rubble).load(0), rand.New(rand.NewPCG(4, 0)), 0
	inBlock := func(p world.Point) bool {
		return space{nearby, p.Block, true}.inside(box{p.Frac, p.Frac}.grown(1e-6)) == solid
	}
	for i := range 1500 {
		from := world.PointAt(mgl64.Vec3{rng.Float64()*30 - 15, rng.Float64() * 5, rng.Float64()*30 - 15})
		direction := mgl64.Vec3{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		if i%3 == 0 {
			direction = along(i/3%3, direction[0])
		}
		if direction = direction.Normalize(); inBlock(from) {
			continue
		}
		hit, ok := Pick(nearby, from, direction, 6)
		free := 6.0
		if ok {
			hits, free = hits+1, hit.Distance
			point := world.Point{Block: hit.Pos}.Add(hit.Within)
			if normal := vec(hit.Face.Normal()); !inBlock(point) || inBlock(point.Add(normal.Mul(1e-4))) || normal.Dot(direction) >= 0 {
				t.Fatalf("ray %d: %+v is not on the outside of a block", i, hit)
			}
		}
		for d := 0.0; d < free-0.01; d += 0.02 {
			if inBlock(from.Add(direction.Mul(d))) {
				t.Fatalf("ray %d passes through a block after %v", i, d)
			}
		}
	}
	if hits < 500 {
		t.Errorf("only %d rays hit", hits)
	}
}

func (b box) grown(by float64) box {
	return box{b.min.Sub(mgl64.Vec3{by, by, by}), b.max.Add(mgl64.Vec3{by, by, by})}
}

func TestBlocksArePlacedAgainstFacesAndInPlants(t *testing.T) {
	grass := world.MustBlock("short_grass").Cell()
	nearby := floorWith(func(y int) world.Cell { return where(y < 0, stone) | where(y == 0, grass) }).load(0)
	for _, x := range []int32{0, 5} {
		hit, ok := Pick(nearby, world.PointAt(mgl64.Vec3{float64(x) + 0.5, 3, 0.5}), along(1, -1), 6)
		if !ok || hit.Place() != (world.Pos{X: x}) {
			t.Errorf("at x %d a block goes to %v", x, hit.Place())
		}
	}
}
