package actors

import (
	"errors"
	"sync"

	"github.com/yonder/yonder/lod/cache"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/save"
)

// surveyor reads the save for maps. It is apart from the readers, so that a map never holds up the chunks in view.
type surveyor struct {
	station *station
	// credit is held from a question until its answer, and while the actor stops.
	credit  sync.Mutex
	answers chan survey
}

type survey struct {
	tops *cache.Tops
	err  error
}

func startSurveyor(s *system, from *save.Save) *surveyor {
	v := &surveyor{answers: make(chan survey, 1)}
	v.station = s.spawn(stationSpec{name: "surveyor", bound: 1, make: func(*station) receiver {
		return receiverFunc(func(m messages.Message) {
			tops, err := cache.SavedTops(from, m.(*messages.ReadTops).Column)
			v.answers <- survey{tops, err}
		})
	}})
	return v
}

// SavedTops returns the imported and placed blocks of one column of chunks, seen
// from above, or nil if it has none. Any goroutine may call it. It waits for the
// disk, so call it away from the main thread.
func (e *Engine) SavedTops(level int, chunkX, chunkZ int32) (*cache.Tops, error) {
	v := e.storage.surveyor
	if v == nil {
		return nil, nil
	}
	v.credit.Lock()
	defer v.credit.Unlock()
	if v.station.closed.Load() {
		return nil, ErrShutDown
	}
	e.main.send(v.station, &messages.ReadTops{Column: save.ColumnKey{X: chunkX, Z: chunkZ, Level: int32(level)}})
	answer, err := awaitDisk(e.system, v.answers)
	return answer.tops, errors.Join(err, answer.err)
}

func (v *surveyor) stop() {
	v.credit.Lock()
	defer v.credit.Unlock()
	v.station.stop()
}
