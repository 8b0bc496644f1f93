package host

import (
	"fmt"
	"sync"

	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/messages"
)

// watcherBound is what one watcher may have waiting for the cache: a credit, and a few moves of its box.
const watcherBound = 8

// Watcher is an actor that hears of changes.
type Watcher struct {
	host    *Host
	address *system.Address
	// Close returns once the callback will not be called again, with its panic if it had one.
	Close func() error
}

// Watch calls onChange with what has changed since its last call, never twice at a time.
// Its name is for the error if it panics.
func (h *Host) Watch(what messages.Subscribe, name string, onChange func([]patch.Ref)) *Watcher {
	g := h.Group.NewGroup(1)
	w := &Watcher{host: h, address: g.Spawn(system.Spec{
		Name: fmt.Sprintf("watcher-%d", h.watchers.Add(1)-1), Bound: 1, OnPanic: system.FailGroup,
		New: func(self *system.Address) system.Receiver {
			return func(m messages.Message) {
				g.RunCallback(name, func() { onChange(m.(*messages.Changed).Chunks) })
				self.Send(h.Cache, &messages.ChangesTaken{})
			}
		},
	})}
	w.Close = sync.OnceValue(func() error {
		w.address.Post(h.Cache, &messages.Unsubscribe{})
		system.Stop(w.address)
		return g.Failure()
	})
	h.Cache.RaiseBound(watcherBound)
	w.address.Post(h.Cache, &what)
	return w
}

// Move changes the box that is watched.
func (w *Watcher) Move(box patch.Box) { w.address.Post(w.host.Cache, &messages.Subscribe{Box: &box}) }
