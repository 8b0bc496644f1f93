package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
