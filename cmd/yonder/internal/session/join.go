package session

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

// scriptPatience is how long a command tries a link that has dropped. A player's is tried until they leave.
const scriptPatience = 30 * time.Second

// Script returns how a command joins: with no avatar, and not waiting for ever.
func Script(invite string) actors.JoinConfig {
	return actors.JoinConfig{Invite: invite, Patience: scriptPatience}
}

// Connect joins a server as this user, whose key is made the first time.
func Connect(ctx context.Context, s settings.Settings, config actors.JoinConfig) (link *actors.Link, err error) {
	if config.Key, err = playerKey(); err != nil {
		return nil, err
	}
	// A script reads no settings file, and must not rename the player for that.
	config.Name, config.KeepName = s.PlayerName(), s.Name == "" && !config.Avatar
	return actors.Join(ctx, config)
}

// Join opens the world of a server.
func Join(ctx context.Context, app *cli.App, s settings.Settings, config actors.JoinConfig) (w *World, err error) {
	RegisterPackBlocks(app, s.TexturePack)
	config.World = worldConfig(app, s)
	config.World.Storage = actors.StorageConfig{CacheDir: settings.CacheDir(), CacheBytes: s.CacheSizeBytes}
	if config.World.Observer, err = app.Observe(); err != nil {
		return nil, err
	}
	link, err := Connect(ctx, s, config)
	if err != nil {
		return nil, err
	}
	welcome := link.Welcome()
	return &World{
		World: link.World(), Link: link, Name: welcome.WorldName, Dimension: welcome.Dimension, Spawn: func() gen.Spawn { return welcome.Spawn },
	}, nil
}

// Player returns what play resumes from, if there is any.
func (w *World) Player() (saved save.Player, found bool) {
	switch {
	case w.Save != nil:
		return w.Save.Player()
	case w.Link != nil && w.Link.Welcome().Place != nil:
		return *w.Link.Welcome().Place, true
	}
	return saved, false
}

// Network is what has crossed a link.
type Network struct {
	BytesReceived int64 `json:"bytes_received"`
	BytesSent     int64 `json:"bytes_sent"`
}

// Network returns nil unless the world is a joined one.
func (w *World) Network() *Network {
	if w.Link == nil {
		return nil
	}
	received, sent := w.Link.Bytes()
	return &Network{received, sent}
}

// playerKey returns the key that servers know this user by. Only they can read its file.
func playerKey() (ed25519.PrivateKey, error) {
	path := filepath.Join(settings.DataDir(), "player.key")
	seed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeKey(path); err == nil {
			seed, err = os.ReadFile(path)
		}
	}
	if err == nil && len(seed) != ed25519.SeedSize {
		err = errors.New("it is damaged")
	}
	if err != nil {
		return nil, &problem.Error{
			Code: "bad-player-key", Message: fmt.Sprintf("cannot use your player key %s: %v", path, err), Path: path,
			Expected: "a file that Yonder made, in a folder that can be written", Hint: "restore it, or delete it to join as a new player",
		}
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

// makeKey gives a finished file its name, unless another command has just done so.
func makeKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "player.key.*")
	if err != nil {
		return err
	}
	_, err = io.CopyN(draft, rand.Reader, ed25519.SeedSize)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), path)
}

// ServerConfig returns how a world is served at an address.
func (w *World) ServerConfig(s settings.Settings, listen string) actors.ServerConfig {
	return actors.ServerConfig{Name: w.Name, Listen: listen, Clock: actors.Clock{DayFraction: float64(UsualTime) / float64(coords.Day), DayMinutes: s.DayMinutes}}
}
