package viewer

import (
	"errors"

	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

// renderActor is the only owner of the renderer. It runs on the main thread.
type renderActor struct {
	viewer   *Viewer
	renderer *render.Renderer
	retrier  render.Retrier
	nearby   world.Nearby
	chunks   map[world.ChunkKey]staged
	counting map[*world.Mesh]messages.Job // What the GPU mesher has yet to answer.

	// generation counts lost devices. Messages meant for another are dropped.
	generation         uint64
	rendererGeneration uint64
	lost               bool

	scene messages.Scene // The latest, without its lists.

	// What this frame has done so far.
	done     messages.BatchesDone
	resident messages.Resident
	err      error

	maxFrameBytes int64
}

// staged joins the two things that a chunk needs to be drawn, which arrive in
// either order: its mesh, and its place in the scene.
type staged struct {
	published, shown bool
	seams, plugs     world.Sides
	refused          bool // There was no room for the mesh that is arriving.
}

func newRenderActor(v *Viewer) *renderActor {
	return &renderActor{
		viewer: v, retrier: render.Retrier{Policy: v.config.Retry},
		chunks: map[world.ChunkKey]staged{}, counting: map[*world.Mesh]messages.Job{},
	}
}

func (a *renderActor) receive(message messages.Message) {
	switch m := message.(type) {
	case *messages.Batch:
		a.batch(m)
	case *messages.Scene:
		a.stage(m)
		a.viewer.render.Send(a.viewer.streamer, &messages.SceneShown{})
	}
}

func (a *renderActor) set(key world.ChunkKey, s staged) {
	if s == (staged{}) {
		delete(a.chunks, key)
	} else {
		a.chunks[key] = s
	}
}

func (a *renderActor) stage(m *messages.Scene) {
	if m.Generation != a.generation {
		a.scene.CameraSerial = m.CameraSerial
		return
	}
	for _, key := range m.Hides {
		s := a.chunks[key]
		if s.published {
			a.renderer.Hide(key)
		}
		a.set(key, staged{published: s.published, refused: s.refused})
	}
	for _, show := range m.Shows {
		s := a.chunks[show.Key]
		if s.published {
			a.renderer.Show(show.Key, show.Seams, show.Plugs)
		}
		s.shown, s.seams, s.plugs = true, show.Seams, show.Plugs
		a.chunks[show.Key] = s
	}
	a.scene = *m
	a.scene.Scene = lod.Scene{}
}

func (a *renderActor) batch(m *messages.Batch) {
	a.done.Batches++
	a.done.SizeBytes += m.SizeBytes
	current := m.Generation == a.generation && !a.lost
	for _, drop := range m.Drops {
		if drop.Cells {
			a.nearby.Drop(drop.Key)
		}
		if drop.Mesh && current {
			a.release(drop.Key)
		}
	}
	if !current {
		return
	}
	for _, part := range m.Parts {
		a.upload(part)
	}
	for _, item := range m.Publishes {
		a.publish(item)
	}
}

func (a *renderActor) release(key world.ChunkKey) {
	s := a.chunks[key]
	s.published, s.refused = false, false
	a.set(key, s)
	a.renderer.Release(key)
}

func (a *renderActor) upload(part messages.Part) {
	s := a.chunks[part.Key]
	if s.refused && part.FirstQuad > 0 {
		return
	}
	err := a.renderer.Upload(part.Key, part.Mesh, part.FirstQuad, part.QuadCount)
	if refused := err != nil; refused != s.refused {
		s.refused = refused
		a.set(part.Key, s)
	}
	if err != nil && !errors.Is(err, render.ErrNoRoom) && !errors.Is(err, render.ErrRoomPending) && !errors.Is(err, render.ErrDeviceLost) {
		a.err = err
	}
}

func (a *renderActor) publish(item messages.UploadItem) {
	if item.Cells != nil {
		a.nearby.Put(item.Key, item.Cells)
	}
	switch s := a.chunks[item.Key]; {
	case item.Mesh == nil:
	case item.Mesh.Uncounted():
		a.counting[item.Mesh] = item.Job
		return
	case item.Mesh.Words() == 0:
		a.release(item.Key)
	case s.refused:
		a.resident.Refused = append(a.resident.Refused, item.Job)
		return
	default:
		a.renderer.Publish(item.Key)
		if s.shown && !s.published {
			a.renderer.Show(item.Key, s.seams, s.plugs)
		}
		s.published = true
		a.chunks[item.Key] = s
	}
	a.resident.Published = append(a.resident.Published, item.Job)
}

// returnCredits ends a frame's uploads, so that the next frame's can be packed while this one is drawn.
func (a *renderActor) returnCredits() {
	v := a.viewer
	if len(a.counting) > 0 {
		for packed, sized := range a.renderer.Counted() {
			a.resident.Counted = append(a.resident.Counted, messages.MeshResult{Job: a.counting[packed], Mesh: sized})
			delete(a.counting, packed)
		}
	}
	if len(a.resident.Published)+len(a.resident.Refused)+len(a.resident.Counted) > 0 {
		resident := a.resident
		resident.Generation, a.resident = a.generation, messages.Resident{}
		v.render.Send(v.coordinator, &resident)
	}
	if a.done.Batches > 0 {
		done := a.done
		a.maxFrameBytes, a.done = max(a.maxFrameBytes, done.SizeBytes), messages.BatchesDone{}
		v.render.Send(v.uploader, &done)
	}
}

// draw submits the frame, and returns its error or else that of an upload.
func (a *renderActor) draw(view *render.View) error {
	err := a.retrier.Frame(a.renderer, *view)
	if err == nil {
		err = a.err
	}
	a.err = nil
	a.followDevice()
	return err
}

// followDevice sends every chunk back when the device is lost, and starts
// uploads again once the renderer has a new one.
func (a *renderActor) followDevice() {
	if a.renderer.Lost() && !a.lost {
		a.forgetDevice()
		a.viewer.render.Send(a.viewer.coordinator, &messages.Device{Generation: a.generation})
	}
	if generation := a.renderer.Generation(); generation != a.rendererGeneration {
		if !a.lost {
			a.forgetDevice()
		}
		a.rendererGeneration, a.lost = generation, false
		a.viewer.render.Send(a.viewer.coordinator, &messages.Device{Generation: a.generation, Ready: true})
	}
}

func (a *renderActor) forgetDevice() {
	a.generation++
	a.lost, a.scene = true, messages.Scene{CameraSerial: a.scene.CameraSerial}
	a.resident = messages.Resident{}
	clear(a.chunks)
	clear(a.counting)
}
