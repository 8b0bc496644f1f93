package wire

import (
	"encoding/binary"
	"errors"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/anvil"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/save"
)

var oneJob = []messages.GenerateJob{{}}

// meshOfLooks meshes a chunk with every stride-th look of the block table in it, from first on.
func meshOfLooks(first, stride int) *world.Mesh {
	var b world.Builder
	b.Reset()
	for i := 0; i < 16*16*16 && first+i*stride < world.LookCount(); i++ {
		b.Set(i%16*2, i/256*2, i/16%16*2, world.Block(first+i*stride).Cell())
	}
	b.Set(31, 31, 31, world.MustBlock("glowstone").Cell())
	return mesh.New(mesh.Options{}).Mesh(world.ChunkKey{}, b.Build())
}

func resultOf(m *world.Mesh, compress bool) *Result {
	made := &MadeChunks{}
	made.Add(lod.Survey{Finer: true, LowY: -3, HighY: 9}, m)
	return made.Result(compress)
}

func TestEveryLookAndEveryFieldOfAMeshCrossesTheLink(t *testing.T) {
	for first := 0; first < world.LookCount(); first += 4096 {
		want := meshOfLooks(first, 1)
		for i, fields := 0, reflect.ValueOf(*want); first == 0 && i < fields.NumField(); i++ {
			// Workers make no Source, and these looks reach the chunk's lowest corner.
			if name := fields.Type().Field(i).Name; fields.Field(i).IsZero() && name != "Source" && name != "Min" {
				t.Errorf("the mesh has no %s, so this test cannot tell whether that crosses", name)
			}
		}
		want.Min = [3]uint8{1, 2, 3}
		for _, compress := range []bool{false, true} {
			got, err := resultOf(want, compress).Made(oneJob)
			if err != nil || !reflect.DeepEqual(got[0].Mesh, want) || got[0].Survey != (lod.Survey{Finer: true, LowY: -3, HighY: 9}) {
				t.Errorf("the looks from %d differ, or give %v", first, err)
			}
		}
	}
}

func TestUnsoundMeshesAreRefused(t *testing.T) {
	withQuad := func(q world.Quad) func(*MadeChunk) {
		return func(c *MadeChunk) { binary.LittleEndian.PutUint64(c.Mesh.Quads, uint64(q)) }
	}
	sound, stone := meshOfLooks(0, 97), world.MustBlock("stone").Cell()
	for name, spoil := range map[string]func(*MadeChunk){
		"no mesh":            func(c *MadeChunk) { c.Mesh = nil },
		"a mesh of air":      func(c *MadeChunk) { c.Kind = uint32(lod.Air) },
		"an unknown kind":    func(c *MadeChunk) { c.Kind = 256 },
		"cut short":          func(c *MadeChunk) { c.Mesh.Quads = c.Mesh.Quads[8:] },
		"a group too few":    func(c *MadeChunk) { c.Mesh.GroupSizes = c.Mesh.GroupSizes[1:] },
		"groups that wrap":   func(c *MadeChunk) { c.Mesh.GroupSizes[0] += 1 << 31; c.Mesh.GroupSizes[1] += 1 << 31 },
		"wide bounds":        func(c *MadeChunk) { c.Mesh.Bounds[4] = 33 },
		"a seventh side":     func(c *MadeChunk) { c.Mesh.Open = 64 },
		"a broken lamp":      func(c *MadeChunk) { c.Mesh.Lamps = c.Mesh.Lamps[1:] },
		"a quad outside":     withQuad(world.NewQuad(40, 0, 0, 1, 1, world.Up, stone, 0)),
		"an unknown block":   withQuad(world.NewQuad(0, 0, 0, 1, 1, world.Up, world.Cell(world.BlockCount()), 0)),
		"an unknown box":     withQuad(world.NewPart(0, 0, 0, world.BoxID(len(world.Boxes())), world.Up, stone)),
		"an unknown surface": withQuad(world.NewPart(0, 0, 0, 0, world.Up, stone).WithModelFace(200)),
	} {
		r := proto.CloneOf(resultOf(sound, false))
		spoil(r.GetChunks().Chunks[0])
		if _, err := r.Made(oneJob); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := resultOf(sound, false).Made(make([]messages.GenerateJob, 2)); !errors.Is(err, ErrMalformed) {
		t.Errorf("one result for two jobs gives %v", err)
	}
}

// sampleTile returns a tile as it is built beside a save, and as a worker answers it.
func sampleTile(t testing.TB) (*land.Built, *BuiltTile) {
	chunks := mc.Square(-2, -1, mc.Hills)
	chunks[[2]int{-3, -1}] = mc.Stored{Compression: 127}
	chunks.Put(-4, -1, mc.Straddling.Chunk(-4, -1, 0, 0, func(int, int, int) string { return "mod:stone" }))
	source, err := anvil.Open(chunks.Write(t, t.TempDir()), "")
	if err != nil {
		t.Fatal(err)
	}
	into, err := save.Open(t.TempDir(), save.Options{Create: true, Dimension: source.Dimension})
	if err != nil {
		t.Fatal(err)
	}
	defer into.Close()
	tile := source.Tiles[3]
	want, _ := land.NewTileBuilder(source, into, false).Build(tile)
	detached, _ := source.Detach(tile, MaxJobBytes)
	if _, fits := source.Detach(tile, 100); fits {
		t.Error("a tile fits in 100 bytes")
	}
	job := &TileJob{}
	if err := Decode(Encode(TileJobOf(detached, source.Dimension)), job, MaxJobBytes); err != nil {
		t.Fatal(err)
	}
	if detached, err = job.Detached(); err != nil {
		t.Fatal(err)
	}
	return want, BuiltTileOf(new(land.DetachedBuilder).Build(detached, source.Dimension))
}

func TestATileComesBackAsItIsBuiltHereOrIsRefused(t *testing.T) {
	want, sound := sampleTile(t)
	got, err := sound.Built(-1, -1, "r.-1.-1.mca")
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" || want.Report.Chunks != 5 || want.Report.Damaged != 1 {
		t.Fatalf("%v, with %+v: %s", err, want.Report, diff)
	}
	last := len(sound.Records) - 1
	for name, spoil := range map[string]func(*BuiltTile){
		"another tile's chunk":  func(b *BuiltTile) { b.Keys[1] = 5 },
		"a chunk too high":      func(b *BuiltTile) { b.Keys[2] = 1000 },
		"a chunk twice":         func(b *BuiltTile) { copy(b.Keys, b.Keys[4:8]) },
		"a deletion":            func(b *BuiltTile) { b.Records[0] = nil },
		"cells cut short":       func(b *BuiltTile) { b.Records[0] = b.Records[0][:len(b.Records[0])-1] },
		"cells that are none":   func(b *BuiltTile) { b.Records[0] = []byte("these are not cells") },
		"top cells of nonsense": func(b *BuiltTile) { b.Records[last] = encoder().EncodeAll(make([]byte, 300), nil) },
		"a coarser column":      func(b *BuiltTile) { b.Columns[0] = 4 },
		"a column too high":     func(b *BuiltTile) { b.Columns[4] = 1 << 20 },
		"no top column":         func(b *BuiltTile) { b.Columns = b.Columns[:len(b.Columns)-6] },
		"short fingerprints":    func(b *BuiltTile) { b.Fingerprints = b.Fingerprints[1:] },
		"too many chunks":       func(b *BuiltTile) { b.Chunks = 257 },
	} {
		spoilt := proto.CloneOf(sound)
		spoil(spoilt)
		if _, err := spoilt.Built(-1, -1, ""); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func FuzzJobsAndResults(f *testing.F) {
	_, tile := sampleTile(f)
	for _, m := range []proto.Message{
		resultOf(meshOfLooks(0, 997), false), resultOf(meshOfLooks(0, 997), true), &Result{Outcome: &Result_Tile{tile}},
		&Job{Work: &Job_Chunks{ChunkJobsOf(world.TerrainID{Name: "flat"}, oneJob)}}, &Job{Work: &Job_Tile{TileJobOf(&anvil.Detached{}, "")}},
	} {
		data, _ := proto.Marshal(m)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if job := (&Job{}); proto.Unmarshal(data, job) == nil {
			_, _ = job.GetChunks().Jobs()
			_, _ = job.GetTile().Detached()
		}
		r := &Result{}
		if proto.Unmarshal(data, r) != nil {
			return
		}
		_, _ = r.GetTile().Built(-1, -1, "")
		if results, err := r.Made(oneJob); err == nil && results[0].Mesh != nil {
			if m := results[0].Mesh; m.SizeBytes() != int64(8*len(m.Quads)) || len(m.Group(world.GroupCount-1)) > len(m.Quads) {
				t.Errorf("%d quads end at %v", len(m.Quads), m.Ends)
			}
		}
	})
}
