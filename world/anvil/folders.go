package anvil

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const (
	// A zip, or a folder of saves, is searched this deep for a world.
	searchDepth = 3
	// A data pack's dimension may have slashes in its name.
	dimensionDepth = 6
)

var (
	regionPattern    = regexp.MustCompile(`(?i)^r\.(-?\d{1,7})\.(-?\d{1,7})\.mca$`)
	numberedPattern  = regexp.MustCompile(`^DIM-?\d+$`)
	dimensionPattern = regexp.MustCompile(`^(.*/)?dimensions/([a-z0-9_.-]+)/([a-z0-9_./-]+)$`)

	dimensionAliases = map[string]string{
		"0": Overworld, "dim0": Overworld,
		"nether": "the_nether", "dim-1": "the_nether", "-1": "the_nether",
		"end": "the_end", "dim1": "the_end", "1": "the_end",
	}
)

func regionNamed(name string, size int64) (file regionFile, named bool) {
	file = regionFile{name: name, size: size}
	parts := regionPattern.FindStringSubmatch(path.Base(name))
	if parts != nil {
		x, _ := strconv.Atoi(parts[1]) // The pattern admits only numbers that fit.
		z, _ := strconv.Atoi(parts[2])
		file.x, file.z = int32(x), int32(z)
	}
	return file, parts != nil
}

// entriesOf treats a folder that cannot be read as empty.
func entriesOf(files fs.FS, dir string) []fs.DirEntry {
	entries, _ := fs.ReadDir(files, dir)
	return entries
}

func regionFiles(files fs.FS, dir string) (found []regionFile) {
	for _, entry := range entriesOf(files, dir) {
		if file, named := regionNamed(path.Join(dir, entry.Name()), 0); named {
			if stat, err := fs.Stat(files, file.name); err == nil && stat.Mode().IsRegular() {
				file.size = stat.Size()
				found = append(found, file)
			}
		}
	}
	return found
}

func holds(files fs.FS, dir string, match func(name string) bool) bool {
	for _, entry := range entriesOf(files, dir) {
		if match(entry.Name()) {
			return true
		}
	}
	return false
}

func isMcRegion(name string) bool { return strings.EqualFold(path.Ext(name), ".mcr") }

func marksASave(name string) bool {
	return name == "level.dat" || name == "region" || name == "dimensions" || name == "db" ||
		numberedPattern.MatchString(name) || regionPattern.MatchString(name) || isMcRegion(name)
}

// findSave returns dir if it is a save or a part of one, and else the only save beneath it.
func findSave(files fs.FS, dir string) (string, *Error) {
	if _, err := fs.ReadDir(files, dir); err != nil {
		return "", unreadable(err)
	}
	candidates := []string{dir}
	for range searchDepth + 1 {
		var saves, names, deeper []string
		for _, candidate := range candidates {
			if holds(files, candidate, marksASave) {
				saves, names = append(saves, candidate), append(names, strconv.Quote(strings.TrimPrefix(candidate, dir+"/")))
			}
			for _, entry := range entriesOf(files, candidate) {
				if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "__MACOSX" {
					deeper = append(deeper, path.Join(candidate, name))
				}
			}
		}
		if len(saves) == 1 {
			return saves[0], nil
		} else if len(saves) > 1 {
			return "", refusal(CodeSeveralWorlds, fmt.Sprintf("it holds %d worlds: %s", len(saves), strings.Join(names[:min(len(names), 8)], ", ")),
				"name the folder of one of them; unpack a zip first")
		}
		candidates = deeper
	}
	return dir, nil
}

func refuseNonTerrain(dir string) *Error {
	if name := path.Base(dir); name == "entities" || name == "poi" {
		return refusal(CodeNoRegions, fmt.Sprintf("the files in %s/ hold no terrain", name), "name the save folder, or the region folder beside this one")
	}
	return nil
}

// dimensionAt returns the dimension that a folder of region files belongs to,
// going by its path, and the folder of its save.
func dimensionAt(regionDir string) (dimension, saveDir string) {
	dir := regionDir
	if path.Base(dir) == "region" {
		dir = path.Dir(dir)
	}
	if name := path.Base(dir); numberedPattern.MatchString(name) {
		return canonical(name), path.Dir(dir)
	}
	if parts := dimensionPattern.FindStringSubmatch(dir); parts != nil {
		return canonical(parts[2] + ":" + parts[3]), path.Clean(parts[1])
	}
	return Overworld, dir
}

func canonical(dimension string) string {
	name := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(dimension)), "minecraft:")
	return cmp.Or(dimensionAliases[name], name)
}

type foundDimensions struct {
	regionDirs map[string]string
	named      string // The dimension that the source's own path names.
}

// resolve returns the full name of the dimension that the user means.
func (f foundDimensions) resolve(wanted string) string {
	name := cmp.Or(canonical(wanted), f.named)
	var matches []string
	for full := range f.regionDirs {
		if strings.HasSuffix(full, ":"+name) && wanted != "" {
			matches = append(matches, full)
		}
	}
	if _, exact := f.regionDirs[name]; !exact && len(matches) == 1 {
		return matches[0]
	}
	return name
}

func findDimensions(files fs.FS, dir string) (found foundDimensions, refused *Error) {
	if refused = refuseNonTerrain(dir); refused != nil {
		return found, refused
	}
	candidates := []string{dir, path.Join(dir, "region")}
	for _, entry := range entriesOf(files, dir) {
		if numberedPattern.MatchString(entry.Name()) {
			candidates = append(candidates, path.Join(dir, entry.Name(), "region"))
		}
	}
	// The newer layout comes last, and so wins.
	candidates = appendRegionDirs(candidates, files, path.Join(dir, "dimensions"), dimensionDepth)
	found.regionDirs = map[string]string{}
	found.named, _ = dimensionAt(dir)
	old := false
	for _, candidate := range candidates {
		if holds(files, candidate, regionPattern.MatchString) {
			dimension, _ := dimensionAt(candidate)
			found.regionDirs[dimension] = candidate
		}
		old = old || holds(files, candidate, isMcRegion)
	}
	switch {
	case len(found.regionDirs) > 0:
		return found, nil
	case holds(files, dir, func(name string) bool { return name == "db" }):
		return found, bedrock()
	case old:
		return found, mcRegion()
	}
	return found, refusal(CodeNoRegions, "it holds no region files (r.X.Z.mca)", "name the folder that holds level.dat; the game keeps worlds in .minecraft/saves")
}

func appendRegionDirs(dirs []string, files fs.FS, dir string, depth int) []string {
	for _, entry := range entriesOf(files, dir) {
		switch child := path.Join(dir, entry.Name()); {
		case entry.Type().IsRegular():
		case entry.Name() == "region":
			dirs = append(dirs, child)
		case depth > 0:
			dirs = appendRegionDirs(dirs, files, child, depth-1)
		}
	}
	return dirs
}
