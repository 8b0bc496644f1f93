package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

// gameFolders returns where launchers keep the game, whether or not they do here.
func gameFolders() []string {
	home := settings.ExpandHome("~/")
	// It is %APPDATA% on Windows, and Application Support on macOS.
	applications, _ := os.UserConfigDir()
	flatpaks := filepath.Join(home, ".var/app")
	folders := []string{
		filepath.Join(applications, ".minecraft"), filepath.Join(applications, "minecraft"), filepath.Join(home, ".minecraft"),
		filepath.Join(flatpaks, "com.mojang.Minecraft/.minecraft"), filepath.Join(flatpaks, "com.mojang.Minecraft/data/minecraft"),
	}
	for _, data := range []string{
		applications, cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share")),
		filepath.Join(flatpaks, "org.prismlauncher.PrismLauncher/data"),
	} {
		for _, instance := range foldersIn(filepath.Join(data, "PrismLauncher/instances")) {
			folders = append(folders, filepath.Join(instance, "minecraft"), filepath.Join(instance, ".minecraft"))
		}
	}
	return folders
}

// minecraftSaves lists the worlds of the usual launchers. One that is linked into several is listed once.
func minecraftSaves() (saves []string) {
	var seen []os.FileInfo
	for _, game := range gameFolders() {
		for _, dir := range foldersIn(filepath.Join(game, "saves")) {
			if stat, err := os.Stat(dir); err == nil && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(stat, other) }) {
				saves, seen = append(saves, dir), append(seen, stat)
			}
		}
	}
	return saves
}

func foldersIn(dir string) (folders []string) {
	entries, _ := os.ReadDir(dir) // Most people have few of them.
	for _, entry := range entries {
		if stat, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && stat.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}
