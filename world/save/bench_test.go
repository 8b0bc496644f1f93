package save

import (
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/world"
)

// floorPart is one commit of a large fill: 128 by 128 chunks, in no order.
func floorPart(part int32) *Batch {
	b, data := &Batch{}, gridOf("stone").Encode()
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(128 * 128) {
		b.Records = append(b.Records, Record{Key{world.ChunkKey{X: part%8*128 + int32(i%128), Z: part/8*128 + int32(i/128)}, Edits}, data})
	}
	return b
}

func floorOf(b *testing.B, parts int32) *Save {
	s, err := Open(b.TempDir(), Options{Create: true})
	must(b, err)
	b.Cleanup(func() { must(b, s.Close()) })
	for part := range parts {
		must(b, s.Commit(floorPart(part)))
	}
	return s
}

func BenchmarkCommitOf16384Chunks(b *testing.B) {
	s := floorOf(b, 0)
	for part := int32(0); b.Loop(); part++ {
		must(b, s.Commit(floorPart(part)))
	}
}

// BenchmarkOpenAndRead does what one `block get` asks of a save.
func BenchmarkOpenAndRead(b *testing.B) {
	for name, parts := range map[string]int32{"16384 chunks": 1, "1048576 chunks": 64} {
		b.Run(name, func(b *testing.B) {
			dir := floorOf(b, parts).Info().Dir
			for b.Loop() {
				s, err := Open(dir, Options{ReadOnly: true})
				must(b, err)
				_, err = s.EditedIn(RegionKey{})
				must(b, err)
				_, err = s.Read(Key{Layer: Edits})
				must(b, err)
				must(b, s.Close())
			}
		})
	}
}
