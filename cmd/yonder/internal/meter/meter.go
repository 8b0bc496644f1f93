// Package meter times a session's frames, and gathers its counters into the report that commands print.
package meter

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/render"
)

// Meter draws frames and times them. It allocates nothing once it has seen every pass.
type Meter struct {
	session         *session.Session
	frame, cpu, gpu Durations
	passes          map[string]*Durations
	// Frames that draw nothing have GPU times too. The timed ones are those after this submission.
	after struct {
		generation uint64
		serial     uint64
	}
	timing bool
}

// New returns a meter that has timed nothing.
func New(s *session.Session) *Meter { return &Meter{session: s, passes: map[string]*Durations{}} }

// Frame is the engine's Frame, timed if it draws.
func (m *Meter) Frame(view render.View) error {
	renderer := m.session.Screen()
	before := renderer.Stats()
	start := time.Now()
	err := m.session.Frame(view)
	took := time.Since(start)
	after := renderer.Stats()
	m.session.LogNotices(after.Shading.Notices)
	if after.Frames == before.Frames {
		m.timing = false
		return err
	}
	if !m.timing || m.after.generation != after.Generation {
		m.timing, m.after.generation, m.after.serial = true, after.Generation, uint64(after.Serial)-1
	}
	m.frame.Add(took)
	m.cpu.Add(took - after.Waited)
	m.collect()
	return err
}

// Finish waits for the frames in flight, so that the report counts them.
func (m *Meter) Finish() error {
	err := m.session.Screen().Finish()
	m.collect()
	return err
}

func (m *Meter) collect() {
	for _, timing := range m.session.Screen().Timings() {
		if !m.timing || uint64(timing.Serial) <= m.after.serial {
			continue
		}
		m.after.serial = uint64(timing.Serial)
		m.gpu.Add(timing.Total)
		for _, pass := range timing.Passes {
			if m.passes[pass.Name] == nil {
				m.passes[pass.Name] = new(Durations)
			}
			m.passes[pass.Name].Add(pass.Time)
		}
	}
}

// Frames returns the number of frames timed.
func (m *Meter) Frames() int { return m.frame.count }
