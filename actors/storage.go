package actors

import (
	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/messages"
)

// StorageConfig describes the save and the caches.
type StorageConfig struct{}

type storage struct{ cache *station }

func (e *Engine) startStorage(Config) error {
	spec := stationSpec{name: "cache", stage: StageCache, bound: coord.LoadCredits, make: func(self *station) receiver {
		return receiverFunc(func(m messages.Message) {
			if load, ok := m.(*messages.Load); ok {
				loaded := &messages.Loaded{Results: make([]messages.LoadResult, len(load.Jobs))}
				for i, job := range load.Jobs {
					loaded.Results[i].Job = job
				}
				self.send(e.coordinator, loaded)
			}
		})
	}}
	e.storage = &storage{cache: e.system.spawn(spec)}
	return nil
}

func (e *Engine) stopStorage() error {
	e.storage.cache.stop()
	return nil
}

func (e *Engine) receiveStorage(messages.Message) {}

func (s *storage) busy() bool { return false }
