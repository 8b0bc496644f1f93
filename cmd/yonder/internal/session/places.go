package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

// A player's home and waypoints in another's world stay on their own machine.
func (w *World) joinedPlacesFile() string {
	return filepath.Join(settings.DataDir(), "places-"+w.Link.Welcome().WorldID+".json")
}

// Places returns the player's home and waypoints. A throwaway world has none.
func (w *World) Places() (known places.Places, err error) {
	switch {
	case w.Save != nil:
		_, err = w.Save.Note(places.NoteName, &known)
	case w.Link != nil:
		data, readErr := os.ReadFile(w.joinedPlacesFile())
		if !errors.Is(readErr, fs.ErrNotExist) {
			err = cmp.Or(readErr, json.Unmarshal(data, &known))
		}
	}
	return known, err
}

// SavePlaces keeps what Places returns.
func (w *World) SavePlaces(known *places.Places) error {
	if w.Save != nil {
		return w.SaveNote(places.NoteName, known)
	}
	if w.Link == nil {
		return nil
	}
	path := w.joinedPlacesFile()
	data, err := json.Marshal(known)
	if err == nil {
		err = os.WriteFile(path+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
