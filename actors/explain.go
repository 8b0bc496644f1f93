package actors

import (
	"context"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// inspection carries questions from outside to the actors, one at a time.
type inspection struct {
	station *station
	credit  chan struct{}
	replies chan messages.Message
}

func (e *Engine) startInspection() {
	in := &e.inspection
	in.credit, in.replies = make(chan struct{}, 1), make(chan messages.Message, 1)
	in.credit <- struct{}{}
	in.station = e.system.spawn(stationSpec{name: "questions", bound: 1, make: func(*station) receiver {
		return receiverFunc(func(reply messages.Message) { in.replies <- reply })
	}})
}

// ask waits for the coordinator's answer, which takes no longer than its
// mailbox does. The context bounds only the wait for a turn.
func (e *Engine) ask(ctx context.Context, question messages.Message) (messages.Message, error) {
	in := &e.inspection
	select {
	case <-in.credit:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { in.credit <- struct{}{} }()
	in.station.send(e.coordinator, question)
	select {
	case reply := <-in.replies:
		return reply, nil
	case <-e.system.closing:
		return nil, ErrShutDown
	}
}

// Explain returns a chunk's history, and why it is or is not on screen. Any goroutine may call it.
func (e *Engine) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	reply, err := e.ask(ctx, &messages.Explain{Key: key})
	story, _ := reply.(*messages.Story)
	return story, err
}

// Chunks returns the state of every wanted chunk, apart from finished ones with
// no mesh. Any goroutine may call it.
func (e *Engine) Chunks(ctx context.Context) ([]messages.ChunkState, error) {
	reply, err := e.ask(ctx, &messages.ListChunks{})
	if list, ok := reply.(*messages.ChunkList); ok {
		return list.Chunks, nil
	}
	return nil, err
}

// checkKey refuses a chunk that lies wholly outside the world.
func checkKey(key world.ChunkKey) error {
	if key.Level < 0 || key.Level > world.MaxLevel {
		return checkRange("a chunk's level", int64(key.Level), 0, world.MaxLevel)
	}
	low := world.Pos{X: -world.MaxXZ, Y: world.MinY, Z: -world.MaxXZ}.Chunk(int(key.Level))
	high := world.Pos{X: world.MaxXZ, Y: world.MaxY, Z: world.MaxXZ}.Chunk(int(key.Level))
	if key.X < low.X || key.X > high.X || key.Y < low.Y || key.Y > high.Y || key.Z < low.Z || key.Z > high.Z {
		return badSetting("the chunk", key.String(), "from "+low.String()+" to "+high.String())
	}
	return nil
}
