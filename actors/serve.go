package actors

import (
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/server"
)

// Role is what a player may do in a shared world.
type Role = link.Role

// The roles. Each may do all that the one before it may.
const (
	Visitor = link.Visitor // Looks round, and chats.
	Builder = link.Builder // Changes blocks and the time of day.
	Owner   = link.Owner   // Runs the server.
)

// Clock is a shared world's time of day: its DayFraction from 0 at midnight, and the DayMinutes that a day takes.
type Clock = link.Clock

// LinkError is a failure to serve, to join, or to stay joined.
type LinkError = link.Error

// ServerConfig describes a Server. docs/sharing.md has its limits.
type ServerConfig struct {
	// Name is what players see the world called.
	Name string
	// Listen is HOST:PORT. With no host it is loopback, with no port it is 9663, and port 0 picks one.
	Listen string
	// Advertise is the address in invites, if players reach the server by another.
	Advertise string
	// MaxPlayers bounds the connections. Zero means 1,100.
	MaxPlayers int
	// Clock gives the length of a day, and the time in a world that has never been served.
	Clock Clock
	// Private is for a server that only this program joins. Invites keep the address that they last had.
	Private bool
}

// Server shares a world with players. Any goroutine may use it.
type Server struct{ inner *server.Server }

// Serve shares a world that has a save. Its key, its secrets and its bans are kept in the save's folder.
func (w *World) Serve(config ServerConfig) (*Server, error) {
	inner, err := server.Start(w.host, server.Config(config))
	if err != nil {
		return nil, err
	}
	w.observer.Describe(w.host.Group, inner.Describe)
	return &Server{inner}, nil
}

// Invite returns what a player needs to join in a role. It is a secret.
func (s *Server) Invite(role Role) string { return s.inner.Invite(min(role, Owner)).String() }

// Failed is closed if the server cannot go on. Close then says why.
func (s *Server) Failed() <-chan struct{} { return s.inner.Failed() }

// Close tells the players, and stops. Close it before its world.
func (s *Server) Close() error { return s.inner.Close() }

// OwnersInvite returns how this machine reaches the server of the world in a folder, as its owner.
// The error for a world that has never been served is fs.ErrNotExist.
func OwnersInvite(dir string) (string, error) {
	invite, err := server.OwnersInvite(dir)
	return invite.String(), err
}
