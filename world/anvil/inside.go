package anvil

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/world/archive"
)

// RefuseInside refuses a folder to write to that lies within a Minecraft save,
// this one or any other, by whatever links it is reached.
func (s *Source) RefuseInside(dir string) error {
	target, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	own := s.ownFolders()
	for above := nearestReal(target); ; above = filepath.Dir(above) {
		stat, err := os.Stat(above)
		if err == nil && slices.ContainsFunc(own, func(o fs.FileInfo) bool { return os.SameFile(o, stat) }) || isWholeSave(above) {
			return &Error{Code: CodeInsideSource, Source: s.name, Cause: "the new world would lie inside the Minecraft save " + above + ", which is never written to",
				Expected: "a folder outside the source", Hint: "name another folder with --world"}
		}
		if above == filepath.Dir(above) {
			return nil
		}
	}
}

// nearestReal returns the longest part of a path that exists, with its links followed.
func nearestReal(name string) string {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if followed, err := filepath.EvalSymlinks(name); err == nil {
			return followed
		}
	}
	return name
}

// ownFolders returns the folders that are surely the source's. The one above a
// loose region folder, or round a loose region file, may be anybody's.
func (s *Source) ownFolders() (folders []fs.FileInfo) {
	if s.archive != nil {
		return nil
	}
	named := func(dir string) bool { return dir == s.given || strings.HasPrefix(dir, s.given+"/") }
	for _, dir := range []string{s.saveDir, path.Dir(s.regionDir), s.regionDir} {
		if stat, err := fs.Stat(s.files, dir); err == nil && (named(dir) || dir == s.regionDir && isNamed(dir, "region")) {
			folders = append(folders, stat)
		}
	}
	return folders
}

func isWholeSave(dir string) bool {
	files, err := archive.Open(dir)
	if err != nil {
		return false
	}
	defer files.Close()
	return has(files, ".", levelName) && len(regionDirs(files, ".")) > 1
}
