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
	// ShadingFailure is the last sky or probe that could not be made, if there has been one.
	ShadingFailure string `json:"shading_failure,omitempty"`
	// Players and Workers are shown only if there are any. Their text comes from other machines.
	Players []Player `json:"players,omitempty"`
	Workers []Worker `json:"workers,omitempty"`
}

// Link is a connection to another machine, as this one sees it.
type Link struct {
	RoundTripMS   float64 `json:"round_trip_ms"`
	BytesSent     int64   `json:"bytes_sent"`
	BytesReceived int64   `json:"bytes_received"`
}

// Player is one who has joined a served world.
type Player struct {
	Name string `json:"name"`
	Role string `json:"role"`
	Link
	Edits int64 `json:"edits"`
}

// Worker is another machine that makes chunks for this one.
type Worker struct {
	Address         string  `json:"address"`
	ChunksPerSecond float64 `json:"chunks_per_s"`
	Link
	Chunks  int64 `json:"chunks"`
	Retried int64 `json:"retried"`
	// Problem says why it is not in use, if it is not.
	Problem string `json:"problem,omitempty"`
}

// Actor is one actor's mailbox.
type Actor struct {
	Name     string `json:"name"`
	Depth    int    `json:"depth"`
	MaxDepth int    `json:"max_depth"`
	Bound    int    `json:"bound"`
	Restarts int64  `json:"restarts"`
	// Credits divides the mailbox by the kinds of credit that bound it.
	Credits []Credit `json:"credits,omitempty"`
	// InHand is how long it has been on its current message.
	InHand time.Duration `json:"-"`
}

// Credit is the messages in a mailbox that one kind of credit pays for.
type Credit struct {
	Name     string `json:"name"`
	MaxDepth int    `json:"max_depth"`
	Bound    int    `json:"bound"`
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
