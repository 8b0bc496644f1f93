package viewer

import (
	"context"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// questions carries questions from outside to the actors, one at a time.
type questions struct {
	address *system.Address
	credit  chan struct{}
	replies chan messages.Message
}

func (v *Viewer) startQuestions() {
	in := &v.questions
	in.credit, in.replies = make(chan struct{}, 1), make(chan messages.Message, 1)
	in.credit <- struct{}{}
	in.address = v.group.Spawn(system.Spec{Name: "questions", Bound: 1, New: func(*system.Address) system.Receiver {
		return func(reply messages.Message) { in.replies <- reply }
	}})
}

// ask waits for the coordinator's answer, which takes no longer than its
// mailbox does. The context bounds only the wait for a turn.
func (v *Viewer) ask(ctx context.Context, question messages.Message) (messages.Message, error) {
	in := &v.questions
	select {
	case <-in.credit:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { in.credit <- struct{}{} }()
	in.address.Post(v.coordinator, question)
	select {
	case reply := <-in.replies:
		return reply, nil
	case <-v.group.Closing():
		return nil, system.ErrShutDown
	}
}

// Explain returns a chunk's history, and why it is or is not on screen. Any goroutine may call it.
func (v *Viewer) Explain(ctx context.Context, key world.ChunkKey) (*messages.Story, error) {
	if err := system.CheckKey(key); err != nil {
		return nil, err
	}
	reply, err := v.ask(ctx, &messages.Explain{Key: key})
	story, _ := reply.(*messages.Story)
	return story, err
}

// Chunks returns the state of every wanted chunk, apart from finished ones with
// no mesh. Any goroutine may call it.
func (v *Viewer) Chunks(ctx context.Context) ([]messages.ChunkState, error) {
	reply, err := v.ask(ctx, &messages.ListChunks{})
	if list, ok := reply.(*messages.ChunkList); ok {
		return list.Chunks, nil
	}
	return nil, err
}
