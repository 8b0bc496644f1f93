package inspect

import (
	"context"
	"errors"
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// ErrNoWorld is a Source's answer about chunks while none are streaming.
var ErrNoWorld = errors.New("no world is open")

// Source is the running program, as any goroutine may see it.
type Source interface {
	Snapshot() Snapshot
	Chunks(ctx context.Context) ([]messages.ChunkState, error)
	Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error)
}

// Snapshot is how things stand now.
type Snapshot struct {
	World string `json:"world"`
	// Phase is "no world", "covering", "refining", "settled" or "serving".
	Phase string `json:"phase"`
	// Eye is where the camera is, if there is one.
	Eye         *[3]int32             `json:"eye"`
	Actors      []Actor               `json:"actors"`
	Levels      []Level               `json:"levels"`
	Memory      []Budget              `json:"memory"`
	Restarts    int64                 `json:"restarts"`
	DeadLetters int64                 `json:"dead_letters"`
	SetAside    int64                 `json:"set_aside"`
	Generated   int64                 `json:"generated"`
	Device      string                `json:"device"`
	Recovery    render.RecoveryReport `json:"recovery"`
}

// Actor is one actor's mailbox.
type Actor struct {
	Name     string `json:"name"`
	Depth    int    `json:"depth"`
	MaxDepth int    `json:"max_depth"`
	Bound    int    `json:"bound"`
	Restarts int64  `json:"restarts"`
	// InHand is how long it has been on its current message.
	InHand time.Duration `json:"-"`
}

// Level counts the wanted chunks of one level in each messages.State.
type Level struct {
	Level  int                      `json:"level"`
	States [messages.StateCount]int `json:"states"`
}

// Budget is some memory that is in use. A limit of zero means that it has none of its own.
type Budget struct {
	Name       string `json:"name"`
	UsedBytes  int64  `json:"used_bytes"`
	LimitBytes int64  `json:"limit_bytes"`
}
