package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/flood"
	"github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

// rig lays processes out on sixteen cores: six workers of two, the command on two or three, and the relays, which are this process, on the last.
// On fewer cores they overlap, and there is less work.
type rig struct {
	binary, dir string
	workers     []*lent
	scale       int // Divides the work.
}

const rigCores, rigWorkers = 16, 6

func cores(first, count int) string {
	var list []string
	for core := range count {
		list = append(list, strconv.Itoa((first+core)%runtime.NumCPU()))
	}
	return strings.Join(list, ",")
}

var twoCores, threeCores = cores(2*rigWorkers, 2), cores(2*rigWorkers, 3)

func newRig(b *testing.B) *rig {
	r := &rig{binary: os.Getenv("YONDER_BINARY"), dir: b.TempDir(), scale: 1}
	if runtime.NumCPU() < rigCores {
		r.scale = 50
	}
	var err error
	if r.binary == "" {
		r.binary, err = buildBinary()
	}
	pin := func(list string) error {
		return exec.Command("taskset", "--all-tasks", "--cpu-list", "--pid", list, strconv.Itoa(os.Getpid())).Run()
	}
	if err = cmp.Or(err, pin(cores(rigCores-1, 1))); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = pin(cores(0, runtime.NumCPU())) }) // It has worked once.
	for i := range rigWorkers {
		r.workers = append(r.workers, r.startWorker(b, i, ":0"))
	}
	return r
}

func (r *rig) command(b *testing.B, on string, args ...string) *exec.Cmd {
	cmd := exec.Command(r.binary, append(args, "--config", os.DevNull)...)
	cmd.Dir = r.dir
	return under(b, cmd, "taskset", "--cpu-list", on)
}

func (r *rig) startWorker(b *testing.B, i int, address string) *lent {
	return startLent(b, r.command(b, cores(2*i, 2), "worker", "--key", "key", "--listen", address))
}

// run returns what a command prints, and reports its use of its own cores for each of so many chunks.
func (r *rig) run(b *testing.B, on string, chunks int, args []string) string {
	cmd := r.command(b, on, append(args, "--json")...)
	output, err := cmd.Output()
	if err != nil {
		b.Fatalf("%v: %v\n%s", args, err, output)
	}
	reportProcess(b, cmd.ProcessState, chunks)
	reportWorkers(b, decode[workersReport](b, string(output)).Workers, chunks)
	return string(output)
}

func reportProcess(b *testing.B, state *os.ProcessState, chunks int) {
	b.ReportMetric(float64((state.UserTime()+state.SystemTime()).Microseconds())/float64(chunks), "own-cpu-µs/chunk")
	b.ReportMetric(float64(state.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MiB")
}

func reportWorkers(b *testing.B, workers cli.WorkerReport, chunks int) {
	var made, retried, sent, received float64
	for _, w := range workers {
		made, retried, sent, received = made+float64(w.Chunks), retried+float64(w.Retried), sent+float64(w.BytesSent), received+float64(w.BytesReceived)
	}
	if made > 0 {
		b.ReportMetric(made/float64(chunks), "remote-share")
		b.ReportMetric(retried, "retried")
		b.ReportMetric(sent/made, "B-out/chunk")
		b.ReportMetric(received/made, "B-back/chunk")
	}
}

var rigLinks = []struct {
	name string
	shape
}{{"0ms", shape{}}, {"20ms", shape{delay: 10 * time.Millisecond}}, {"gigabit", shape{delay: 100 * time.Microsecond, bytesPerSecond: 118e6}}}

func BenchmarkRemoteFlood(b *testing.B) {
	r := newRig(b)
	requests := 200_000 / r.scale
	line := fmt.Sprint("stress --requests ", requests)
	var alone float64
	b.Run("twelve-threads", func(b *testing.B) {
		for b.Loop() {
			alone = decode[flood.Report](b, r.run(b, cores(0, rigCores-1), requests, strings.Fields(line+" --set threads=12"))).PerSecond
		}
		b.ReportMetric(alone, "chunks/s")
	})
	shared := func(b *testing.B, on, line string, s shape) {
		args, _, _ := shaped(b, line+" --set threads=1", s, r.workers...)
		got := decode[flood.Report](b, r.run(b, on, requests, args))
		var remote int64
		for _, w := range got.Workers {
			remote += w.Chunks
		}
		if b.ReportMetric(got.PerSecond, "chunks/s"); alone > 0 {
			b.ReportMetric(got.PerSecond/alone, "of-twelve")
			b.ReportMetric(float64(remote)/got.ElapsedMS*1000/alone, "workers-alone-of-twelve")
		}
	}
	for _, link := range rigLinks {
		b.Run(link.name, func(b *testing.B) {
			for b.Loop() {
				shared(b, threeCores, line, link.shape)
			}
		})
	}
	b.Run("from-two-cores", func(b *testing.B) {
		for b.Loop() {
			trace := filepath.Join(b.TempDir(), "trace.json")
			shared(b, twoCores, line+" --trace "+trace, shape{})
			reportBusy(b, r, trace, "coordinator", requests)
		}
	})
}

func BenchmarkRemoteFailures(b *testing.B) {
	r := newRig(b)
	for _, requests := range []int{100_000 / r.scale, 1_000_000 / r.scale} {
		b.Run(fmt.Sprint(requests), func(b *testing.B) {
			for b.Loop() {
				for i, w := range r.workers {
					w.kill()
					r.workers[i] = r.startWorker(b, i, ":0")
				}
				args, _, _ := shaped(b, fmt.Sprint("stress --json --set threads=1 --requests ", requests), shape{}, r.workers...)
				cmd := r.command(b, threeCores, args...)
				got := floodAmidFailures(b, cmd, r.workers, time.Second, func(i int, address string) *lent { return r.startWorker(b, i, address) })
				if got.Completed != requests {
					b.Fatalf("got %+v", got)
				}
				b.ReportMetric(got.PerSecond, "chunks/s")
				reportProcess(b, cmd.ProcessState, requests)
				reportWorkers(b, got.Workers, requests)
			}
		})
	}
}

func BenchmarkRemoteImport(b *testing.B) {
	r := newRig(b)
	regions := 50 / r.scale
	anviltest.WriteRegions(b, filepath.Join(r.dir, "mc"), anviltest.Samples(b, realWorlds), regions)
	timed := func(b *testing.B, args []string) (seconds float64, rows map[string]string) {
		world, started := b.TempDir(), time.Now()
		r.run(b, twoCores, regions*1024, append(args, "--world", world))
		seconds = time.Since(started).Seconds()
		b.ReportMetric(float64(regions*1024)/seconds, "chunks/s")
		return seconds, rowsOf(b, world)
	}
	var alone float64
	var want map[string]string
	b.Run("two-cores", func(b *testing.B) {
		for b.Loop() {
			alone, want = timed(b, []string{"import", "mc"})
		}
	})
	for _, link := range rigLinks {
		b.Run(link.name, func(b *testing.B) {
			for b.Loop() {
				trace := filepath.Join(b.TempDir(), "trace.json")
				args, _, _ := shaped(b, "import mc --trace "+trace, link.shape, r.workers...)
				seconds, rows := timed(b, args)
				if b.ReportMetric(alone/seconds, "times-two-cores"); want != nil && !maps.Equal(rows, want) {
					b.Fatalf("the rows are %v; want %v", rows, want)
				}
				reportBusy(b, r, trace, "import-writer", regions*1024)
			}
		})
	}
}

// reportBusy reports the time that one stage of a trace took for each chunk.
func reportBusy(b *testing.B, r *rig, trace, stage string, chunks int) {
	output, err := exec.Command(r.binary, "trace", "summary", trace, "--json").Output()
	if err != nil {
		b.Fatal(err)
	}
	var totalMS float64
	for _, m := range decode[struct {
		Messages []struct {
			To      string
			TotalMS float64 `json:"total_ms"`
		}
	}](b, string(output)).Messages {
		if m.To == stage {
			totalMS += m.TotalMS
		}
	}
	b.ReportMetric(1000*totalMS/float64(chunks), stage+"-µs/chunk")
}
