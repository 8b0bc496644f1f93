package coord

import "github.com/yonder/yonder/messages"

// Waits counts the chunks that are on their way, by what each waits for.
type Waits struct {
	Cache, Workers, Frames int
	// Device is a lost one, and GPUMemory is room on it.
	Device, GPUMemory int
	// Memory is room in the coordinator's shares of the budget.
	Memory int
}

// waits follows each queue to what keeps it from moving: a chunk that is held
// back because a later stage is full waits for whatever that stage does.
func (co *Coordinator) waits() (w Waits) {
	in := &co.chunksIn
	if !co.deviceReady {
		return Waits{Device: co.tally.Pending}
	}
	toGenerate := co.toGenerate.len() + co.toShare.len()
	queued := co.toLoad.len() + toGenerate + co.toMesh.len()
	started := in[messages.Generating] - toGenerate
	w.Cache = min(co.loading, started) // The rest of the loads are of chunks that were given up.
	meshing := min(in[messages.Meshing]-co.toCount.len(), co.running*2*batchChunks)
	w.Workers = started - w.Cache + meshing
	w.Frames = in[messages.Meshing] - meshing + in[messages.MeshReady] + in[messages.Uploading]
	switch {
	case co.running >= co.mostRunning():
		w.Workers += queued
	case co.toMesh.len() > 0: // A worker is idle, so its mesh would find no room.
		w.Memory += queued
	case toGenerate > 0: // Finished meshes hold the idle worker back.
		w.Frames += queued
	case co.loading > 0:
		w.Cache += queued
	case queued > 0 && !co.mayLoad(batchChunks):
		w.Memory += queued
	default:
		w.Workers += queued
	}
	if co.refusedFrames > 0 {
		w.GPUMemory, w.Frames, w.Memory = w.Frames+w.Memory, 0, 0
	}
	return w
}
