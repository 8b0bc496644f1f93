package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yonder/yonder/world/archive"
)

const (
	// A folder is searched this deep for a world. An archive, which has no more than was put in it, is searched deeper.
	folderDepth, archiveDepth = 3, 12
	levelName                 = "level.dat"
	// A data pack's dimension may have slashes in its name.
	dimensionDepth = 6
)

var (
	regionPattern    = regexp.MustCompile(`(?i)^r\.(-?\d{1,7})\.(-?\d{1,7})\.mca$`)
	numberedPattern  = regexp.MustCompile(`(?i)^DIM-?\d+$`)
	dimensionPattern = regexp.MustCompile(`(?is)^(.*/)?dimensions/([a-z0-9_.-]+)/([a-z0-9_./-]+)$`)

	dimensionAliases = map[string]string{
		"0": Overworld, "dim0": Overworld,
		"nether": Nether, "dim-1": Nether, "-1": Nether,
		"end": End, "dim1": End, "1": End,
	}
	// A Bukkit server keeps these dimensions beside the world, in folders that add them to its name.
	serverSuffixes = map[string]string{Nether: "_nether", End: "_the_end"}
)

func regionNamed(name string) (file regionFile, named bool) {
	file = regionFile{name: name}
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

func isNamed(name, base string) bool { return strings.EqualFold(path.Base(name), base) }

// regionFiles lists a region folder. A region file that cannot be read is listed
// with its fault, and so is counted as damage.
func regionFiles(files fs.FS, dir string) (found []regionFile, skipped []SkippedFile, err error) {
	entries, err := fs.ReadDir(files, dir)
	places := map[[2]int32]int{}
	for _, entry := range entries {
		file, named := regionNamed(path.Join(dir, entry.Name()))
		if !named {
			if resemblesRegion(entry.Name()) {
				skipped = append(skipped, SkippedFile{entry.Name(), "the game reads only files named r.X.Z.mca"})
			}
			continue
		}
		if stat, err := fs.Stat(files, file.name); err != nil {
			file.fault = causeOf(err).Error()
		} else if file.describe(stat); !stat.Mode().IsRegular() {
			file.fault = "it is not a file"
		}
		place, taken := places[[2]int32{file.x, file.z}]
		if !taken {
			places[[2]int32{file.x, file.z}], found = len(found), append(found, file)
			continue
		}
		if entry.Name() == fmt.Sprintf("r.%d.%d.mca", file.x, file.z) {
			found[place], file = file, found[place]
		}
		skipped = append(skipped, SkippedFile{path.Base(file.name), path.Base(found[place].name) + " holds the same region"})
	}
	return found, skipped, err
}

// resemblesRegion is true of copies, such as "r.0.0 (1).mca", and of other servers' formats, such as r.0.0.linear.
func resemblesRegion(name string) bool {
	name = strings.ToLower(name)
	return name[0] != '.' && !isMcRegion(name) && (strings.HasPrefix(name, "r.") || strings.Contains(name, ".mca"))
}

// causeOf drops the path from an error, for a message that names the file already.
func causeOf(err error) error {
	if withPath, is := errors.AsType[*fs.PathError](err); is {
		return withPath.Err
	}
	return err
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

func has(files fs.FS, dir, name string) bool {
	return holds(files, dir, func(other string) bool { return strings.EqualFold(name, other) })
}

// isSave reports whether a folder is a save or a part of one. A folder that is
// only called region or dimensions is not: mods and plugins have those.
func isSave(files fs.FS, dir string) bool {
	return has(files, dir, levelName) || refuseNonTerrain(dir) == nil && slices.ContainsFunc(regionDirs(files, dir), func(dir string) bool {
		return holds(files, dir, func(name string) bool { return regionPattern.MatchString(name) || isMcRegion(name) })
	})
}

// serverWorld returns the overworld's folder and a dimension, if dir is named as a server names that dimension.
func serverWorld(dir string) (overworldDir, dimension string) {
	for dimension, suffix := range serverSuffixes {
		if cut := len(dir) - len(suffix); cut > 0 && strings.EqualFold(dir[cut:], suffix) {
			return dir[:cut], dimension
		}
	}
	return dir, ""
}

// findSave returns dir if it is a save or a part of one, and else the only save beneath it.
func (s *Source) findSave(dir string, depth int) (string, *Error) {
	if _, err := fs.ReadDir(s.files, dir); err != nil {
		return "", unreadable(causeOf(err))
	}
	all := archive.Find(s.files, dir, depth, func(dir string) bool { return isSave(s.files, dir) })
	var saves, names []string
	for _, save := range all {
		if overworldDir, dimension := serverWorld(save); dimension == "" || !slices.Contains(all, overworldDir) {
			saves, names = append(saves, save), append(names, strconv.Quote(strings.TrimPrefix(save, dir+"/")))
		}
	}
	if len(saves) > 1 {
		return "", refusal(CodeSeveralWorlds, fmt.Sprintf("it holds %d worlds: %s", len(saves), strings.Join(names[:min(len(names), 8)], ", ")),
			fmt.Sprintf("name one of them, as in %q", path.Join(s.name, strings.TrimPrefix(saves[0], dir+"/"))))
	}
	return append(saves, dir)[0], nil
}

func refuseNonTerrain(dir string) *Error {
	if name := strings.ToLower(path.Base(dir)); name == "entities" || name == "poi" {
		return refusal(CodeNoRegions, fmt.Sprintf("the files in %s/ hold no terrain", name), "name the save folder, or the region folder beside this one")
	}
	return nil
}

// dimensionAt returns the dimension that a folder of region files belongs to,
// going by its path, and the folder of its save.
func dimensionAt(regionDir string) (dimension, saveDir string) {
	dir := regionDir
	if isNamed(dir, "region") {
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

// regionDirs returns the folders of a save that may hold region files. The newer layout comes last.
func regionDirs(files fs.FS, dir string) []string {
	dirs := []string{dir}
	var modern string
	for _, entry := range entriesOf(files, dir) {
		switch child := path.Join(dir, entry.Name()); {
		case isNamed(child, "region"):
			dirs = append(dirs, child)
		case isNamed(child, "dimensions"):
			modern = child
		case numberedPattern.MatchString(entry.Name()):
			dirs = appendRegionDirs(dirs, files, child, 0)
		}
	}
	if modern != "" {
		dirs = appendRegionDirs(dirs, files, modern, dimensionDepth)
	}
	return dirs
}

func findDimensions(files fs.FS, dir string) (found foundDimensions, refused *Error) {
	if refused = refuseNonTerrain(dir); refused != nil {
		return found, refused
	}
	candidates := regionDirs(files, dir)
	// A server's own folders come last, and so win over any that the world had before it was moved there.
	for dimension, suffix := range serverSuffixes {
		for _, candidate := range regionDirs(files, dir+suffix) {
			if its, _ := dimensionAt(candidate); its == dimension {
				candidates = append(candidates, candidate)
			}
		}
	}
	found.regionDirs = map[string]string{}
	old := false
	for _, candidate := range candidates {
		// A folder that cannot be listed is kept, so that asking for it gives the cause.
		if _, err := fs.ReadDir(files, candidate); err != nil || holds(files, candidate, regionPattern.MatchString) {
			dimension, _ := dimensionAt(candidate)
			found.regionDirs[dimension] = candidate
		}
		old = old || holds(files, candidate, isMcRegion)
	}
	found.named, _ = dimensionAt(dir)
	if _, dimension := serverWorld(dir); found.regionDirs[found.named] == "" && dimension != "" {
		found.named = dimension
	}
	switch {
	case len(found.regionDirs) > 0:
		return found, nil
	case has(files, dir, "db"):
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
		case isNamed(child, "region"):
			dirs = append(dirs, child)
		case depth > 0:
			dirs = appendRegionDirs(dirs, files, child, depth-1)
		}
	}
	return dirs
}
