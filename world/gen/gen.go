// Package gen makes the terrain of a seed: any chunk, at any level, with no
// need of its neighbours or of finer chunks. A version of the generator gives
// the same blocks for ever, on every CPU.
package gen

import (
	"fmt"
	"sync"

	"github.com/yonder/yonder/world/internal/noise"
	"github.com/yonder/yonder/world/internal/outline"
)

// LatestVersion is the version of the terrain that new worlds get.
const LatestVersion = 1

// Options chooses a generator.
type Options struct {
	Seed    int64
	Version int  // Zero means LatestVersion.
	NoSIMD  bool // Slower, with the same result.
}

// Generator is the terrain of one world. Any number of goroutines may share it.
type Generator struct {
	options Options
	simd    bool
	// Each use of chance has a seed of its own.
	landSeed, treeSeed, plantSeed, caveSeed, oreSeed noise.Seed

	spawn func() Spawn
	// field is set for terrain round imported land.
	field *outline.Field
	ocean bool
}

// New returns a generator, or an *Error for a version that this build does not have.
func New(options Options) (*Generator, error) {
	if options.Version == 0 {
		options.Version = LatestVersion
	}
	if options.Version != LatestVersion {
		return nil, &Error{Version: options.Version}
	}
	seed := noise.Seed(options.Seed)
	g := &Generator{
		options: options, simd: noise.HasSIMD() && !options.NoSIMD, landSeed: landSeedOf(options.Seed),
		treeSeed: seed.With(8), plantSeed: seed.With(9), caveSeed: seed.With(10), oreSeed: seed.With(11),
	}
	g.spawn = sync.OnceValue(g.findSpawn)
	return g, nil
}

func landSeedOf(seed int64) noise.Seed { return noise.Seed(seed).With(7) }

// Seed returns the world's seed.
func (g *Generator) Seed() int64 { return g.options.Seed }

// Version returns the version of the terrain.
func (g *Generator) Version() int { return g.options.Version }

// SIMD names the instructions that noise is made with: "off", or "avx2", which takes in AVX-512 where the CPU has that too.
func (g *Generator) SIMD() string {
	if g.simd {
		return "avx2"
	}
	return "off"
}

// Error reports a generator version that this build does not have.
type Error struct {
	Version int `json:"version"`
}

func (e *Error) Error() string { return fmt.Sprintf("there is no generator version %d", e.Version) }

// Problem explains the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return "unknown-generator", fmt.Sprintf("a generator version from 1 to %d", LatestVersion),
		"open this world with the newer Yonder that made it", true
}
