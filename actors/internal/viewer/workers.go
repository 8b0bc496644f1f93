package viewer

import (
	"cmp"
	"fmt"

	"github.com/yonder/yonder/actors/internal/pool"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/actors/internal/work"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world/mesh"
	"github.com/yonder/yonder/world/terrain"
)

// spawnPool starts one worker for each thread. A worker keeps only scratch memory, which a restart replaces.
func (v *Viewer) spawnPool(stage system.Stage, newWorker func(*system.Address) system.Receiver) []*system.Address {
	workers := make([]*system.Address, v.config.Threads)
	for i := range workers {
		workers[i] = v.group.Spawn(system.Spec{Name: fmt.Sprintf("%v-%d", stage, i), Stage: stage, Bound: 1, OnPanic: system.ReturnToSender, New: newWorker})
	}
	return workers
}

// leaseWorkers returns nil if there are no remote workers, or nothing that they could make.
func (v *Viewer) leaseWorkers() *pool.Lease {
	switch {
	case v.config.Pool == nil:
		return nil
	case v.host.Terrain == nil:
		v.config.Pool.Notice("this world's land is read and not generated, so the workers have no part in drawing it")
		return nil
	}
	return v.config.Pool.NewLease(v.group.System)
}

func (v *Viewer) newGenerateActor(self *system.Address) system.Receiver {
	generator := work.NewGenerator(terrain.WithAllLevels(cmp.Or(v.host.Terrain, terrain.Void())))
	return func(message messages.Message) {
		m := message.(*messages.Generate)
		done := &messages.GenerateDone{Worker: m.Worker, Results: make([]messages.GenerateResult, len(m.Jobs))}
		for i := range m.Jobs {
			done.Results[i] = generator.Generate(&m.Jobs[i])
		}
		self.Send(self.Sender(), done)
	}
}

func (v *Viewer) newMeshActor(self *system.Address) system.Receiver {
	mesher := mesh.New(mesh.Options{NoSIMD: v.config.NoSIMD})
	return func(message messages.Message) {
		m := message.(*messages.Mesh)
		done := &messages.MeshDone{Worker: m.Worker, Results: make([]messages.MeshResult, len(m.Jobs))}
		for i, job := range m.Jobs {
			done.Results[i] = work.Mesh(mesher, job)
		}
		self.Send(self.Sender(), done)
	}
}
