package render

import (
	"errors"
	"testing"
)

func TestMisuseGetsAnErrorAndLeavesTheRendererWorking(t *testing.T) {
	if _, err := New(Config{}); err == nil {
		t.Error("a renderer was made with no backend")
	}
	s, quads := newSurvivor(t, Config{}), terraces().Words()
	for _, part := range [][2]int{{-1, 1}, {0, -1}, {0, quads + 1}, {quads, 1}} {
		if _, refused := errors.AsType[*LimitError](s.Upload(terracesKey, terraces(), part[0], part[1])); !refused {
			t.Errorf("%d quads from %d were not refused, in a mesh of %d", part[1], part[0], quads)
		}
	}
	if stats := s.Stats(); stats.Memory.UsedBytes != 0 || stats.MaxFrameUploadBytes != 0 {
		t.Errorf("refused uploads were counted: %+v", stats.Memory)
	}
	if err := s.Upload(terracesKey, terraces(), 0, quads); err != nil {
		t.Error(err)
	}
}
