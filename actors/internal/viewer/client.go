package viewer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// ClientConfig describes a Client. The package actors explains its fields.
type ClientConfig struct {
	OnAnswer                    func(answer messages.Answer, latency time.Duration)
	Window                      int
	NoWait, WithCells, WithMesh bool
}

// Client asks for chunks to be taken through the whole pipeline. A chunk is let
// go once it is answered, unless the camera wants it too. Any number of
// goroutines may use a Client, while the main thread keeps the viewer pumping.
type Client struct {
	config  ClientConfig
	viewer  *Viewer
	index   int
	address *system.Address
	credits chan struct{} // Holds one token for each open request.

	answering sync.Mutex // Keeps calls of OnAnswer apart.

	mu     sync.Mutex
	lastID uint64
	open   map[uint64]openRequest
	closed bool
	// unanswered counts requests until their OnAnswer has returned, and idle is closed when it is zero.
	unanswered int
	idle       chan struct{}
}

type openRequest struct {
	key       world.ChunkKey
	sentAt    time.Time
	cancelled bool
}

// NewClient starts a client, which lasts until it or the viewer is closed. Any goroutine may call it.
func (v *Viewer) NewClient(config ClientConfig) (*Client, error) {
	c := &Client{config: config, viewer: v, credits: make(chan struct{}, config.Window), open: map[uint64]openRequest{}}
	if err := v.clients.add(c); err != nil {
		return nil, err
	}
	return c, nil
}

// Request asks for a chunk, and returns the ID that its Answer will carry.
// There is an Answer unless there is an error.
func (c *Client) Request(ctx context.Context, key world.ChunkKey) (id uint64, err error) {
	if err := system.CheckKey(key); err != nil {
		return 0, err
	}
	admitted, err := c.takeCredit(ctx)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		if admitted {
			<-c.credits // For the next that waits, which is refused in turn.
		}
		return 0, system.ErrShutDown
	}
	c.lastID++
	id = c.lastID
	if c.unanswered++; c.unanswered == 1 {
		c.idle = make(chan struct{})
	}
	if admitted {
		c.open[id] = openRequest{key: key, sentAt: time.Now()}
		// Under the lock, so that a Cancel cannot overtake it.
		c.address.Post(c.viewer.coordinator, &messages.Request{Client: c.index, ID: id, Key: key, WithCells: c.config.WithCells, WithMesh: c.config.WithMesh})
	}
	c.mu.Unlock()
	if !admitted {
		c.deliver(messages.Answer{ID: id, Key: key, Verdict: messages.Rejected}, 0)
	}
	return id, nil
}

func (c *Client) takeCredit(ctx context.Context) (admitted bool, err error) {
	select {
	case c.credits <- struct{}{}:
		return true, nil
	default:
	}
	if c.config.NoWait {
		return false, nil
	}
	select {
	case c.credits <- struct{}{}:
		return true, nil
	case <-c.viewer.group.Closing():
		return false, system.ErrShutDown
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// Cancel withdraws a request. It is answered as cancelled, unless it ends some other way first.
func (c *Client) Cancel(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancel(id)
}

// CancelAll withdraws every open request.
func (c *Client) CancelAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.open {
		c.cancel(id)
	}
}

func (c *Client) cancel(id uint64) {
	if r, isOpen := c.open[id]; isOpen && !r.cancelled {
		r.cancelled = true
		c.open[id] = r
		c.address.Post(c.viewer.coordinator, &messages.Cancel{Client: c.index, ID: id, Key: r.key})
	}
}

// Wait returns once no request is open.
func (c *Client) Wait(ctx context.Context) error {
	c.mu.Lock()
	idle := c.idle
	c.mu.Unlock()
	if idle == nil {
		return nil
	}
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) receive(m messages.Message) {
	for _, answer := range m.(*messages.Answers).Answers {
		c.answer(answer)
	}
}

func (c *Client) answer(answer messages.Answer) {
	c.mu.Lock()
	r, isOpen := c.open[answer.ID]
	delete(c.open, answer.ID)
	c.mu.Unlock()
	if !isOpen {
		panic(fmt.Sprintf("request %d for %v was answered twice", answer.ID, answer.Key))
	}
	<-c.credits
	c.deliver(answer, time.Since(r.sentAt))
}

func (c *Client) deliver(answer messages.Answer, latency time.Duration) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.unanswered--; c.unanswered == 0 {
			close(c.idle)
		}
	}()
	if c.config.OnAnswer != nil {
		c.answering.Lock()
		defer c.answering.Unlock()
		c.viewer.group.RunCallback("OnAnswer", func() { c.config.OnAnswer(answer, latency) })
	}
}

// Close cancels the open requests, and returns once each has had its answer. It needs no pumping.
func (c *Client) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.CancelAll()
	_ = c.Wait(context.Background()) // It fails only with its context.
	c.viewer.clients.remove(c)
	system.Stop(c.address)
}

// abandon answers what the coordinator, which has stopped, never will.
func (c *Client) abandon() {
	system.Stop(c.address)
	c.mu.Lock()
	c.closed = true
	left := maps.Clone(c.open)
	c.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(left)) {
		c.answer(messages.Answer{ID: id, Key: left[id].key, Verdict: messages.Cancelled})
	}
}

// clientList finds a client's actor by the index that its requests carry.
type clientList struct {
	mu      sync.Mutex
	clients map[int]*Client
	added   int
	closed  bool
}

func (l *clientList) add(c *Client) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return system.ErrShutDown
	}
	c.index = l.added
	c.address = c.viewer.group.Spawn(system.Spec{
		Name: fmt.Sprintf("client-%d", c.index), Bound: c.config.Window, OnPanic: system.FailGroup,
		New: func(*system.Address) system.Receiver { return c.receive },
	})
	// It can have a Request and a Cancel waiting for each credit, and a Cancel that its answer outran.
	c.viewer.coordinator.RaiseCredit(&messages.Request{}, c.config.Window)
	c.viewer.coordinator.RaiseCredit(&messages.Cancel{}, 2*c.config.Window)
	l.clients[c.index], l.added = c, l.added+1
	return nil
}

func (l *clientList) remove(c *Client) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.clients, c.index)
}

// address returns nil for a client that has been closed.
func (l *clientList) address(index int) *system.Address {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.clients[index]; c != nil {
		return c.address
	}
	return nil
}

func (l *clientList) closeAll() {
	l.mu.Lock()
	l.closed = true
	left := slices.Collect(maps.Values(l.clients))
	l.mu.Unlock()
	for _, c := range left {
		c.abandon()
	}
}
