package lod

import "github.com/yonder/yonder/world"

// Patches is what has been saved in and round one chunk.
type Patches []func(*world.Builder)

// Empty reports whether nothing is saved there.
func (p Patches) Empty() bool { return len(p) == 0 }

// Apply lays the patches over a generated chunk.
func (p Patches) Apply(b *world.Builder) {
	for _, patch := range p {
		patch(b)
	}
}
