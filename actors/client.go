package actors

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// The default and the limit of ClientConfig.Window.
const (
	DefaultWindow = 512
	MaxWindow     = 1 << 16
)

// ClientConfig describes a Client.
type ClientConfig struct {
	// OnAnswer is called exactly once for each request, and never twice at a time.
	// It must not call Request or Wait. It may be nil.
	OnAnswer func(Answer)
	// Window is the client's credits: how many requests may be open. Zero means the default.
	Window int
	// NoWait rejects a request when the window is full. Without it Request waits.
	NoWait bool
}

// Answer is how a request ended, and how long that took.
type Answer struct {
	messages.Answer
	Latency time.Duration
}

// Client asks for chunks to be taken through the whole pipeline. A chunk is let
// go once it is answered, unless the camera wants it too. Any number of
// goroutines may use a Client, while the main thread keeps the engine pumping.
type Client struct {
	config  ClientConfig
	engine  *Engine
	index   int
	station *station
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

// NewClient starts a client, which lasts until Shutdown. Any goroutine may call it.
func (e *Engine) NewClient(config ClientConfig) (*Client, error) {
	config.Window = cmp.Or(config.Window, DefaultWindow)
	if err := checkRange("a client's window", int64(config.Window), 1, MaxWindow); err != nil {
		return nil, err
	}
	c := &Client{config: config, engine: e, credits: make(chan struct{}, config.Window), open: map[uint64]openRequest{}}
	if err := e.clients.add(c); err != nil {
		return nil, err
	}
	return c, nil
}

// Request asks for a chunk, and returns the ID that its Answer will carry.
// There is an Answer unless there is an error.
func (c *Client) Request(ctx context.Context, key world.ChunkKey) (id uint64, err error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	admitted, err := c.takeCredit(ctx)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return 0, ErrShutDown
	}
	c.lastID++
	id = c.lastID
	if c.unanswered++; c.unanswered == 1 {
		c.idle = make(chan struct{})
	}
	if admitted {
		c.open[id] = openRequest{key: key, sentAt: time.Now()}
		// Under the lock, so that a Cancel cannot overtake it.
		c.station.send(c.engine.coordinator, &messages.Request{Client: c.index, ID: id, Key: key})
	}
	c.mu.Unlock()
	if !admitted {
		c.deliver(Answer{Answer: messages.Answer{ID: id, Key: key, Verdict: messages.Rejected}})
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
	case <-c.engine.system.closing:
		return false, ErrShutDown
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
		c.station.send(c.engine.coordinator, &messages.Cancel{Client: c.index, ID: id, Key: r.key})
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
	c.deliver(Answer{answer, time.Since(r.sentAt)})
}

func (c *Client) deliver(answer Answer) {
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
		c.config.OnAnswer(answer)
	}
}

// close answers what the coordinator, which has stopped, never will.
func (c *Client) close() {
	c.station.stop()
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
	clients []*Client
	closed  bool
	windows int
}

func (l *clientList) add(c *Client) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return ErrShutDown
	}
	c.index = len(l.clients)
	c.station = c.engine.system.spawn(stationSpec{
		name: fmt.Sprintf("client-%d", c.index), bound: c.config.Window, onPanic: failEngine,
		make: func(*station) receiver { return c },
	})
	l.clients, l.windows = append(l.clients, c), l.windows+c.config.Window
	return nil
}

func (l *clientList) station(index int) *station {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.clients[index].station
}

// mailboxShare returns how many messages the clients can have waiting for the
// coordinator: a Request and a Cancel for each credit, and a Cancel that its answer outran.
func (l *clientList) mailboxShare() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return 3 * l.windows
}

func (l *clientList) closeAll() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	for _, c := range l.clients {
		c.close()
	}
}
