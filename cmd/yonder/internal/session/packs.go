package session

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
)

// packPaths returns the packs that the texture_pack setting names: one path, or a list of them as in PATH.
func packPaths(setting string) (paths []string) {
	if _, err := os.Stat(settings.ExpandHome(setting)); err == nil {
		return []string{settings.ExpandHome(setting)}
	}
	for _, path := range filepath.SplitList(setting) {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, settings.ExpandHome(path))
		}
	}
	return paths
}

// LoadTexturePack reads the packs that the texture_pack setting names, and lists the files that it had to skip.
func LoadTexturePack(setting string) (pack *render.TexturePack, skipped []error, err error) {
	paths := packPaths(setting)
	if paths == nil {
		return nil, nil, nil
	}
	return render.LoadTexturePacks(paths...)
}

var registering sync.Once

// RegisterPackBlocks takes the packs' models and mods' blocks, on its first call
// only: a block's name keeps the look that it had when it was first read.
func RegisterPackBlocks(app *cli.App, setting string) {
	registering.Do(func() {
		if paths := packPaths(setting); paths != nil {
			skipped, _ := render.RegisterPackBlocks(paths...) // Whoever draws reports a pack that cannot be opened.
			for _, problem := range skipped {
				app.Logf("yonder: %v", problem)
			}
		}
	})
}
