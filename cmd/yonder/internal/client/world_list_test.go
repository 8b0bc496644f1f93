package client

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world/save"
)

func TestRenamingBackingUpAndDeleting(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	dirOf := func(name string) string { return filepath.Join(settings.WorldsDir(), name) }
	playing, err := save.Open(dirOf("world"), save.Options{Create: true, Dimension: "overworld"})
	if err != nil {
		t.Fatal(err)
	}
	if err := renameWorld(dirOf("world"), "Castle"); !save.HasCode(err, save.CodeInUse) {
		t.Errorf("renaming a world in play gives %v", err)
	}
	picture := image.NewRGBA(image.Rect(0, 0, 90, 500))
	if err := cmp.Or(playing.Close(), noteSource(dirOf("world"), "/a/world", ""), writeThumbnail(dirOf("world"), picture), renameWorld(dirOf("world"), "Castle")); err != nil {
		t.Fatal(err)
	}
	if got := importDir("/a/world", ""); got != dirOf("Castle") {
		t.Errorf("importing its source again goes into %s", got)
	}
	for range 2 {
		if _, err := backUpWorld(dirOf("Castle"), time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)); err != nil {
			t.Fatal(err)
		}
	}
	worlds, _ := save.List(settings.WorldsDir())
	var names []string
	for _, info := range worlds {
		if names = append(names, info.Name); detailsOf(worlds)[info.Dir].Thumbnail == nil {
			t.Errorf("%s has no thumbnail", info.Name)
		}
	}
	if !slices.Equal(names, []string{"Castle", "Castle, 9 Mar 2026", "Castle, 9 Mar 2026 (2)"}) {
		t.Errorf("the list is %q", names)
	}
	if err := renameWorld(dirOf("Castle"), names[1]); !save.HasCode(err, save.CodeExists) {
		t.Errorf("taking another world's name gives %v", err)
	}
	if err := deleteWorld(dirOf("Castle")); err != nil || readThumbnail(dirOf("Castle")) != nil {
		t.Errorf("deleting gives %v, or leaves the thumbnail", err)
	}
}
