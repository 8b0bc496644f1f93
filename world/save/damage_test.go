package save

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/world"
)

// noisyGrid takes about two bytes a run, so a thousand runs and more overflow a page.
func noisyGrid(random *rand.Rand, runs int) []byte {
	var w GridWriter
	for range runs {
		w.Append(Entry{State: StateOf(fmt.Sprint("mod:block", random.IntN(200)))}, 1+random.IntN(5))
	}
	return w.Finish().Encode()
}

// livedInWorld has every kind of row, trees of two levels, and the old rows and free pages that rewriting leaves.
func livedInWorld(t *testing.T) string {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	s := mustOpen(t, dir, Options{Create: true, Dimension: "overworld"})
	for round := range 4 {
		b := &Batch{Player: &Player{Slot: round}, Notes: map[string]json.RawMessage{"a": {'1' + byte(round)}}, Tiles: []Tile{{X: 1, Fingerprints: []byte{byte(round)}}}}
		for i := range int32(500) {
			r := Record{Key: Key{world.ChunkKey{X: i%10*37 - 5, Y: i / 10 % 5, Z: i/50*300 - 900}, Layer(i / 50 % 2)}}
			if runs := 1 + random.IntN(2); i%250 == 7 {
				r.Data = noisyGrid(random, 6000)
			} else if random.IntN(8) > 0 {
				r.Data = noisyGrid(random, runs)
			}
			if round == 0 || random.IntN(3) == 0 {
				b.Records = append(b.Records, r)
				b.Columns = append(b.Columns, Column{ColumnKey{r.Key.X, r.Key.Z, 0}, 0, 200 + int32(round), 9})
			}
		}
		for i := range 5 {
			next, err := s.NextStep()
			must(t, err)
			b.Steps = []Step{{Number: next, Author: fmt.Sprint("author", i%2), Time: time.UnixMilli(1e12), Data: noisyGrid(random, 9)}}
			must(t, s.Commit(b))
			b = &Batch{}
		}
	}
	must(t, s.Close())
	return dir
}

func copyOfFixture(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), "w")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("../../cmd/yonder/testdata", name))))
	return dir
}

// witness knows what every kind of read gives in a sound world.
type witness struct {
	keys    []Key
	grids   map[Key]*Grid
	regions map[RegionKey][]world.ChunkKey
	columns [world.MaxLevel + 1][]Column
	exact   map[string]any
}

// exactReads are those that must give the very answer, or an error.
var exactReads = map[string]func(*Save) (any, error){
	"origin":    func(s *Save) (any, error) { return []any{s.info.ID, s.info.Terrain, s.info.Dimension}, nil },
	"player":    func(s *Save) (v any, err error) { _, err = s.note(playerNote, &v); return v, err },
	"tile":      func(s *Save) (v any, err error) { _, err = s.note(tileNote(1, 0), &v); return v, err },
	"note":      func(s *Save) (v any, err error) { _, err = s.Note("a", &v); return v, err },
	"no note":   func(s *Save) (v any, err error) { _, err = s.Note("c", &v); return v, err },
	"has edits": func(s *Save) (any, error) { return s.HasEdits() },
	"history":   func(s *Save) (any, error) { return s.Steps(StepQuery{}) },
	"undo":      func(s *Save) (any, error) { return s.Steps(StepQuery{Author: new("author1"), Limit: 3}) },
	"next step": func(s *Save) (any, error) { return s.NextStep() },
}

func witnessOf(t *testing.T, dir string) *witness {
	s := mustOpen(t, dir, Options{ReadOnly: true})
	w := &witness{grids: map[Key]*Grid{}, regions: map[RegionKey][]world.ChunkKey{}, exact: map[string]any{}}
	must(t, s.each(`SELECT * FROM chunks NOT INDEXED`, nil, func(r row) {
		key, _ := r.key()
		grid, err := DecodeGrid(r.bytes(6))
		must(t, err)
		if w.keys, w.grids[key] = append(w.keys, key), grid; key.Layer == Edits {
			w.regions[RegionOf(key.ChunkKey)] = append(w.regions[RegionOf(key.ChunkKey)], key.ChunkKey)
		}
	}))
	for _, key := range w.keys[:min(len(w.keys), 40)] {
		if key.Y ^= 8; w.grids[key] == nil {
			w.keys, w.grids[key] = append(w.keys, key), emptyGrid
		}
	}
	must(t, s.each(`SELECT * FROM columns`, nil, func(r row) {
		c, _ := r.column()
		w.columns[c.Level] = append(w.columns[c.Level], c)
	}))
	for name, read := range exactReads {
		answer, err := read(s)
		must(t, err)
		w.exact[name] = answer
	}
	must(t, s.Close())
	return w
}

// compare fails on a wrong answer, and counts the reads that name damage.
func (w *witness) compare(s *Save) (named int, wrong error) {
	judge := func(what any, right bool, err error) {
		if HasCode(err, CodeDamagedChunk) || HasCode(err, CodeDamagedSave) {
			named++
		} else if err != nil || !right {
			wrong = fmt.Errorf("%v is wrong: %w", what, errors.Join(err, errors.New("no damage is named")))
		}
	}
	for _, key := range w.keys {
		grid, err := s.Read(key)
		want := w.grids[key]
		judge(key, err == nil && slices.Equal(grid.Palette, want.Palette) && slices.Equal(grid.Ends, want.Ends) && slices.Equal(grid.Indices, want.Indices), err)
	}
	for region, want := range w.regions {
		got, err := s.EditedIn(region)
		judge(region, !slices.ContainsFunc(want, func(k world.ChunkKey) bool { return !slices.Contains(got, k) }), err)
	}
	for level, want := range w.columns {
		if len(want) == 0 {
			continue
		}
		got, err := s.Columns(level)
		judge("a column", !slices.ContainsFunc(want, func(c Column) bool {
			return !slices.Contains(got, c) && !slices.Contains(got, unknownHeights(c.ColumnKey))
		}), err)
	}
	for name, read := range exactReads {
		got, err := read(s)
		judge(name, reflect.DeepEqual(got, w.exact[name]), err)
	}
	return named, wrong
}

// eachFlip calls try with the world changed by one bit at a time. Every page has its share of the flips, which
// favour its header and its pointers, and otherwise the bytes that are not zero.
func eachFlip(t *testing.T, source string, flips int, try func(dir string) error) {
	original, err := os.ReadFile(filepath.Join(source, databaseName))
	must(t, err)
	dir, random := filepath.Join(t.TempDir(), "w"), rand.New(rand.NewPCG(3, 4))
	for flip := range flips {
		page := flip % (len(original) / pageBytes) * pageBytes
		at := page + random.IntN([]int{12, 110, pageBytes, pageBytes}[random.IntN(4)])
		for tries := 0; at >= page+110 && original[at] == 0 && tries < 200; tries++ {
			at = page + random.IntN(pageBytes)
		}
		damaged, bit := slices.Clone(original), random.IntN(8)
		damaged[at] ^= 1 << bit
		must(t, errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, databaseName), damaged, 0o644)))
		if err := try(dir); err != nil {
			t.Fatalf("with bit %d of byte %d flipped: %v", bit, at, err)
		}
	}
}

// isReadOnly is for one byte of the header, which can forbid writing.
func isReadOnly(err error) bool {
	return HasCode(err, CodeDisk) && strings.Contains(err.Error(), "readonly")
}

func soakOr(short, soak int) int {
	if os.Getenv("YONDER_SOAK") == "1" {
		return soak
	}
	return short
}

func TestSoakAfterAnyFlippedBitAReadIsRightOrNamesTheDamage(t *testing.T) {
	for _, c := range []struct {
		name, dir string
		opts      Options
		flips     int
	}{
		{"this format", livedInWorld(t), Options{ReadOnly: true}, soakOr(1000, 20_000)},
		{"this format, written to", livedInWorld(t), Options{}, soakOr(60, 5000)},
		{"format 1", copyOfFixture(t, "format1/imported"), Options{ReadOnly: true}, soakOr(200, 5000)},
		{"format 1, migrated", copyOfFixture(t, "format1/imported"), Options{}, soakOr(60, 5000)},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w, noticed := witnessOf(t, c.dir), 0
			eachFlip(t, c.dir, c.flips, func(dir string) error {
				s, err := Open(dir, c.opts)
				if HasCode(err, CodeDamagedSave) || HasCode(err, CodeNewerVersion) || isReadOnly(err) {
					return nil
				} else if err != nil {
					return err
				}
				defer s.Close()
				if !s.ReadOnly() { // New rows among the old split pages, and must not make a damaged one look absent.
					b := &Batch{}
					for _, key := range w.keys {
						key.Y += 16
						b.Records = append(b.Records, Record{key, gridOf("glass").Encode()})
					}
					if err := s.Commit(b); err != nil && !HasCode(err, CodeDamagedSave) && !isReadOnly(err) {
						return err
					}
				}
				named, wrong := w.compare(s)
				if named > 0 {
					noticed++
					if _, err := s.Check(); err == nil {
						return errors.New("a read names damage, and Check does not")
					}
				}
				return wrong
			})
			if t.Logf("%d of %d flips were named by a read", noticed, c.flips); noticed < c.flips/10 {
				t.Error("too few flips struck anything")
			}
		})
	}
}

// repairAndCompare checks that each chunk is either as it was or listed as lost, and returns how many are lost.
func (w *witness) repairAndCompare(dir string) (int, error) {
	into := dir + "-repaired"
	defer os.RemoveAll(into)
	report, err := Repair(dir, into)
	if err != nil {
		return 0, err
	}
	s, err := Open(into, Options{ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer s.Close()
	lost := 0
	for _, key := range w.keys {
		grid, err := s.Read(key)
		if err == nil && reflect.DeepEqual(grid, w.grids[key]) {
			continue
		}
		place := damageAt(key, errLost)
		if lost++; err != nil || !grid.Empty() || !slices.ContainsFunc(report.Lost, func(d Damage) bool { return d.From == place.From && d.Level == key.Level && d.Layer == place.Layer }) {
			return 0, fmt.Errorf("%v has changed and is not listed: %w", key, errors.Join(err, errLost))
		}
	}
	return lost, nil
}

func TestSoakRepairKeepsEachChunkOrListsIt(t *testing.T) {
	dir := livedInWorld(t)
	w := witnessOf(t, dir)
	eachFlip(t, dir, soakOr(50, 3000), func(dir string) error {
		_, err := w.repairAndCompare(dir)
		return err
	})
}

func TestRepairNeedsNoHeaderNoIndexAndNoEnd(t *testing.T) {
	for _, dir := range []string{livedInWorld(t), copyOfFixture(t, "format1/imported")} {
		w, path := witnessOf(t, dir), filepath.Join(dir, databaseName)
		data, err := os.ReadFile(path)
		must(t, err)
		for page := range slices.Chunk(data, pageBytes) {
			const tableInterior = 5
			if page[0] == tableInterior || page[0] == 'S' {
				clear(page)
			}
		}
		must(t, os.WriteFile(path, data, 0o644))
		if lost, err := w.repairAndCompare(dir); lost != 0 || err != nil {
			t.Errorf("with every row intact, %d chunks were lost: %v", lost, err)
		}
		must(t, os.WriteFile(path, data[:len(data)-pageBytes*3/2], 0o644))
		if lost, err := w.repairAndCompare(dir); lost > len(w.keys)/2 || err != nil {
			t.Errorf("cut short, it lost %d chunks: %v", lost, err)
		}
	}
}

func FuzzRepairOfAPage(f *testing.F) {
	f.Add([]byte{13, 0, 0, 0, 1, 0, 0, 0, 0, 10, 5, 1, 3, 1, 14, 7, 9})
	f.Fuzz(func(t *testing.T, page []byte) {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, databaseName), append(make([]byte, pageBytes), page...), 0o644))
		if _, err := Repair(dir, filepath.Join(t.TempDir(), "new")); !HasCode(err, CodeDamagedSave) {
			t.Fatalf("got %v", err)
		}
	})
}
