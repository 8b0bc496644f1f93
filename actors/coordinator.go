package actors

import (
	"time"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/packer"
	"github.com/yonder/yonder/messages"
)

// newCoordinator wraps the coordinator, whose state outlives its actor.
func (e *Engine) newCoordinator() func(*station) receiver {
	co := coord.New(coord.Config{
		Threads: e.config.Threads, UploadBudgetBytes: e.config.UploadBudgetBytes, GPUMesher: e.config.GPUMesher, Log: e.config.Log,
		Send: func(to coord.Role, index int, m messages.Message) {
			if st := e.stationOf(to, index); st != nil {
				e.coordinator.send(st, m)
			}
		},
	})
	return func(*station) receiver {
		return receiverFunc(func(m messages.Message) {
			co.Handle(m, time.Since(e.started))
			e.tally.set(co.Tally())
		})
	}
}

func (e *Engine) stationOf(role coord.Role, index int) *station {
	switch role {
	case coord.Streamer:
		return e.streamer
	case coord.Cache:
		return e.storage.cache
	case coord.Generator:
		return e.generators[index]
	case coord.Mesher:
		return e.meshers[index]
	case coord.Uploader:
		return e.uploader
	case coord.Inspector:
		return e.inspection.station
	default:
		return e.clients.station(index)
	}
}

// newUploader wraps the packer, whose queue outlives a restart of its actor.
func (e *Engine) newUploader() func(*station) receiver {
	p := packer.New(e.config.UploadBudgetBytes)
	return func(self *station) receiver {
		return receiverFunc(func(message messages.Message) {
			switch m := message.(type) {
			case *messages.Upload:
				p.Add(m)
				self.send(e.coordinator, &messages.UploadTaken{})
			case *messages.BatchesDone:
				p.Credit(m)
			}
			for batch := p.Next(); batch != nil; batch = p.Next() {
				self.send(e.render, batch)
			}
			if p.Blocked() {
				e.wakePump()
			}
		})
	}
}
