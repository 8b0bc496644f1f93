package actors

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"log/slog"
	"time"

	"github.com/yonder/yonder/actors/internal/guest"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/world/gen"
	"github.com/yonder/yonder/world/save"
)

// JoinConfig describes a Link.
type JoinConfig struct {
	Invite string
	// Key is who the player is: their undo, their place and their name go with it. Nil makes one for this link alone.
	Key  ed25519.PrivateKey
	Name string
	// KeepName leaves a player whom the server knows the name that they have.
	KeepName bool
	// Avatar shows the player in the world, wearing Skin, which is a PNG of at most 64 KiB or nil.
	Avatar bool
	Skin   []byte
	// Patience is how long a link that has dropped is tried for. Zero means for ever.
	Patience time.Duration
	// World is as for OpenWorld, with no Save. Its Terrain is used if the server's world has it.
	// Ground that can be neither that nor a built-in terrain comes from the server.
	World WorldConfig
}

// Link is a connection to a server, which is made again whenever it drops. Any goroutine may use it.
// If it ends for good, its world's calls and its viewers' frames return a *LinkError.
type Link struct {
	world *World
	guest *guest.Guest
}

// Pose is where a player is, and what they are doing.
type Pose = link.Pose

// Player is someone who is seen in a shared world: their Number, Name and Role, and HasSkin.
type Player = guest.Player

// Sighting is a Pose of the player with a Number, and when it was Sent and Arrived.
type Sighting = guest.Sighting

// ChatLine is some Text From a player, or from nobody if it is the server's own.
type ChatLine = guest.Line

// Join connects to a server, and opens its world.
func Join(ctx context.Context, c JoinConfig) (*Link, error) {
	invite, err := link.ParseInvite(c.Invite)
	if err = cmp.Or(err, system.CheckRange("a skin's bytes", int64(len(c.Skin)), 0, link.MaxSkinBytes)); err != nil {
		return nil, err
	}
	if c.Key == nil {
		c.Key = link.NewKey()
	} else if err := system.CheckRange("a key's bytes", int64(len(c.Key)), ed25519.PrivateKeySize, ed25519.PrivateKeySize); err != nil {
		return nil, err
	}
	w := c.World
	g, err := guest.Dial(ctx, guest.Config{
		Invite: invite, Key: c.Key, Name: c.Name, KeepName: c.KeepName, Avatar: c.Avatar, Skin: c.Skin, Patience: c.Patience, Terrain: w.Terrain, NoSIMD: w.NoSIMD,
		CacheDir: w.Storage.CacheDir, CacheBytes: w.Storage.CacheBytes, Log: cmp.Or(w.Log, slog.New(slog.DiscardHandler)),
	})
	if err != nil {
		return nil, err
	}
	w.Terrain, w.Storage.Save, w.Name = g.Terrain, nil, g.WorldName
	joined, err := openWorld(w, g)
	if err != nil {
		g.Close()
		return nil, err
	}
	return &Link{joined, g}, nil
}

// World returns the server's world. A batch shows in it at once, and is put back if the server refuses it.
func (l *Link) World() *World { return l.world }

// Welcome is what a server says of its world.
type Welcome struct {
	// WorldID tells the world from every other, and is safe in a file's name.
	WorldID   string
	WorldName string
	// Dimension is set for land that was imported from Minecraft.
	Dimension string
	Spawn     gen.Spawn
	// Place is where the player last was, or nil. World.SavePlayer stores it.
	Place *save.Player
}

// Welcome returns what the server said when it was joined.
func (l *Link) Welcome() Welcome {
	return Welcome{l.guest.ID(), l.guest.WorldName, l.guest.Dimension, l.guest.Spawn, l.guest.Place}
}

// Connected reports whether the link is up.
func (l *Link) Connected() bool { return l.guest.Connection() != nil }

// Bytes returns how much has crossed the socket.
func (l *Link) Bytes() (received, sent int64) { return l.guest.Bytes() }

// You returns the player, by the name that the server has given them.
func (l *Link) You() Player { return l.guest.You() }

// Players returns the others who are seen in the world, by name. Do not change the list.
func (l *Link) Players() []Player { return l.guest.Players() }

// Take returns the poses and the chat that have come since its last call.
func (l *Link) Take() ([]Sighting, []ChatLine) { return l.guest.Take() }

// SendPose shows the others where the player is. Call it 10 to 20 times a second.
func (l *Link) SendPose(pose Pose) { l.guest.SendPose(pose) }

// Skin returns another player's skin as they sent it, unchecked, or nil.
func (l *Link) Skin(ctx context.Context, number uint32) ([]byte, error) {
	return l.guest.Skin(ctx, number)
}

// Say sends a line of chat to everyone. It reports false if the link is down.
func (l *Link) Say(text string) bool {
	return l.guest.Send(&wire.ToServer{Chat: link.Clean(text, link.MaxChatRunes)})
}

// Clock returns the time of day, and whether the server has told it yet.
func (l *Link) Clock() (Clock, bool) { return l.guest.Clock() }

// SetClock sets everyone's time of day, for a builder, and for the owner the length of a day too.
func (l *Link) SetClock(clock Clock) { l.guest.Send(&wire.ToServer{Clock: clock.Wire()}) }

// Close waits a while for the server to store the player's batches, closes the world, and leaves.
func (l *Link) Close() error {
	defer l.guest.Close()
	return l.world.Close()
}
