package client

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
)

type importJob struct {
	dir string
}

// minecraftSaves lists the worlds of the usual launcher.
func minecraftSaves() []string {
	folder := settings.ExpandHome("~/.minecraft/saves")
	entries, _ := os.ReadDir(folder) // Most people have none.
	var saves []string
	for _, entry := range entries {
		if entry.IsDir() {
			saves = append(saves, filepath.Join(folder, entry.Name()))
		}
	}
	return saves
}

// importDir names the world after its source, so that importing again resumes or updates it.
func importDir(source, dimension string) string {
	name := strings.TrimSuffix(filepath.Base(source), ".zip")
	if name == "region" {
		name = filepath.Base(filepath.Dir(source))
	}
	if dimension != "overworld" {
		name += " (" + dimension + ")"
	}
	return filepath.Join(settings.WorldsDir(), name)
}

func (c *client) startImport(ui.StartImport) error { return errors.ErrUnsupported }
func (c *client) followImport() error              { return nil }
func (c *client) stopImport()                      {}
