package server

import (
	"slices"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

func crowdOf(players int) *crowd {
	c := &crowd{}
	for i := range players {
		p := &peer{outbox: link.NewOutbox()}
		p.pose.Store(newPose(&wire.Pose{Number: uint32(i + 1)}))
		c.add(p)
	}
	return c
}

func TestInACrowdPosesFollowAPlayersOwnAndReachOneWhoIsStill(t *testing.T) {
	c, start := crowdOf(crowdPlayers+1), time.Now()
	moving, still := c.avatars[0], c.avatars[1]
	told := map[*peer][]int{}
	for tick := range 13 {
		if tick%3 == 0 {
			moving.pose.Store(newPose(&wire.Pose{Millis: uint32(tick)}))
		}
		c.sendPoses(start.Add(time.Duration(tick) * longTick))
		for _, p := range c.avatars {
			if p.flush {
				told[p], p.flush = append(told[p], tick), false
			}
		}
	}
	if !slices.Equal(told[moving], []int{0, 3, 6, 9, 12}) || !slices.Equal(told[still], []int{0, 5, 10}) {
		t.Errorf("one who moves is sent poses in ticks %v, and one who is still in %v", told[moving], told[still])
	}
}

func TestUnhurriedFramesWaitOnlyInACrowdAndLeaveWhenItHasGone(t *testing.T) {
	c, now := crowdOf(crowdPlayers+1), time.Now()
	p := c.avatars[0]
	waits := func() bool {
		p.flush = false
		p.queueUnhurried([]byte{0})
		return !p.flush
	}
	if c.sendPoses(now); !waits() {
		t.Error("in a crowd a frame was given a packet of its own")
	}
	c.avatars = c.avatars[:1]
	if c.sendPoses(now.Add(poseInterval)); !p.flush || waits() {
		t.Error("a frame waits for poses, though nobody else is left")
	}
}
