package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// DefaultFile returns the path of the user's settings.
func DefaultFile() string {
	return filepath.Join(folder(os.UserConfigDir, "XDG_CONFIG_HOME", ".config"), "settings.toml")
}

// DataDir returns the folder of the user's worlds, pictures, films and traces.
func DataDir() string { return folder(os.UserConfigDir, "XDG_DATA_HOME", ".local/share") }

// WorldsDir returns the folder that holds the worlds of the start screen.
func WorldsDir() string { return filepath.Join(DataDir(), "worlds") }

// CacheDir returns the folder of whatever can be made again.
func CacheDir() string { return folder(os.UserCacheDir, "XDG_CACHE_HOME", ".cache") }

// folder is under the system's standard one. Linux follows the XDG specification,
// which has a folder for data too, and says to ignore a relative path.
func folder(standard func() (string, error), variable, underHome string) string {
	if base, err := standard(); err == nil && runtime.GOOS != "linux" {
		return filepath.Join(base, "yonder")
	}
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = ExpandHome("~/" + underHome)
	}
	return filepath.Join(base, "yonder")
}

// ExpandHome reads a leading ~ as a shell would, for a path that has not been through one.
func ExpandHome(path string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/"); found {
		home, _ := os.UserHomeDir() // With no home, the working folder serves.
		return filepath.Join(home, rest)
	}
	return path
}
