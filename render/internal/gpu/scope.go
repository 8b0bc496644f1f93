// Package gpu is what every pass is written against: a scope that owns a
// device's resources, and a frame that orders the work on them.
//
// A shader declares what it reads and writes, so barriers and timestamps follow
// in this one place. Failures are sticky: after one, calls do nothing useful and
// nothing harmful, and Scope.Err or Frame.Submit reports the first.
package gpu

import (
	"cmp"
	"slices"

	"github.com/yonder/yonder/rhi"
)

// Scope owns every resource of one device generation. It belongs to one goroutine at a time.
type Scope struct {
	device     *rhi.Device
	generation uint64
	err        error

	live              map[rhi.Resource]int64 // To its size in bytes.
	retired           []pendingDeletion      // The deletion queue, oldest first.
	retiredBytes      int64
	created, released int
	reserve           *Buffer

	pipelines []*Pipeline
	frame     Frame
}

// pendingDeletion is a resource that is destroyed once a submission has finished.
type pendingDeletion struct {
	resource rhi.Resource
	after    rhi.Serial
}

// NewScope takes charge of a device's resources. stagingBytes is the size of the upload ring.
func NewScope(device *rhi.Device, generation uint64, stagingBytes int64) *Scope {
	s := &Scope{device: device, generation: generation, live: map[rhi.Resource]int64{}}
	s.frame.open(s, stagingBytes)
	return s
}

// Device returns the scope's device, for its features and limits.
func (s *Scope) Device() *rhi.Device { return s.device }

// Generation returns the device generation that the scope belongs to.
func (s *Scope) Generation() uint64 { return s.generation }

// Frame returns the frame being recorded. There always is one.
func (s *Scope) Frame() *Frame { return &s.frame }

// Err returns the first failure.
func (s *Scope) Err() error { return s.err }

// Fail records a failure, unless err is nil or there already is one.
func (s *Scope) Fail(err error) { s.err = cmp.Or(s.err, err) }

// RetiredBytes returns the size of what waits in the deletion queue.
func (s *Scope) RetiredBytes() int64 { return s.retiredBytes }

// StagingBytes returns the size of the upload ring.
func (s *Scope) StagingBytes() int64 { return s.frame.ring.capacity }

// Counts returns how many resources the scope has created and released.
func (s *Scope) Counts() (created, released int) { return s.created, s.released }

func (s *Scope) adopt(r rhi.Resource, sizeBytes int64) {
	s.live[r] = sizeBytes
	s.created++
}

// retire frees a resource after the frame being recorded has finished.
func (s *Scope) retire(r rhi.Resource) {
	if sizeBytes, ok := s.live[r]; ok {
		s.retired = append(s.retired, pendingDeletion{r, s.frame.Serial()})
		s.retiredBytes += sizeBytes
	}
}

func (s *Scope) collect(completed rhi.Serial) {
	done := 0
	for ; done < len(s.retired) && s.retired[done].after <= completed; done++ {
		r := s.retired[done].resource
		s.retiredBytes -= s.live[r]
		s.destroy(r)
	}
	s.retired = slices.Delete(s.retired, 0, done)
}

func (s *Scope) destroy(r rhi.Resource) {
	s.device.Destroy(r)
	delete(s.live, r)
	s.released++
}

// Reserve sets device memory aside, unless some already is. Whoever would take
// all that the driver has calls it first, so that tables and targets can still grow.
func (s *Scope) Reserve(sizeBytes int64) error {
	if s.reserve != nil {
		return nil
	}
	reserve, err := s.TryBuffer(rhi.BufferDesc{Label: "reserve", SizeBytes: sizeBytes})
	if err == nil {
		s.reserve = reserve
	}
	return err
}

// mustAllocate tries an allocation that the picture cannot do without. If memory is
// short it frees the reserve and tries again. Its last resort is to wait for the
// whole device, which is counted, and free what has been retired.
func (s *Scope) mustAllocate(allocate func() error) {
	err := allocate()
	if rhi.CodeOf(err) == rhi.CodeOutOfMemory {
		if s.reserve != nil {
			s.destroy(s.reserve.handle)
			s.reserve = nil
		}
		err = allocate()
	}
	if rhi.CodeOf(err) == rhi.CodeOutOfMemory && len(s.retired) > 0 && s.retired[0].after <= s.device.Submitted() {
		if err = cmp.Or(s.device.WaitIdle(), s.frame.Finish()); err == nil {
			err = allocate()
		}
	}
	s.Fail(err)
}

// Close waits for the submitted frames and frees everything but the device.
// It works on a lost device too.
func (s *Scope) Close() {
	_ = s.device.Wait(s.device.Submitted()) // It fails only once nothing is running.
	for r := range s.live {
		s.destroy(r)
	}
	s.retired, s.retiredBytes = nil, 0
}
