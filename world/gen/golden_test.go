package gen_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

var update = flag.Bool("update", false, "write the hashes of a version that is not released yet")

// hashColumn hashes a column's surface chunks and the two below. It goes by
// the blocks' names, as their numbers may change.
func hashColumn(w *gen.Worker, at world.Pos, level int) string {
	key, hash, names := at.Chunk(level), sha256.New(), map[world.Cell][]byte{}
	keys := surfaceKeys(w, level, key.X, key.Z)
	for _, y := range [...]int32{keys[0].Y - 1, -1} {
		keys = append(keys, world.ChunkKey{X: key.X, Y: y, Z: key.Z, Level: key.Level})
	}
	var text []byte
	for _, key := range keys {
		chunk := w.Generate(key)
		text = fmt.Append(text[:0], key)
		runCell, runLength := chunk.At(0, 0, 0), 0
		endRun := func() {
			if names[runCell] == nil {
				names[runCell] = fmt.Append(nil, runCell.Block().State(), uint8(runCell.Fill()), uint8(runCell.Tint()), runCell.Flooded())
			}
			text = fmt.Append(append(text, names[runCell]...), runLength)
		}
		eachCell(0, world.ChunkSize-1, func(x, y, z int) {
			if cell := chunk.At(x, y, z); cell != runCell {
				endRun()
				runCell, runLength = cell, 0
			}
			runLength++
		})
		endRun()
		hash.Write(text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// A world's edits are stored against its terrain, so a released version must
// never change. Better terrain is a new version, with a file of its own.
func TestVersionOneNeverChanges(t *testing.T) {
	var got strings.Builder
	for _, seed := range []int64{usualSeed, -1} {
		g := generator(t, gen.Options{Seed: seed, Version: 1})
		w, spawn := g.NewWorker(), g.Spawn()
		fmt.Fprintf(&got, "seed %d starts at %v and faces %v\n", seed, spawn.Feet, spawn.Look)
		places := []world.Pos{spawn.Feet, spawn.Look, {X: world.MaxXZ, Z: -world.MaxXZ}}
		for i := range int32(12) {
			places = append(places, world.Pos{X: (i - 6) * 77_777_777, Z: i * i * 1_234_567})
		}
		for _, place := range places {
			fmt.Fprintf(&got, "%d,%d", place.X, place.Z)
			for _, level := range []int{0, 1, 2, 3, 5, 8, world.MaxLevel} {
				fmt.Fprintf(&got, " L%d:%s", level, hashColumn(w, place, level))
			}
			fmt.Fprintln(&got)
		}
	}
	path := filepath.Join("testdata", "version1.txt")
	if *update {
		if err := os.WriteFile(path, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(string(want), got.String()); difference != "" {
		t.Errorf("the terrain has changed (-was +is):\n%s", difference)
	}
}

// On arm64 Go fuses every product that it may with a sum, which rounds differently from amd64.
func TestNoProductCanBeFused(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".", "./internal/land", "./internal/flora", "../internal/noise", "../internal/outline")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !strings.Contains(string(listing), "FMULS") {
		t.Fatalf("no listing was made: %v\n%.2000s", err, listing)
	}
	for _, line := range regexp.MustCompile(`.*\bFN?M(ADD|SUB)[SD]\b.*`).FindAll(listing, 10) {
		t.Errorf("use noise.Mul for the product at %s", line)
	}
}

func TestVersionOneIsTheSameWithoutAVX512(t *testing.T) {
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^TestVersionOneNeverChanges$")
	again.Env = append(os.Environ(), "GODEBUG=cpu.avx512f=off")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
