package main

import (
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// Ann shares her world from the pause menu, and Bob joins it from the start screen. The clicks are placed for 960 by 540.
func TestFriendsJoinChatAndBuildThroughTheMenus(t *testing.T) {
	ann := newMason(newDesktop(t, "960x540"), mgl64.Vec3{0.5, 66, 40.5})
	ann.xdo("key Escape")
	ann.await("screen: paused")
	ann.click(320, 283)
	ann.await("screen: invite")
	ann.click(620, 397)
	ann.await("sharing: yonder://")
	ann.xdo("key Escape")
	ann.await("screen: playing")
	invite := regexp.MustCompile(`yonder://\S+`).FindString(ann.log.String())

	d := newDesktop(t, "960x540")
	bob := d.play("--backend", "null", "--size", "960x540", "--set", "name=Bob")
	bob.click(265, 328)
	bob.await("screen: join")
	bob.xdo("type --delay 1 %s", invite)
	bob.xdo("key Return")
	bob.await("screen: playing")
	ann.await("chat: Bob joined")
	bob.xdo("key t")
	bob.await("screen: chat")
	bob.xdo("type 100%%s<b>")
	bob.xdo("key Return")
	ann.await("chat: Bob: 100%s<b>")

	ann.take("bricks")
	ann.act(3, 0.5, 64, 37.5)
	ann.until("Bob can read her block", func() bool {
		return strings.Contains(d.withInput("0 64 37").succeed("block", "get", "--join", invite), "bricks")
	})
	ann.interrupt(os.Interrupt)
	bob.interrupt(os.Interrupt)
	if servers, _ := os.ReadFile(d.path("data/yonder/servers.json")); !strings.Contains(string(servers), invite) {
		t.Errorf("Bob's recent servers are %s", servers)
	}
}

func TestTwoWindowsSeeEachOtherBuild(t *testing.T) {
	s := newUser(t).serve("--world", "w", "--terrain", "flat", "--listen", "127.0.0.1:0", "--set", "day_minutes=0")
	defer s.stop(t)
	// They face each other, and aim at the ground between them.
	join := func(name, eye, look string) *game {
		return newDesktop(t, "192x108").play("play", "--join", s.invite, "--size", "192x108", "--set", "name="+name, "--pos", eye, "--look", look)
	}
	ann := join("Ann", "0.5,65.6,3.5", "0.5,64,1.5")
	sees := func(viewer *game, what string, area image.Rectangle, act func()) {
		t.Helper()
		viewer.until("the world has faded in", func() bool { return viewer.screen().RGBAAt(10, 80).G > 60 })
		before := viewer.screen()
		act()
		viewer.until(what, func() bool { return changedShare(before, viewer.screen(), area) > 0.3 })
	}
	var bob *game
	sees(ann, "Ann sees Bob", image.Rect(92, 0, 100, 20), func() { bob = join("Bob", "0.5,65.6,-0.5", "0.5,64,1.5") })
	middle := image.Rect(86, 40, 106, 60)
	sees(ann, "Ann sees Bob's block", middle, func() { bob.xdo("mousedown 3 mouseup 3") })
	sees(bob, "Bob sees Ann break it", middle, func() { ann.xdo("mousedown 1 mouseup 1") })
	ann.interrupt(os.Interrupt)
	bob.interrupt(os.Interrupt)
}
