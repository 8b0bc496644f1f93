package anvil

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Pack writes a zip that opens as the same source: this dimension's regions, and what the save says of itself.
// It leaves out all else, such as the players' files.
func (s *Source) Pack(w io.Writer) error {
	namespace, name, custom := strings.Cut(s.Dimension, ":")
	if !custom {
		namespace, name = "minecraft", s.Dimension
	}
	dimensionDir, overworldDir := path.Join("dimensions", namespace, name), "dimensions/minecraft/overworld"
	// Both map a name in the zip to the source's.
	optional := map[string]string{
		levelName: path.Join(s.saveDir, levelName), levelName + "_old": path.Join(s.saveDir, levelName+"_old"),
		settingsName: path.Join(s.saveDir, settingsName), path.Join(overworldDir, settingsName): path.Join(s.saveDir, overworldDir, settingsName),
	}
	optional[path.Join(dimensionDir, settingsName)] = path.Join(path.Dir(s.regionDir), settingsName)
	needed := map[string]string{}
	for _, tile := range s.Tiles {
		needed[fmt.Sprintf("%s/region/r.%d.%d.mca", dimensionDir, tile.file.x, tile.file.z)] = tile.file.name
	}
	for _, entry := range entriesOf(s.files, s.regionDir) {
		if strings.EqualFold(path.Ext(entry.Name()), ".mcc") {
			needed[path.Join(dimensionDir, "region", entry.Name())] = path.Join(s.regionDir, entry.Name())
		}
	}
	packed := zip.NewWriter(w)
	maps.Copy(optional, needed)
	for _, name := range slices.Sorted(maps.Keys(optional)) {
		if err := s.packFile(packed, name, optional[name]); err != nil && (needed[name] != "" || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
	}
	return packed.Close()
}

func (s *Source) packFile(packed *zip.Writer, name, from string) error {
	file, err := s.files.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return err
	} else if err != nil {
		refused := unreadable(fmt.Errorf("%s: %w", path.Base(from), causeOf(err)))
		refused.Source = s.name
		return refused
	}
	defer file.Close()
	w, err := packed.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}) // Chunks are compressed already.
	if err == nil {
		_, err = io.Copy(w, file)
	}
	return err
}
