package session

import (
	"fmt"
	"path/filepath"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world"
)

// SceneFlags returns the flags that give another command this world, drawn with these settings.
func (s *Session) SceneFlags() []string { return append(s.World.Flags(), s.Settings.PictureFlags()...) }

// Flags names a world of the start screen by its name, which keeps the user's home out of their pictures.
func (w *World) Flags() []string {
	if w.Link != nil {
		return []string{"--join=INVITE"} // A picture must not give the secret away.
	}
	if w.Save == nil {
		id := w.Terrain().ID()
		if id.Name == world.NaturalTerrain {
			return []string{fmt.Sprint("--seed=", id.Seed)}
		}
		return []string{"--terrain=" + id.Name}
	}
	dir, _ := filepath.Abs(w.Save.Info().Dir) // The save has been opened by that path.
	if filepath.Dir(dir) == settings.WorldsDir() {
		return []string{"--saved=" + filepath.Base(dir)}
	}
	return []string{"--world=" + dir}
}
