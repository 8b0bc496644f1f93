package viewer

import (
	"time"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/packer"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
)

// newCoordinator wraps the coordinator, whose state outlives its actor.
func (v *Viewer) newCoordinator() func(*system.Address) system.Receiver {
	config := coord.Config{
		Threads: v.config.Threads, UploadBudgetBytes: v.config.UploadBudgetBytes, GPUMesher: v.config.GPUMesher, Log: v.group.Log, Memory: v.host.Budget,
		Send: func(to coord.Role, index int, m messages.Message) {
			if to == coord.Remote {
				v.lease.Make(v.coordinator, v.host.Terrain.ID(), m.(*messages.Make))
			} else if address := v.addressOf(to, index); address != nil {
				v.coordinator.Send(address, m)
			}
		},
	}
	if v.host.Joined() {
		config.LoadAheadChunks = coord.LoadCredits
	}
	if v.lease != nil {
		config.CountRemote = v.lease.Count
	}
	co := coord.New(config)
	return func(self *system.Address) system.Receiver {
		return func(m messages.Message) {
			co.Handle(m, time.Since(v.started))
			v.tally.Set(co.Tally())
			if v.lease != nil {
				v.lease.Handled(m, co.AwaitsRemote())
			}
			if changes, ok := m.(*messages.Invalidate); ok {
				v.finishedEdits.Store(changes.Finished)
				self.Send(v.host.Cache, &messages.ChangesTaken{})
			}
		}
	}
}

func (v *Viewer) addressOf(role coord.Role, index int) *system.Address {
	switch role {
	case coord.Streamer:
		return v.streamer
	case coord.Cache:
		return v.host.Cache
	case coord.Generator:
		return v.generators[index]
	case coord.Mesher:
		return v.meshers[index]
	case coord.Uploader:
		return v.uploader
	case coord.Inspector:
		return v.questions.address
	default:
		return v.clients.address(index)
	}
}

// newUploader wraps the packer, whose queue outlives a restart of its actor.
func (v *Viewer) newUploader() func(*system.Address) system.Receiver {
	p := packer.New(v.config.UploadBudgetBytes)
	return func(self *system.Address) system.Receiver {
		return func(message messages.Message) {
			self.Commit() // Nothing that the packer does can be done twice.
			switch m := message.(type) {
			case *messages.Upload:
				p.Add(m)
				if !self.LeaksCredit() {
					self.Send(v.coordinator, &messages.UploadTaken{})
				}
			case *messages.BatchesDone:
				p.Credit(m)
			}
			for batch := p.Next(); batch != nil; batch = p.Next() {
				self.Send(v.render, batch)
			}
			v.spentBatches.Store(int64(p.Spent()))
			if p.Blocked() {
				v.wakePump()
			}
		}
	}
}
