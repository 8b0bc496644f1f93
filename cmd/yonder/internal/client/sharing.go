package client

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/avatar"
	"github.com/yonder/yonder/cmd/yonder/internal/coords"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world"
)

const (
	poseInterval = 50 * time.Millisecond
	// A time of day that the player has set is shown for this long, by when the server's has caught up.
	clockGrace    = 500 * time.Millisecond
	mostChatLines = 100
)

// sharing is the player's part in a shared world: one that they have joined, or their own, whose server they join too.
type sharing struct {
	link    *actors.Link
	server  *actors.Server // Set for their own world.
	started time.Time
	friends map[uint32]*friend
	// fetchingSkin keeps to one skin at a time, so that a crowd's do not hold up the land.
	fetchingSkin bool

	poseSentAt, clockSetAt time.Time
	shownTime              time.Duration
}

type friend struct {
	avatar.Avatar
	track     avatar.Track
	wantsSkin bool
	pose      avatar.Pose
	seen      bool
}

func newSharing(link *actors.Link) *sharing {
	return &sharing{link: link, started: time.Now(), friends: map[uint32]*friend{}}
}

// asPlayer returns how to join with an avatar. It reads the skin, so it belongs off the main thread.
func asPlayer(invite string, s settings.Settings) actors.JoinConfig {
	config := actors.JoinConfig{Invite: invite, Avatar: true}
	if s.Skin != "" {
		_, config.Skin, _ = avatar.ReadSkin(s.Skin) // The player is told of a bad one when their own body is drawn.
	}
	return config
}

// serveSharing does what has been asked on the screens of a shared world.
func (c *client) serveSharing(request ui.Request) {
	switch r := request.(type) {
	case ui.JoinServer:
		c.join(r.Invite)
	case ui.Share:
		if c.stopSharing(); !r.Stop {
			c.complain(c.share(r.OtherMachines))
		}
	case ui.Say:
		if c.sharing != nil && !c.sharing.link.Say(r.Text) {
			c.ui.Warn("That was not sent, as the link has dropped.")
		}
	case ui.CopyText:
		c.window.Copy(r.Text)
	}
}

// join connects while the start screen stays up. The world is entered by followJoining, which may fail as a chore cannot.
func (c *client) join(invite string) {
	s := c.model.Settings
	c.model.Joining = true
	c.inBackground(func() func() {
		w, err := session.Join(context.Background(), c.app, s, asPlayer(invite, s))
		return func() {
			c.model.Joining = false
			if c.complain(err); err == nil && (c.ui.Screen() != ui.Join || c.quit || c.window.Closing()) {
				c.complain(w.Close()) // The player has thought better of it.
			} else if err == nil {
				c.joined, c.invite = w, invite
				c.complain(rememberServer(ui.Server{Name: w.Name, Invite: invite}))
			}
		}
	})
}

func (c *client) followJoining() error {
	w := c.joined
	if c.joined = nil; w == nil {
		return nil
	}
	return c.enter(w)
}

// joinFirstWorld joins the world of --join. Later throwaway worlds are not that one.
func (c *client) joinFirstWorld(ctx context.Context) error {
	invite := c.app.Join
	c.app.Join, c.invite = "", invite
	w, err := session.Join(ctx, c.app, c.model.Settings, asPlayer(invite, c.model.Settings))
	if err != nil {
		return err
	}
	c.complain(rememberServer(ui.Server{Name: w.Name, Invite: invite}))
	return c.enter(w)
}

// share serves the open world. The player goes on editing it directly, and joins it only to see and be seen.
func (c *client) share(otherMachines bool) error {
	w, s, listen := c.session.World, c.model.Settings, "127.0.0.1"
	if otherMachines {
		listen = "0.0.0.0"
	}
	server, err := w.Serve(w.ServerConfig(s, listen))
	if err != nil && !otherMachines { // Another world on this machine may have the usual port.
		server, err = w.Serve(w.ServerConfig(s, listen+":0"))
	}
	if err != nil {
		return err
	}
	var link *actors.Link
	own, err := actors.OwnersInvite(w.Save.Info().Dir)
	if err == nil {
		link, err = session.Connect(context.Background(), s, asPlayer(own, s))
	}
	if err != nil {
		return errors.Join(err, server.Close())
	}
	c.sharing = newSharing(link)
	c.sharing.server = server
	c.model.Sharing = ui.Sharing{Invites: []string{server.Invite(actors.Builder), server.Invite(actors.Visitor)}, OtherMachines: otherMachines}
	c.setClock()
	c.trace("sharing", c.model.Sharing.Invites[0])
	return nil
}

// stopSharing ends the player's own server. A joined world's link goes with that world.
func (c *client) stopSharing() {
	if s := c.sharing; s != nil && s.server != nil {
		c.complain(errors.Join(s.link.Close(), s.server.Close()))
	}
	c.sharing, c.model.Sharing = nil, ui.Sharing{}
}

// survive takes the player back to the start screen if an error only means that a link has ended.
func (c *client) survive(err error) error {
	if _, ended := errors.AsType[*actors.LinkError](err); !ended || c.session == nil {
		return err
	}
	c.complain(err)
	return c.showStart()
}

func (c *client) setClock() {
	s := c.sharing
	s.link.SetClock(actors.Clock{DayFraction: float64(c.model.TimeOfDay) / float64(coords.Day), DayMinutes: c.model.Settings.DayMinutes})
	s.clockSetAt = time.Now()
}

// followSharing tells the server of the player, and takes in what it has said of the others.
func (c *client) followSharing(elapsed time.Duration) {
	s, m := c.sharing, &c.model
	if s == nil {
		return
	}
	you := s.link.You()
	m.Sharing.Active, m.Sharing.Connected, m.Sharing.You = true, s.link.Connected(), ui.Friend{Name: you.Name, Role: you.Role.String()}
	if c.ui.Dragging() && c.ui.Screen() == ui.Paused && m.TimeOfDay != s.shownTime && you.Role >= actors.Builder {
		c.setClock()
	} else if clock, known := s.link.Clock(); known && time.Since(s.clockSetAt) > clockGrace {
		m.TimeOfDay = time.Duration(clock.DayFraction*float64(coords.Day)) % coords.Day
	}
	s.shownTime = m.TimeOfDay
	if time.Since(s.poseSentAt) >= poseInterval {
		pose := m.Player.Pose()
		pose.Swings, s.poseSentAt = c.avatars.pose.Swings, time.Now()
		s.link.SendPose(actors.Pose(pose))
	}
	sightings, lines := s.link.Take()
	for _, line := range lines {
		c.trace("chat", strings.TrimPrefix(line.From+": "+line.Text, ": "))
		m.Sharing.Chat = append(m.Sharing.Chat[max(len(m.Sharing.Chat)+1-mostChatLines, 0):], ui.ChatLine{From: line.From, Text: line.Text, At: time.Now()})
	}
	c.followFriends(sightings, elapsed)
}

func (c *client) followFriends(sightings []actors.Sighting, elapsed time.Duration) {
	s, shown := c.sharing, &c.model.Sharing.Friends
	players := s.link.Players()
	for _, p := range players {
		if s.friends[p.Number] == nil {
			s.friends[p.Number] = &friend{Avatar: avatar.Avatar{ID: p.Number}, wantsSkin: p.HasSkin}
		}
	}
	if len(s.friends) > len(players) {
		maps.DeleteFunc(s.friends, func(number uint32, _ *friend) bool {
			return !slices.ContainsFunc(players, func(p actors.Player) bool { return p.Number == number })
		})
	}
	for _, seen := range sightings {
		if f := s.friends[seen.Number]; f != nil {
			f.track.Add(avatar.Pose(seen.Pose), seen.Sent, seen.Arrived.Sub(s.started))
		}
	}
	*shown = (*shown)[:0]
	for _, p := range players {
		f := s.friends[p.Number]
		if f.pose, f.seen = f.track.At(time.Since(s.started)); f.seen {
			f.Update(f.pose, elapsed)
		}
		if f.wantsSkin && !s.fetchingSkin && s.link.Connected() {
			c.fetchSkin(s, p.Number, f)
		}
		*shown = append(*shown, ui.Friend{Name: p.Name, Role: p.Role.String(), Place: places.Place{Feet: f.pose.Feet, Yaw: f.pose.Yaw}, Seen: f.seen})
	}
}

// fetchSkin leaves the built-in skin on one whose own cannot be had or read.
func (c *client) fetchSkin(s *sharing, number uint32, f *friend) {
	const patience = 3 * time.Second
	s.fetchingSkin, f.wantsSkin = true, false
	c.inBackground(func() func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		data, _ := s.link.Skin(ctx, number)
		skin, _ := avatar.ParseSkin(data)
		return func() { s.fetchingSkin, f.Skin = false, skin }
	})
}

// showFriends adds those who are near enough to be more than a name tag. One whose body holds the eye, as at the spawn, would fill the view.
func (c *client) showFriends(eye world.Point) {
	const seenBlocks, bodyRadius, bodyHeight = 2000, 0.7, 2.2
	if c.sharing == nil {
		return
	}
	for _, f := range c.sharing.friends {
		up := eye.Sub(f.pose.Feet)
		within := math.Hypot(up[0], up[2]) < bodyRadius && up[1] > 0 && up[1] < bodyHeight
		if f.seen && !within && up.Len() < seenBlocks {
			c.avatars.scene.Add(&f.Avatar)
		}
	}
}
