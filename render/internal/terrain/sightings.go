package terrain

import (
	"encoding/binary"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/world"
)

// sightings brings back which chunks the GPU lane found visible. One copy is on its way at a
// time, and none once the last describes what is still being drawn, so a still view is quiet.
type sightings struct {
	rows []sighting // By slot.
	// blind says that the device runs no commands: the word that opens the copy was not set.
	blind bool

	copy     *gpu.Buffer
	serial   rhi.Serial // Of the copy on its way, or zero.
	copied   int        // Its rows.
	of, last viewState  // What it describes, and what was last drawn.
}

type sighting struct {
	// shownAt is the first submission that drew the row, or zero if it is not to be reported.
	shownAt rhi.Serial
	seen    bool
}

type viewState struct {
	camera   Camera
	revision uint64
}

func (s *sightings) show(slot int, at rhi.Serial) {
	if slot >= len(s.rows) {
		s.rows = append(s.rows, make([]sighting, slot+1-len(s.rows))...)
	}
	if s.rows[slot].shownAt == 0 {
		s.rows[slot].shownAt = at
	}
}

func (s *sightings) hide(slot int) {
	if slot < len(s.rows) {
		s.rows[slot] = sighting{}
	}
}

// RequestSightings follows DrawMain on the GPU lane.
func (t *Terrain) RequestSightings(f *gpu.Frame, camera Camera) {
	s, seen := &t.sightings, t.gpuLane.seen
	camera.Jitter, camera.Clock = [2]float64{}, 0 // These change in every frame of a still view.
	if s.last = (viewState{camera, t.revision}); s.serial != 0 || s.of == s.last || len(s.rows) == 0 {
		return
	}
	if s.copy.SizeBytes() != 4+seen.SizeBytes() {
		s.copy.Retire()
		s.copy = t.scope.ReadbackBuffer("chunks seen", 4+seen.SizeBytes())
	}
	s.serial, s.copied, s.of = f.Serial(), len(s.rows), s.last
	f.Copy(s.copy, 4, seen, 0, 4*int64(s.copied))
	f.Fill(s.copy, 0, 4, 1)
}

// Blind reports whether the device has turned out to draw nothing, as the null backend's does.
func (t *Terrain) Blind() bool { return t.sightings.blind }

// Sightings returns the chunks that have come into sight and gone out of it since the last call.
// current says that nothing more will be reported until the camera or the chunks change.
func (t *Terrain) Sightings() (seen, unseen []world.ChunkKey, current bool) {
	s := &t.sightings
	if s.serial != 0 && s.serial <= t.scope.Frame().Completed() {
		words := s.copy.Mapped()[4:]
		s.blind = binary.NativeEndian.Uint32(s.copy.Mapped()) == 0
		for slot := range s.rows[:s.copied] {
			row, visible := &s.rows[slot], binary.NativeEndian.Uint32(words[4*slot:]) != 0
			if visible == row.seen || row.shownAt == 0 || row.shownAt > s.serial {
				continue
			}
			switch record := &t.table.rows[slot]; {
			case record.flags&flagResident == 0:
				continue
			case visible:
				seen = append(seen, record.origin.Chunk(int(record.level)))
			default:
				unseen = append(unseen, record.origin.Chunk(int(record.level)))
			}
			row.seen = visible
		}
		s.serial = 0
	}
	return seen, unseen, len(s.rows) == 0 || s.serial == 0 && s.of == viewState{s.last.camera, t.revision}
}
