package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yonder/yonder/world"
)

func sharedSchematic(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("../../../shared/schematics", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// statesIn returns the states of a box, both corners included.
func (u *user) statesIn(dir string, from, to [3]int32) []string {
	u.t.Helper()
	var places []string
	for y := from[1]; y <= to[1]; y++ {
		for z := from[2]; z <= to[2]; z++ {
			for x := from[0]; x <= to[0]; x++ {
				places = append(places, fmt.Sprint(x, y, z))
			}
		}
	}
	return strings.Fields(u.blocksAt(dir, places...))
}

func cornerFlags(from, to [3]int32) []string {
	return []string{fmt.Sprintf("--from=%d,%d,%d", from[0], from[1], from[2]), fmt.Sprintf("--to=%d,%d,%d", to[0], to[1], to[2])}
}

func TestSchematicsPasteRightlyAndSurviveCopiesAndTurns(t *testing.T) {
	for _, name := range []string{"cottage-v2.schem", "cottage-v3.schem", "mansion-v5.litematic", "demo-v6.litematic", "numeric.schematic"} {
		t.Run(name, func(t *testing.T) {
			u, path := newUser(t), sharedSchematic(t, name)
			first := report[pasteReport](u, "block", "paste", path, "--world=w", "--at=-9,-20,25") // Into rock, which its air must clear.
			if len(first.LeftOut) == 0 || len(first.UnknownBlocks) > 0 {
				t.Errorf("got %+v", first)
			}
			if samples, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".tsv"); err == nil {
				var places, want []string
				for line := range strings.Lines(string(samples)) {
					var p world.Pos
					var block string
					_, _ = fmt.Sscan(line, &p.X, &p.Y, &p.Z, &block)
					places, want = append(places, fmt.Sprint(p.X-9, p.Y-20, p.Z+25)), append(want, block)
				}
				for i, state := range strings.Fields(u.blocksAt("w", places...)) {
					if block, _, _ := strings.Cut(state, "["); block != want[i] {
						t.Errorf("%s holds %s; want %s", places[i], state, want[i])
					}
				}
			} else if name != "numeric.schematic" {
				t.Fatal(err)
			}

			// Each of four quarter turns goes through a file.
			last, want := first, u.statesIn("w", first.From, first.To)
			for i, file := range []string{"a.schem", "b.litematic", "c.nbt", "a.schem"} {
				u.succeed(append(cornerFlags(last.From, last.To), "block", "copy", file, "--world=w")...)
				last = report[pasteReport](u, "block", "paste", file, "--world=w", "--rotate=90", fmt.Sprintf("--at=%d,3000,7", 100*i))
				if same := slices.Equal(u.statesIn("w", last.From, last.To), want); same != (i == 3) {
					t.Errorf("after %d turns, being the original is %v", i+1, same)
				}
			}
		})
	}
}

func TestPasteMirrorsSkipsAirAndRefusesBadInput(t *testing.T) {
	u := newUser(t)
	u.withInput("0 100 0 oak_stairs[facing=east]\n2 100 0 red_lamp\n11 100 0 glass").succeed("block", "set", "--world=w", "--terrain=void")
	if got := report[copyReport](u, "block", "copy", "a.SCHEM", "--world=w", "--from=2,100,0", "--to=0,100,0"); got.Copied != 2 || got.Substitutes["red_lamp"] != "shroomlight" {
		t.Errorf("got %+v", got)
	}
	u.succeed("block", "paste", "a.SCHEM", "--world=w", "--at=10,100,0", "--mirror=x", "--skip-air")
	if got := u.blocksAt("w", "10 100 0", "11 100 0", "12 100 0"); got != "shroomlight glass oak_stairs[facing=west]" {
		t.Errorf("got %s", got)
	}
	for args, code := range map[string]string{
		"paste a.SCHEM": "missing-flag", "paste none.schem --at=0,0,0": "unreadable-schematic", "paste . --at=0,0,0": "unreadable-schematic",
		"paste w/world.db --at=0,0,0": "bad-schematic", "paste a.SCHEM --at=999999999,0,0": "out-of-range", "paste a.SCHEM --at=0,0,0 --rotate=45": "bad-flag",
		"copy b.vox --from=0,0,0 --to=1,1,1": "bad-schematic", "copy b.schem --from=0,0,0 --to=9999,999,9999": "schematic-too-large",
		"copy no/b.schem --from=0,0,0 --to=1,1,1": "unwritable-output",
	} {
		if got := u.fail(2, strings.Fields("block "+args+" --world=new")...); got.Code != code {
			t.Errorf("%s gives %+v; want %s", args, got, code)
		}
	}
	if _, err := os.Stat(u.path("new")); err == nil {
		t.Error("a refused paste made a world")
	}
}

func TestExportAndImportGiveTheSameBlocksAndStates(t *testing.T) {
	u := newUser(t)
	u.succeed("block", "paste", sharedSchematic(t, "mansion-v5.litematic"), "--world=w", "--at=-20,60,-20", "--skip-air")
	from, to := [3]int32{-22, 40, -22}, [3]int32{20, 110, 20}
	export := append(cornerFlags(from, to), "export", "mc", "--world=w", "--shift-y=-100")
	if got := report[exportReport](u, export...); got.Chunks != 16 || len(got.Substitutes) > 0 {
		t.Errorf("got %+v", got)
	}
	if got := u.fail(2, export...); got.Code != "already-exists" {
		t.Errorf("got %+v", got)
	}
	u.succeed("import", "mc", "--world=back")
	want := u.statesIn("w", from, to)
	from[1], to[1] = from[1]-100, to[1]-100
	words := func(state string) []string {
		return strings.FieldsFunc(state, func(r rune) bool { return strings.ContainsRune("[,]", r) })
	}
	for i, got := range u.statesIn("back", from, to) {
		// An export spells out the properties that a state left to their defaults.
		all := words(got)
		if got != want[i] && slices.ContainsFunc(words(want[i]), func(word string) bool { return !slices.Contains(all, word) }) {
			t.Fatalf("block %d came back as %s; want %s", i, got, want[i])
		}
	}
}
