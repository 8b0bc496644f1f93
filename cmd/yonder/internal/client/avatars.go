package client

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/avatar"
	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/render"
)

// avatars is the player's own body and camera, and the scene that every body is drawn in.
type avatars struct {
	scene  avatar.Scene
	own    avatar.Avatar
	camera avatar.Camera
	// pose is the player's in the last frame.
	pose avatar.Pose
	// skinPath is the setting that was last read, and skinFile the bytes there, or nil for the built-in skin.
	skinPath string
	skinFile []byte
}

// actAsAvatar follows a key that shows on the player's body.
func (c *client) actAsAvatar(action input.Action) {
	switch {
	case c.ui.InMenu():
	case action == input.Viewpoint:
		c.avatars.camera.Next()
	case action == input.Break || action == input.Place:
		c.avatars.pose.Swings++
	}
}

// showAvatars adds the player's body or hand to a view, and moves that to their camera.
func (c *client) showAvatars(view *render.View, elapsed time.Duration) {
	a, player := &c.avatars, c.model.Player
	if player == nil || view.SkipDraw {
		return
	}
	c.followSkin()
	const swingEvery = 200 * time.Millisecond
	swings := a.pose.Swings
	if player.UsingHand() && view.Clock/swingEvery != (view.Clock-elapsed)/swingEvery {
		swings++
	}
	a.pose = player.Pose()
	a.pose.Swings = swings
	a.own.Update(a.pose, elapsed)

	a.scene.Begin(c.config.textures)
	switch {
	case player.Zooming():
	case a.camera.Move(view, c.reach.Cells(), elapsed):
		a.scene.Add(&a.own)
	case c.ui.Screen() != ui.Bare && !c.play.screenshot && c.model.Builder.Tool == builder.Hand: // A tool's card lies in that corner.
		a.scene.AddHeld(&a.own, view, float64(c.size.X)/float64(c.size.Y))
	}
	c.showFriends(view.Eye)
	view.Models = a.scene.Models()
}

// followSkin reads the skin when its setting changes. One that cannot be read leaves the built-in one.
func (c *client) followSkin() {
	a, path := &c.avatars, c.model.Settings.Skin
	if path == a.skinPath {
		return
	}
	if a.skinPath, a.own.Skin, a.skinFile = path, nil, nil; path == "" {
		return
	}
	c.inBackground(func() func() {
		skin, file, err := avatar.ReadSkin(path)
		return func() {
			if c.complain(err); path == a.skinPath {
				a.own.Skin, a.skinFile = skin, file
			}
		}
	})
}
