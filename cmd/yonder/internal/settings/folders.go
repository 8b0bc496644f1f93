package settings

import (
	"os"
	"path/filepath"
)

// DefaultFile returns the path of the user's settings.
func DefaultFile() string {
	return filepath.Join(folder("XDG_CONFIG_HOME", ".config"), "settings.toml")
}

// DataDir returns the folder of the user's worlds, screenshots and recordings.
func DataDir() string { return folder("XDG_DATA_HOME", ".local/share") }

// WorldsDir returns the folder that holds the worlds of the start screen.
func WorldsDir() string { return filepath.Join(DataDir(), "worlds") }

// CacheDir returns the folder of whatever can be made again.
func CacheDir() string { return folder("XDG_CACHE_HOME", ".cache") }

// folder follows the XDG specification, which says to ignore a relative path.
func folder(variable, underHome string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, _ := os.UserHomeDir() // With no home, the working folder serves.
		base = filepath.Join(home, underHome)
	}
	return filepath.Join(base, "yonder")
}
