package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
)

const mostRecentServers = 5

// The file holds invites, so only its owner can read it.
func serversFile() string { return filepath.Join(settings.DataDir(), "servers.json") }

// recentServers returns the last joined first. The list is only a convenience, so one that cannot be read is empty.
func recentServers() (servers []ui.Server) {
	if data, err := os.ReadFile(serversFile()); err != nil || json.Unmarshal(data, &servers) != nil {
		return nil
	}
	return servers
}

func rememberServer(server ui.Server) error {
	server.Invite = strings.Join(strings.Fields(server.Invite), "")
	servers := slices.Insert(slices.DeleteFunc(recentServers(), func(old ui.Server) bool { return old.Invite == server.Invite }), 0, server)
	data, _ := json.Marshal(servers[:min(len(servers), mostRecentServers)]) // It holds only strings.
	return os.WriteFile(serversFile(), data, 0o600)
}

// A player's home and waypoints in another's world stay on their own machine.
func joinedPlacesFile(link *actors.Link) string {
	return filepath.Join(settings.DataDir(), "places-"+link.Welcome().WorldID+".json")
}

func readJoinedPlaces(link *actors.Link, into *places.Places) error {
	data, err := os.ReadFile(joinedPlacesFile(link))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return cmp.Or(err, json.Unmarshal(data, into))
}

func writeJoinedPlaces(link *actors.Link, known *places.Places) error {
	path := joinedPlacesFile(link)
	data, err := json.Marshal(known)
	if err == nil {
		err = os.WriteFile(path+".new", data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
