package save

import (
	"errors"
	"testing"

	"github.com/yonder/yonder/world"
)

func TestASaveThatNamesNoGeneratorVersionHasTheFirst(t *testing.T) {
	if o := originOf(Options{}); o.GeneratorVersion != 1 {
		t.Errorf("a new save stores version %d", o.GeneratorVersion)
	}
	dir := t.TempDir()
	s, err := Open(dir, Options{Create: true})
	if err == nil {
		err = putNote(s, originNote, origin{ID: "old", Seed: 7})
	}
	if err != nil || s.Close() != nil {
		t.Fatal(err)
	}
	if s, err = Open(dir, Options{ReadOnly: true}); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if info := s.Info(); info.GeneratorVersion != 1 || info.Terrain != (world.TerrainID{Name: "natural", Version: 1, Seed: 7}) {
		t.Errorf("got %+v", info)
	}
}

func putNote(s *Save, name string, value any) error {
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	w := newRowWriter(tx)
	w.note(name, value)
	return errors.Join(w.err, tx.Commit())
}
