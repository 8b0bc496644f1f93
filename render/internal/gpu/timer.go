package gpu

import (
	"slices"
	"time"

	"github.com/yonder/yonder/rhi"
)

// Timing is how long the GPU took over one submission.
type Timing struct {
	Serial rhi.Serial
	Total  time.Duration
	Passes []PassTime // In the order in which each name first came.
}

// PassTime is the time of all the passes of one name.
type PassTime struct {
	Name string
	Time time.Duration
}

// timerSlots covers the frames in flight, the one just submitted and the one being recorded.
const timerSlots = FramesInFlight + 2

type timer struct {
	names    [timerSlots][]string
	passes   [timerSlots][]PassTime
	current  *[]string
	stamps   []time.Duration
	finished []Timing
}

// Pass names the work that follows, up to the next Pass, for its timing.
func (f *Frame) Pass(name string) {
	// The last stamp is kept for the frame's end; further passes count towards the one before.
	if len(*f.timer.current) < rhi.MaxTimestamps-1 {
		f.timer.mark(&f.commands, name)
	}
}

// Timings returns the frames that have been seen to finish since the start of the last Submit.
// They last until the next.
func (f *Frame) Timings() []Timing { return f.timer.finished }

func (t *timer) begin(serial rhi.Serial) {
	t.current = &t.names[serial%timerSlots]
	*t.current = (*t.current)[:0]
}

func (t *timer) mark(commands *rhi.Commands, name string) {
	commands.Timestamp()
	*t.current = append(*t.current, name)
}

func (t *timer) collect(device *rhi.Device, serial rhi.Serial) {
	t.stamps = device.Timestamps(serial, t.stamps[:0])
	if len(t.stamps) == 0 {
		return
	}
	passes := t.passes[serial%timerSlots][:0]
	for i, name := range t.names[serial%timerSlots][:len(t.stamps)-1] {
		at := slices.IndexFunc(passes, func(p PassTime) bool { return p.Name == name })
		if at < 0 {
			at, passes = len(passes), append(passes, PassTime{Name: name})
		}
		passes[at].Time += t.stamps[i+1] - t.stamps[i]
	}
	t.passes[serial%timerSlots] = passes
	t.finished = append(t.finished, Timing{serial, t.stamps[len(t.stamps)-1] - t.stamps[0], passes})
}
