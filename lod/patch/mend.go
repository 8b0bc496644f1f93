package patch

import (
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

// MendLevels makes a repaired save's coarse edits agree with the blocks that it still has.
func MendLevels(s *save.Save, lost []save.Damage) error {
	edited, err := s.EditedChunks()
	if err != nil {
		return err
	}
	e := NewEditor(edited, wholeSave{s})
	for _, d := range lost {
		if d.Layer == save.Edits.String() {
			key := world.Pos{X: d.From[0], Y: d.From[1], Z: d.From[2]}.Chunk(max(int(d.Level), 1))
			e.outdated[key.Level][key] = struct{}{}
		}
	}
	if _, err := e.Coarsen(); err != nil {
		return err
	}
	return s.Commit(&save.Batch{Records: Records(e.Unsaved())})
}

type wholeSave struct{ *save.Save }

func (s wholeSave) Edits(ref Ref) (*save.Grid, error) {
	return s.Read(save.Key{ChunkKey: ref.Key, Layer: save.Edits})
}
