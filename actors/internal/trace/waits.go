package trace

import "time"

// SampleInterval is how often a Sampler should be told what chunks wait for.
const SampleInterval = 50 * time.Millisecond

// The counters that a diagnosis reads.
const (
	// WaitCounter has a series for each Cause: the chunks that wait for it.
	WaitCounter    = "chunks waiting for"
	RefusalCounter = "meshes refused"
	// paceCounter is the time from one frame to the next, while chunks wait.
	paceCounter = "frame interval"
)

// ChunkCounter has a series for each state of a chunk.
const ChunkCounter = "chunks"

// Cause is something that a chunk can wait for.
type Cause uint8

// The causes. Those from NextFrame to MainLoop all wait for the main thread, and FrameLoop tells them apart.
const (
	Cache   Cause = iota // The cache actor or a reader.
	Workers              // A generate or mesh worker, which share the threads.
	NextFrame
	UploadBudget
	FrameCap
	Drawing  // Frames take long.
	MainLoop // The program is slow to ask for the next frame.
	Device
	GPUMemory
	Memory
	Network // The link to a remote worker.

	causeCount = iota
)

var causeNames = [causeCount]string{
	"cache", "workers", "next frame", "upload_budget", "frame_cap", "drawing", "main loop", "device", "gpu_memory", "memory", "network",
}

func (c Cause) String() string { return causeNames[c] }

// Waits counts the chunks that wait for each Cause. One that is held back
// because a later stage is full waits for whatever that stage waits for.
type Waits [causeCount]int

// slowFrame is the time between frames above which the wait for one is worth a mention. 30 a second is below it.
const slowFrame = 45 * time.Millisecond

// FrameLoop is how a viewer's main thread is doing. A frame that draws nothing counts too.
type FrameLoop struct {
	// Interval is the time between the starts of the last two frames, and Work the length of the last that ended.
	Interval, Work time.Duration
	// Age is the time since the latest frame began, and InFrame says that it has not ended.
	Age     time.Duration
	InFrame bool
	// BudgetFull says that a recent frame carried about as much as upload_budget lets it.
	BudgetFull bool
	// Cap is the most frames a second that the program allows itself, or zero.
	Cap int
}

// Pace returns the time from one frame to the next, which grows while none comes.
func (f FrameLoop) Pace() time.Duration { return max(f.Interval, f.Age) }

// Cause returns what finished meshes wait for.
func (f FrameLoop) Cause() Cause {
	pace, work := f.Pace(), f.Work
	if f.InFrame {
		work = max(work, f.Age)
	}
	stalled := f.Age > 2*f.Interval+slowFrame
	switch {
	case f.BudgetFull && !stalled:
		return UploadBudget
	case pace < slowFrame:
		return NextFrame
	case 4*work > 3*pace:
		return Drawing
	case f.Cap > 0 && pace < 3*time.Second/time.Duration(2*f.Cap):
		return FrameCap
	case 2*work > pace:
		return Drawing
	}
	return MainLoop
}

// Sampler records what chunks wait for. Its goroutine must not be the main
// thread, whose stalls are among the things that it is there to see.
type Sampler struct {
	Recorder *Recorder
	last     Waits
	cores    coreMeter
}

// Add records one sample. While nothing waits, it records nothing.
func (s *Sampler) Add(now time.Duration, waits Waits, pace time.Duration) {
	for cause, chunks := range waits {
		if chunks > 0 || s.last[cause] > 0 {
			s.Recorder.Count(now, WaitCounter, causeNames[cause], int64(chunks))
		}
	}
	if s.last = waits; waits == (Waits{}) {
		s.cores = coreMeter{}
		return
	}
	if waits[UploadBudget]+waits[FrameCap]+waits[Drawing]+waits[MainLoop] > 0 {
		s.Recorder.Count(now, paceCounter, "µs", pace.Microseconds())
	}
	s.cores.sample(s.Recorder, now)
}
