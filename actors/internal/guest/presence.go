package guest

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

// What is kept for a program that is not looking.
const mostWaitingPoses, mostWaitingLines = 4096, 256

// Player is someone who is seen in the world.
type Player struct {
	// Number is theirs until they or the link drop.
	Number  uint32
	Name    string
	Role    link.Role
	HasSkin bool
}

// Sighting is one pose of another player's.
type Sighting struct {
	Number uint32
	Pose   link.Pose
	// Sent is by that player's own clock, and Arrived by ours.
	Sent    time.Duration
	Arrived time.Time
}

// Line is a line of chat. From is empty for the server's own words, and for comings and goings.
type Line struct{ From, Text string }

// Presence is what is known of the other players. Any goroutine may use it.
type Presence struct {
	started time.Time

	mu        sync.Mutex
	you       Player
	others    map[uint32]Player
	list      []Player // Of others, or nil if it is out of date.
	listed    bool     // This connection has sent its first list.
	sightings []Sighting
	lines     []Line
	clock     link.Clock
	clockAt   time.Time
}

func newPresence() *Presence { return &Presence{started: time.Now(), others: map[uint32]Player{}} }

func playerOf(w *wire.Player) Player {
	return Player{w.GetNumber(), link.Clean(w.GetName(), link.MaxNameRunes), link.Role(min(w.GetRole(), uint32(link.Owner))), w.GetHasSkin()}
}

func (p *Presence) welcome(you *wire.Player) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.you, p.others, p.list, p.listed, p.sightings = playerOf(you), map[uint32]Player{}, nil, false, nil
}

func (p *Presence) hear(m *wire.ToClient) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range m.Joined {
		if player := playerOf(w); player.Number != p.you.Number && len(p.others) < link.MaxPlayers {
			if p.others[player.Number], p.list = player, nil; p.listed {
				p.say(Line{Text: player.Name + " joined"})
			}
		}
	}
	for _, number := range m.Left {
		if player, known := p.others[number]; known {
			delete(p.others, number)
			p.list = nil
			p.say(Line{Text: player.Name + " left"})
		}
	}
	if m.Chat != nil {
		p.say(Line{link.Clean(m.Chat.From, link.MaxNameRunes), link.Clean(m.Chat.Text, link.MaxChatRunes)})
	}
	if clock, valid := link.ClockOf(m.Clock); valid {
		p.clock, p.clockAt = clock, time.Now()
	}
	p.listed = true
}

func (p *Presence) say(line Line) {
	p.lines = append(p.lines[max(len(p.lines)+1-mostWaitingLines, 0):], line)
}

func (p *Presence) hearPoses(datagram []byte) {
	var m wire.Poses
	if proto.Unmarshal(datagram, &m) != nil {
		return
	}
	now := time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pose := range m.Poses {
		if _, known := p.others[pose.Number]; known && link.ValidPose(pose) {
			sighting := Sighting{pose.Number, link.PoseOf(pose), time.Duration(pose.Millis) * time.Millisecond, now}
			p.sightings = append(p.sightings[max(len(p.sightings)+1-mostWaitingPoses, 0):], sighting)
		}
	}
}

// You returns the player, by the name that the server has given them.
func (p *Presence) You() Player {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.you
}

// Role returns the player's.
func (p *Presence) Role() link.Role { return p.You().Role }

// Players returns the others, by name. Do not change the list.
func (p *Presence) Players() []Player {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.list == nil {
		p.list = slices.SortedFunc(maps.Values(p.others), func(a, b Player) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Number, b.Number)) })
	}
	return p.list
}

// Take returns the poses and the chat that have come since its last call.
func (p *Presence) Take() (sightings []Sighting, lines []Line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	sightings, lines, p.sightings, p.lines = p.sightings, p.lines, nil, nil
	return sightings, lines
}

// Clock returns the time of day, and whether the server has told it yet.
func (p *Presence) Clock() (link.Clock, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.clock.After(time.Since(p.clockAt)), !p.clockAt.IsZero()
}
