package gen_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

const usualSeed = 12345

func generator(t testing.TB, options gen.Options) *gen.Generator {
	t.Helper()
	g, err := gen.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func usualWorker(t testing.TB) *gen.Worker {
	t.Helper()
	return generator(t, gen.Options{Seed: usualSeed}).NewWorker()
}

// rounds returns how often to try something: twenty times as often in a soak.
func rounds(short int) int {
	if os.Getenv("YONDER_SOAK") == "1" {
		return 20 * short
	}
	return short
}

// surfaceKeys returns the chunks of a column that are neither buried nor air.
func surfaceKeys(w *gen.Worker, level int, x, z int32) (keys []world.ChunkKey) {
	lowY, highY := w.Bounds(level, x, z)
	for y := lowY >> (world.ChunkShift + level); y <= highY>>(world.ChunkShift+level); y++ {
		keys = append(keys, world.ChunkKey{X: x, Y: y, Z: z, Level: int32(level)})
	}
	return keys
}

// randomKey returns a chunk anywhere in the world, most often a fine one at or below the surface.
func randomKey(w *gen.Worker, random *rand.Rand) world.ChunkKey {
	level := max(0, random.IntN(8)-3)
	if random.IntN(4) == 0 {
		level = random.IntN(world.MaxLevel + 1)
	}
	key := world.Pos{X: random.Int32N(2*world.MaxXZ) - world.MaxXZ, Z: random.Int32N(2*world.MaxXZ) - world.MaxXZ}.Chunk(level)
	keys := surfaceKeys(w, level, key.X, key.Z)
	key = keys[random.IntN(len(keys))]
	if level == 0 && random.IntN(3) == 0 {
		key.Y = [...]int32{key.Y - 1, 0, -1, -2, -5, world.MinY / world.ChunkSize}[random.IntN(6)]
	}
	return key
}

// eachCell visits the cells with each coordinate from first to last.
func eachCell(first, last int, visit func(x, y, z int)) {
	for z := first; z <= last; z++ {
		for x := first; x <= last; x++ {
			for y := first; y <= last; y++ {
				visit(x, y, z)
			}
		}
	}
}

func TestSoakApronsEqualTheNeighboursCells(t *testing.T) {
	w, random := usualWorker(t), rand.New(rand.NewPCG(1, 1))
	for range rounds(400) {
		key := randomKey(w, random)
		chunk := w.Generate(key)
		for _, step := range [][3]int{{1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {-1, 1, -1}, {-1, 0, 1}} {
			other := world.ChunkKey{X: key.X + int32(step[0]), Y: key.Y + int32(step[1]), Z: key.Z + int32(step[2]), Level: key.Level}
			neighbour := w.Generate(other)
			eachCell(-1, world.ChunkSize, func(x, y, z int) {
				ox, oy, oz := x-step[0]*world.ChunkSize, y-step[1]*world.ChunkSize, z-step[2]*world.ChunkSize
				if min(ox, oy, oz) >= -1 && max(ox, oy, oz) <= world.ChunkSize && chunk.At(x, y, z) != neighbour.At(ox, oy, oz) {
					t.Fatalf("%v has %v at %d,%d,%d, where %v has %v", key, chunk.At(x, y, z).Block(), x, y, z, other, neighbour.At(ox, oy, oz).Block())
				}
			})
		}
	}
}

func TestSoakChunksDependOnNeitherCPUNorHistory(t *testing.T) {
	used, random := usualWorker(t), rand.New(rand.NewPCG(2, 2))
	portable := generator(t, gen.Options{Seed: usualSeed, NoSIMD: true})
	if portable.SIMD() != "off" {
		t.Fatalf("NoSIMD gave %q", portable.SIMD())
	}
	for range rounds(200) {
		if key := randomKey(used, random); !used.Generate(key).Equal(portable.NewWorker().Generate(key)) {
			t.Fatalf("%v differs", key)
		}
	}
}

func TestSoakChunksAboveOneAnotherEqualThoseMadeAlone(t *testing.T) {
	used, alone, random := usualWorker(t), usualWorker(t), rand.New(rand.NewPCG(3, 3))
	for range rounds(40) {
		key := randomKey(used, random)
		key = key.Origin().Chunk(random.IntN(4) / 3)
		ground, _ := used.Bounds(int(key.Level), key.X, key.Z)
		key.Y = ground / key.SpanBlocks()
		for range 12 {
			key.Y += int32(random.IntN(2))*2 - 1
			alone.Generate(world.ChunkKey{Y: -8}) // So that it has nothing of this column's caves to hand.
			if !used.Generate(key).Equal(alone.Generate(key)) {
				t.Fatalf("%v differs", key)
			}
		}
	}
}

func TestSoakBoundsHoldTheSurface(t *testing.T) {
	w, random := usualWorker(t), rand.New(rand.NewPCG(3, 3))
	for range rounds(300) {
		key := randomKey(w, random)
		level := int(key.Level)
		lowY, highY := w.Bounds(level, key.X, key.Z)
		origin, chunk, tallest := key.Origin(), w.Generate(key), int32(0)
		eachCell(0, world.ChunkSize-1, func(x, y, z int) {
			cell, cellY := chunk.At(x, y, z), origin.Y+int32(y)<<level
			if cell != 0 && cellY > highY {
				t.Fatalf("%v has %v at y=%d, above its bound of %d", key, cell.Block(), cellY, highY)
			}
			// Only the two finest levels have caves.
			if level > 1 && cellY < lowY && (!cell.Block().Info().Solid || cell.Fill() != world.Full) {
				t.Fatalf("%v is open at y=%d, below its bound of %d", key, cellY, lowY)
			}
			if y == 0 {
				groundY, _ := w.Ground(origin.X+int32(x)<<level, origin.Z+int32(z)<<level, level)
				tallest = max(tallest, groundY)
				if groundY <= lowY {
					t.Fatalf("%v has ground at y=%d, below its bound of %d", key, groundY, lowY)
				}
			}
		})
		if slack := highY - max(tallest, world.SeaLevel); level <= 1 && slack > 100 {
			t.Fatalf("%v is bounded %d blocks above its ground", key, slack)
		}
	}
}

func TestGenerateAllocatesOnlyItsResult(t *testing.T) {
	g := generator(t, gen.Options{Seed: usualSeed})
	w, key := g.NewWorker(), g.Spawn().Feet.Chunk(0)
	next := func() {
		key.X++
		w.Generate(key)
	}
	for range 400 {
		next()
	}
	const chunkParts = 3 // The chunk, its palette and its cells.
	if allocations := testing.AllocsPerRun(100, next); allocations > chunkParts {
		t.Errorf("a chunk took %v allocations", allocations)
	}
}

func TestUnknownVersionIsRefused(t *testing.T) {
	for _, version := range []int{-1, gen.LatestVersion + 1} {
		_, err := gen.New(gen.Options{Version: version})
		var refusal *gen.Error
		if !errors.As(err, &refusal) || refusal.Version != version {
			t.Fatalf("version %d gave %v", version, err)
		}
		if code, _, hint, badInput := refusal.Problem(); code != "unknown-generator" || hint == "" || !badInput {
			t.Errorf("version %d gave code %q, hint %q, bad input %v", version, code, hint, badInput)
		}
	}
}

func TestSoakEverySeedHasAGoodSpawn(t *testing.T) {
	for i := range int64(rounds(12)) {
		seed := i * 0x1234567_89abcdef
		g := generator(t, gen.Options{Seed: seed})
		w, spawn := g.NewWorker(), g.Spawn()
		blockAt := func(p world.Pos) world.Block { return w.Generate(p.Chunk(0)).At(p.Cell(0)).Block() }
		below, feet, head := blockAt(spawn.Feet.Add(world.Pos{Y: -1})), blockAt(spawn.Feet), blockAt(spawn.Feet.Add(world.Pos{Y: 1}))
		if !below.Info().Solid || feet != world.Air || head != world.Air || blockAt(spawn.Eye) != world.Air {
			t.Errorf("seed %d starts on %v, in %v and %v, with its eye in %v", seed, below, feet, head, blockAt(spawn.Eye))
		}
		if summitY, _ := w.Ground(spawn.Look.X, spawn.Look.Z, 0); summitY < 2000 {
			t.Errorf("seed %d looks towards a height of %d", seed, summitY)
		}
	}
}
