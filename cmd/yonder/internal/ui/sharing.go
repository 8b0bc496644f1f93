package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/render"
)

// Sharing is the shared world that the player is in. It is zero in a world of their own.
type Sharing struct {
	Active, Connected bool
	You               Friend
	Friends           []Friend
	Chat              []ChatLine
	// Invites is set while the player's own world is shared: a builder's, and a visitor's.
	Invites       []string
	OtherMachines bool
}

// Friend is another player.
type Friend struct {
	Name, Role string
	// Place is good once they are Seen.
	Place places.Place
	Seen  bool
}

// ChatLine is some Text From a player, or from nobody.
type ChatLine struct {
	From, Text string
	At         time.Time
}

// Server is one that the player has joined before.
type Server struct {
	Name   string `json:"name"`
	Invite string `json:"invite"`
}

// The requests of a shared world.
type (
	// JoinServer joins the world of an invite.
	JoinServer struct {
		request
		Invite string
	}
	// Share lets friends join the open world, or with Stop sends them away.
	Share struct {
		request
		OtherMachines, Stop bool
	}
	// Say sends a line of chat.
	Say struct {
		request
		Text string
	}
	// CopyText puts text on the desktop's clipboard.
	CopyText struct {
		request
		Text string
	}
)

// sharingForms holds what has been entered on the screens of this file.
type sharingForms struct {
	invite, chat  string
	otherMachines bool
}

// addressOf returns the part of an invite that is no secret.
func addressOf(invite string) string {
	address, _, _ := strings.Cut(strings.TrimPrefix(invite, "yonder://"), "/")
	return address
}

func (u *UI) drawJoin(whole box) {
	const serverHeight, mostListed = 40, 5
	listed := min(len(u.Servers), mostListed)
	_, body := u.dialog(whole, 560, 236+float64(listed*serverHeight+min(listed, 1)*24), "Join a friend")
	if u.fresh {
		u.sharing.invite = ""
	}
	if u.Joining {
		u.paragraph(&body, mist, "Connecting…")
		return
	}
	u.fieldTitle(&body, "Paste the invite that they sent you")
	entered := u.field("invite", nextRow(&body), "yonder://…", &u.sharing.invite, u.fresh)
	if u.footer(&body, primary, "Join") || entered {
		u.ask(JoinServer{Invite: u.sharing.invite})
	}
	if listed > 0 {
		u.fieldTitle(&body, "Recent servers")
	}
	for i, server := range u.Servers[:listed] {
		row := body.CutTop(serverHeight).Inset(0, 2)
		if u.namedButton(fmt.Sprint("server ", i), row, plain, "") {
			u.ask(JoinServer{Invite: server.Invite})
		}
		row = row.Inset(12, 0)
		u.label(row.CutRight(200), imgui.Small, mist, right, addressOf(server.Invite))
		u.label(row, imgui.Body, paper, left, server.Name)
	}
}

func (u *UI) drawInvite(whole box) {
	_, body := u.dialog(whole, 600, 340, "Invite friends")
	if u.Sharing.Invites == nil {
		u.paragraph(&body, mist, "Friends can join this world for as long as you are in it. You get an invite to send them, and nobody gets in without one.")
		body.CutTop(gap)
		row := nextRow(&body)
		u.label(row, imgui.Body, paper, left, "Let other machines connect")
		u.toggle("other machines", row, &u.sharing.otherMachines)
		u.paragraph(&body, mist, "That opens UDP port 9663 to your network. For friends beyond it, forward that port on your router.")
		if u.footer(&body, primary, "Start sharing") {
			u.ask(Share{OtherMachines: u.sharing.otherMachines})
		}
		return
	}
	reach := "Only this machine can join, at "
	if u.Sharing.OtherMachines {
		reach = "Your network can join, at "
	}
	u.paragraph(&body, mist, reach+addressOf(u.Sharing.Invites[0])+". Copy an invite, and send it only to those you trust.")
	body.CutTop(gap)
	for i, text := range [...]string{"Copy an invite to build", "Copy an invite to look round"} {
		if u.button(nextRow(&body), []look{primary, plain}[i], text) {
			u.ask(CopyText{Text: u.Sharing.Invites[i]})
			u.Notify("The invite is on the clipboard.")
		}
	}
	stop, done := halves(body.CutBottom(rowHeight))
	if u.button(stop, plain, "Stop sharing") {
		u.ask(Share{Stop: true})
	}
	if u.button(done, plain, "Done") {
		u.Show(Playing)
	}
}

func (u *UI) drawPlayers(whole box) {
	const friendHeight, buttonWidth = 40, 76
	friends := u.Sharing.Friends
	header, body := u.dialog(whole, 560, min(110+float64(len(friends)+1)*friendHeight, whole.H-60), "Players")
	if u.button(header.CutRight(90), plain, "Done") {
		u.Show(Playing)
	}
	own := body.CutTop(friendHeight)
	own.CutRight(buttonWidth)
	u.friendRow(own, u.Sharing.You, "you")
	u.g.Scroll("friends", body, float64(len(friends))*friendHeight, func(list box) {
		for i, f := range friends {
			row, away := list.CutTop(friendHeight), ""
			if button := row.CutRight(buttonWidth).Inset(0, 3); f.Seen {
				away = distance(f.Place.Feet.Sub(u.Player.Feet()).Len())
				if u.namedButton(fmt.Sprint("go to ", i), button, plain, "Go to") {
					u.ask(Visit{To: facing(f.Place)})
				}
			}
			u.friendRow(row, f, away)
		}
	})
}

func (u *UI) friendRow(row box, f Friend, remark string) {
	u.label(row.CutRight(100).Inset(10, 0), imgui.Small, mist, right, remark)
	u.label(row.CutRight(70), imgui.Small, mist, left, f.Role)
	u.label(row, imgui.Body, paper, left, f.Name)
}

// facing returns the place a few steps in front of someone, turned towards them.
func facing(them places.Place) places.Place {
	const steps = 3
	ahead := render.View{Yaw: them.Yaw}
	return places.Place{Feet: them.Feet.Add(ahead.Forward().Mul(steps)), Yaw: them.Yaw + math.Pi}
}

const (
	chatWidth = 420
	chatTime  = 12 * time.Second
)

// chatColumn lies at the left, above the hotbar.
func chatColumn(whole box) box { return box{X: 16, Y: whole.H / 3, W: chatWidth, H: whole.H*2/3 - 84} }

// drawChatLines draws upwards from the newest. In play each shows only for a while.
func (u *UI) drawChatLines(column box, all bool) {
	const padding = 6
	for _, line := range slices.Backward(u.Sharing.Chat) {
		text, colour := line.Text, mist
		if line.From != "" {
			text, colour = line.From+": "+line.Text, paper
		}
		w, h := u.g.Measure(imgui.Small, text, column.W-4*padding)
		if h+2*padding > column.H || !all && time.Since(line.At) > chatTime {
			return
		}
		row := column.CutBottom(h + 2*padding)
		row = row.CutLeft(w+4*padding).Inset(0, 1)
		u.g.Fill(row, night.Faded(0.7), 6)
		u.g.Text(imgui.Small, row.X+2*padding, row.Y+padding-1, colour, text, column.W-4*padding)
	}
}

func (u *UI) drawChat(whole box) {
	if u.fresh {
		u.sharing.chat = ""
	}
	u.drawFriendsAhead(whole)
	column := chatColumn(whole)
	entered := u.field("chat", column.CutBottom(rowHeight), "Say something, and press Enter", &u.sharing.chat, u.fresh)
	column.CutBottom(6)
	if u.drawChatLines(column, true); entered {
		u.ask(Say{Text: u.sharing.chat})
		u.Show(Playing)
	}
}

func (u *UI) drawSharingHUD(whole box) {
	if !u.Sharing.Active {
		return
	}
	u.drawFriendsAhead(whole)
	u.drawChatLines(chatColumn(whole), false)
	if !u.Sharing.Connected {
		u.drawTag(box{X: whole.W / 2, Y: 32}, "The link has dropped. Connecting again…", 1)
	}
}

// drawFriendsAhead draws name tags, to the horizon. Of tags that would overlap, only the first is drawn.
func (u *UI) drawFriendsAhead(whole box) {
	const headBlocks, farBlocks, mostTags, tagWidth, tagHeight = 2.1, 100, 64, 70, 21
	var drawn [mostTags]mgl64.Vec2
	count := 0
	for _, f := range u.Sharing.Friends {
		at, blocks, inView := u.project(whole, f.Place.Feet, headBlocks)
		overlaps := func(other mgl64.Vec2) bool {
			return math.Abs(other[0]-at[0]) < tagWidth && math.Abs(other[1]-at[1]) < tagHeight
		}
		if !f.Seen || !inView || count == mostTags || slices.ContainsFunc(drawn[:count], overlaps) {
			continue
		}
		if drawn[count], count = at, count+1; blocks < farBlocks {
			u.drawTag(box{X: at[0], Y: at[1] - 12}, f.Name, 1)
		} else {
			u.drawPin(at, f.Name+"  "+distance(blocks), amber, 1)
		}
	}
}

// eachFriend visits those whose place is known, for the map.
func (u *UI) eachFriend(visit func(name string, at places.Place, colour imgui.Colour)) {
	for _, f := range u.Sharing.Friends {
		if f.Seen {
			visit(f.Name, facing(f.Place), amber)
		}
	}
}
