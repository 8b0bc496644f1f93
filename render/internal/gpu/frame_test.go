package gpu_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/gpu/gputest"
	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/null"
)

// Vulkan's synchronisation checks fail this test if a barrier is missing.
func TestCommandsTakeEffectInTheOrderRecorded(t *testing.T) {
	const size = 4096
	scope := gputest.Vulkan(t)
	f, random := scope.Frame(), rand.New(rand.NewPCG(1, 2))
	var buffers [3]*gpu.Buffer
	var want [3][size]byte
	for i := range buffers {
		buffers[i] = scope.BufferOf("test", want[i][:])
	}
	for step := range 300 {
		dst, at := random.IntN(3), random.IntN(size/8)*4
		switch src := (dst + 1 + random.IntN(2)) % 3; random.IntN(4) {
		case 0:
			f.Fill(buffers[dst], int64(at), 64, uint32(byte(step))*0x01010101)
			copy(want[dst][at:], bytes.Repeat([]byte{byte(step)}, 64))
		case 1:
			f.Write(buffers[dst], int64(at), want[src][:size/2])
			copy(want[dst][at:], want[src][:size/2])
		case 2:
			f.Copy(buffers[dst], int64(at), buffers[src], 0, size/2)
			copy(want[dst][at:], want[src][:size/2])
		case 3:
			gputest.Must(t, f.Submit())
		}
	}
	for i, b := range buffers {
		got, err := f.ReadBuffer(b)
		gputest.Must(t, err)
		if !bytes.Equal(got, want[i][:]) {
			t.Errorf("buffer %d differs from the same commands run one by one", i)
		}
	}
}

// The null backend fails this test if a range is rewritten while a frame reads it.
func TestStagingNeverOverwritesAFrameInFlight(t *testing.T) {
	scope := gputest.Null(t, 0)
	f, random := scope.Frame(), rand.New(rand.NewPCG(3, 4))
	larger := int(scope.StagingBytes()) * 5 / 4
	dst, data := scope.Buffer("test", int64(larger)), make([]byte, larger)
	for frame := range 200 {
		for range random.IntN(4) {
			size := 1 + random.IntN(larger>>random.IntN(8))
			data[0], data[size-1] = byte(frame), byte(size)
			f.Write(dst, 0, data[:size])
		}
		gputest.Must(t, f.Submit())
	}
	gputest.Must(t, f.Submit())
	gputest.Must(t, f.Finish())
	if left := scope.RetiredBytes(); left != 0 {
		t.Errorf("%d bytes of overflow were never freed", left)
	}
}

func TestRetiredBufferOutlivesItsFramesAndNoMore(t *testing.T) {
	scope := gputest.Null(t, 0)
	f := scope.Frame()
	b := scope.BufferOf("test", make([]byte, 64))
	b.Retire()
	for frame := range gpu.FramesInFlight + 1 {
		if scope.RetiredBytes() != 64 {
			t.Fatalf("freed after %d frames, while still in flight", frame)
		}
		gputest.Must(t, f.Submit())
	}
	if scope.RetiredBytes() != 0 {
		t.Error("still held after its fence")
	}
}

func TestShortMemoryIsFoundInTheReserveAndOnlyThenByAWait(t *testing.T) {
	instance, err := null.Open(null.Options{MemoryBytes: 16 << 20})
	gputest.Must(t, err)
	device, err := instance.NewDevice(rhi.DeviceDesc{})
	gputest.Must(t, err)
	scope := gpu.NewScope(device, 1, 4<<20)
	expectWaits := func(want int64) {
		t.Helper()
		gputest.Must(t, scope.Err())
		if stats := instance.Stats(); stats.IdleWaits != want || stats.ValidationErrors != 0 {
			t.Errorf("got %+v, want %d idle waits and no validation error", stats, want)
		}
	}

	gputest.Must(t, scope.Reserve(8<<20))
	scope.Buffer("old", 8<<20).Retire()
	expectWaits(0)

	gputest.Must(t, scope.Frame().Submit())
	scope.Buffer("new", 8<<20)
	expectWaits(1)

	scope.Buffer("too much", 8<<20)
	if err := scope.Frame().Submit(); rhi.CodeOf(err) != rhi.CodeOutOfMemory {
		t.Errorf("got %v, want out of memory", err)
	}
	scope.Close()
	gputest.Must(t, device.Close())
}

func TestPassesOfOneNameAreTimedTogether(t *testing.T) {
	scope := gputest.Vulkan(t)
	f, b := scope.Frame(), scope.Buffer("test", 1<<20)
	for _, name := range []string{"a", "b", "a"} {
		f.Pass(name)
		f.Fill(b, 0, 0, 1)
	}
	gputest.Must(t, f.Submit())
	gputest.Must(t, f.Finish())
	timings := f.Timings()
	if len(timings) != 1 || len(timings[0].Passes) != 3 {
		t.Fatalf("got %+v, want one frame of upload, a and b", timings)
	}
	passes := timings[0].Passes
	if passes[1].Name != "a" || passes[0].Time+passes[1].Time+passes[2].Time != timings[0].Total {
		t.Errorf("the passes of %+v do not add up", timings[0])
	}
}
