package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/cli"
	"github.com/yonder/yonder/cmd/yonder/internal/flood"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
)

// slowHere leaves most of the work to the workers, however loaded the machine is.
const slowHere = " --set threads=1 --fault slow-generate@100"

type workersReport struct {
	importCounts
	Workers cli.WorkerReport
}

// inOwnNetwork returns what runs a command in a new network namespace, and the process that holds that.
func inOwnNetwork(t *testing.T, prefix ...string) (enter []string, pid string) {
	args := append(prefix, "sh", "-c", "echo && exec cat")
	holder := exec.CommandContext(t.Context(), args[0], args[1:]...)
	if _, err := holder.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	pid = strconv.Itoa(startLent(t, holder).Process.Pid)
	return []string{"nsenter", "--target", pid, "--user", "--net", "--preserve-credentials"}, pid
}

func TestPicturesAreTheSameFromAWorkerInAnotherNetworkNamespace(t *testing.T) {
	u := newUser(t)
	here, _ := inOwnNetwork(t, "unshare", "--map-root-user", "--net")
	there, therePID := inOwnNetwork(t, append(slices.Clone(here), "unshare", "--net")...)
	for _, step := range [][]string{
		slices.Concat(here, []string{"sh", "-ec", "ip link add near type veth peer name far netns " + therePID + "; ip address add 10.9.0.1/24 dev near; ip link set near up"}),
		slices.Concat(there, []string{"sh", "-ec", "ip address add 10.9.0.2/24 dev far; ip link set far up"}),
	} {
		if output, err := exec.CommandContext(t.Context(), step[0], step[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", step, err, output)
		}
	}
	startLent(t, under(t, u.command("worker", "--key", "key", "--listen", "0.0.0.0:9664"), there...))
	u.withInput("0 200 0 glowstone\n").succeed("block", "set", "--world", "w", "--seed", "12345")

	const shot = "shot --world w --size 320x180 --preset low --set horizon=2048 --set cache_size=0 --frames 1 --json --out "
	output, err := under(t, u.command(using(shot+"shared.png --worker-listen 0.0.0.0:0 --set threads=1 --fault slow-generate@30", "10.9.0.2:9664")...), here...).Output()
	if err != nil {
		t.Fatal(err, string(output))
	}
	u.succeed(strings.Fields(shot + "alone.png")...)
	shared, _ := os.ReadFile(u.path("shared.png"))
	alone, _ := os.ReadFile(u.path("alone.png"))
	if w := decode[workersReport](t, string(output)).Workers; len(w) != 1 || w[0].Chunks == 0 || len(alone) == 0 || !bytes.Equal(shared, alone) {
		t.Errorf("with %+v the picture has %d bytes, and alone %d, which must be the same", w, len(shared), len(alone))
	}
}

// writeTiles writes a source with a few chunks in each of many tiles, and every kind of chunk that is not imported.
func writeTiles(u *user, tiles int) (finished int) {
	chunks := mc.World{{3, 0}: {Compression: 127}}
	for tile := range tiles {
		x, z := tile%4*16-17, tile/4*16-17
		chunks.Put(x, z, mc.Flat.Chunk(x, z, 0, 5, mc.Hills))
		chunks.Put(x-1, z, mc.Straddling.Chunk(x-1, z, 0, 0, func(x, y, _ int) string { return []string{"mod:stone[a=b]", "glowstone"}[x&y&1] }))
		chunks.Put(x, z-1, mc.Compound{"Status": "minecraft:features"})
	}
	chunks.Write(u.t, u.path("mc", "region"))
	mc.WriteFile(u.t, []byte("too short"), u.path("mc", "region", "r.9.9.mca"))
	return 2 * tiles
}

func TestAnImportThroughWorkersGivesTheSameRowsAndResumes(t *testing.T) {
	u := newUser(t)
	finished, alone := writeTiles(u, 12), u.succeed("import", "mc", "--world", "alone", "--json")
	want := rowsOf(t, u.path("alone"))
	// It has no way to the source, and its first job panics.
	elsewhere := u.command("worker", "--key", u.path("key"), "--set", "threads=2", "--fault", "panic-generate@1")
	elsewhere.Dir = t.TempDir()
	w := startLent(t, elsewhere)

	var shared string
	eventually(t, "the worker is found in time", func() bool {
		_ = os.RemoveAll(u.path("shared"))
		shared = u.succeed(using("import mc --world shared --json"+slowHere, w.address)...)
		return decode[workersReport](t, shared).Workers[0].Chunks > 0
	})
	got, same := decode[map[string]any](t, shared), decode[map[string]any](t, alone)
	if delete(got, "workers"); fmt.Sprint(got) != fmt.Sprint(same) || !maps.Equal(rowsOf(t, u.path("shared")), want) {
		t.Errorf("with a worker the report is %s, and the rows %v; alone %s, and %v", shared, rowsOf(t, u.path("shared")), alone, want)
	}

	slow := u.lend("--fault", "slow-generate@300")
	killed := u.command(using("import mc --world resumed --set threads=1 --fault slow-generate@1000", slow.address)...)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "some land is saved", func() bool {
		return strings.Contains(u.withInput("-272 1 -272\n").run("block", "get", "--world", "resumed").stdout, "stone")
	})
	_ = killed.Process.Kill() // It may have finished.
	_ = killed.Wait()
	resumed := report[workersReport](u, using("import mc --world resumed", w.address)...)
	if resumed.Unchanged == 0 || resumed.Chunks+resumed.Unchanged != finished || !maps.Equal(rowsOf(t, u.path("resumed")), want) {
		t.Errorf("resuming gives %+v and %v; want %v", resumed, rowsOf(t, u.path("resumed")), want)
	}
}

func TestAnImportFinishesWhenItsOnlyWorkerHangs(t *testing.T) {
	u := newUser(t)
	finished, w := writeTiles(u, 3), u.lend("--fault", "slow-generate@60000")
	if got := report[workersReport](u, using("import mc --world w", w.address)...); got.Chunks != finished || got.Workers[0].Chunks != 0 {
		t.Errorf("got %+v", got)
	}
}

// watchedRun is a command whose inspector and standard error are read while it runs.
type watchedRun struct {
	*exec.Cmd
	t      *testing.T
	stdout bytes.Buffer
	mu     sync.Mutex
	stderr strings.Builder
}

func (r *watchedRun) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(data)
}

func (u *user) watch(args ...string) *watchedRun {
	r := &watchedRun{Cmd: u.command(append(args, "--inspect", ":0", "--json")...), t: u.t}
	if r.Stdout, r.Stderr = &r.stdout, r; r.Start() != nil {
		u.t.Fatal("cannot start", args)
	}
	return r
}

// says waits for a line, and returns what the pattern's last group matches.
func (r *watchedRun) says(pattern string) string {
	r.t.Helper()
	var found []string
	eventually(r.t, "it says "+pattern, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		found = regexp.MustCompile(pattern).FindStringSubmatch(r.stderr.String())
		return found != nil
	})
	return found[len(found)-1]
}

// metric returns the value of a series, or zero if there is none.
func (r *watchedRun) metric(series string) (value float64) {
	response, err := http.Get(strings.TrimSuffix(r.says(`inspector is at (\S+)\n`), "/") + "/metrics")
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	_, rest, _ := strings.Cut(string(text), "\n"+series+" ")
	_, _ = fmt.Sscan(rest, &value)
	return value
}

// rises waits until one of a worker's metrics is higher than it is now.
func (r *watchedRun) rises(name, address string) {
	r.t.Helper()
	series := fmt.Sprintf("yonder_worker_%s{worker=%q}", name, address)
	before := r.metric(series)
	eventually(r.t, series+" rises", func() bool { return r.metric(series) > before })
}

func (r *watchedRun) interrupt() {
	_ = r.Process.Signal(os.Interrupt)
	_ = r.Wait() // An interrupted flood does not exit with 0.
}

func TestWorkersMayBeLateHangDieAndComeBack(t *testing.T) {
	u := newUser(t)
	u.lend().kill() // For its key.
	address := freeAddress(t)
	args, back, out := shaped(t, "stress --requests 1000000 --window 32 --terrain flat"+slowHere, shape{}, &lent{address: address})
	r := u.watch(args...)
	r.says("cannot be reached")
	w := u.lend("--listen", address, "--fault", "slow-generate@20")
	r.says("is ready")
	for _, trouble := range []func(){
		func() {
			series := fmt.Sprintf("yonder_worker_retried_total{worker=%q}", out[0].address)
			before := r.metric(series)
			_ = w.Process.Signal(syscall.SIGSTOP)
			eventually(t, "its jobs are taken back", func() bool { return r.metric(series) > before })
			_ = w.Process.Signal(syscall.SIGCONT)
		},
		back.cut,
		func() {
			w.kill()
			r.says("has gone.*\n.*no worker is left")
			w = u.lend("--listen", address)
		},
	} {
		r.rises("chunks_total", out[0].address)
		trouble()
	}
	r.rises("chunks_total", out[0].address)
	r.interrupt()
}

// A million requests take some minutes on two cores. BenchmarkRemoteFailures has them too.
func TestSoakEachRequestIsAnsweredOnceWhileWorkersFail(t *testing.T) {
	requests, interval := 2000, 150*time.Millisecond
	if os.Getenv("YONDER_SOAK") == "1" {
		requests, interval = 1_000_000, time.Second
	}
	u := newUser(t)
	start := func(_ int, address string) *lent { return u.lend("--listen", address) }
	workers := []*lent{start(0, ":0"), start(1, ":0")}
	args := fmt.Sprint("stress --json --requests ", requests)
	r := floodAmidFailures(t, u.command(using(args+" --set threads=1", workers[0].address, workers[1].address)...), workers, interval, start)
	out, err := u.command(strings.Fields(args)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	// A few chunks in a million miss the surface and have no mesh, so the right counts are those of the same flood made alone.
	if alone := decode[flood.Report](t, string(out)); r.Completed != requests || r.Meshed != alone.Meshed || r.Quads != alone.Quads {
		t.Errorf("got %+v, and alone %+v", r, alone)
	}
}

// floodAmidFailures runs a flood while one worker after another is killed and restarted, or frozen for a while.
func floodAmidFailures(t testing.TB, cmd *exec.Cmd, workers []*lent, interval time.Duration, start func(i int, address string) *lent) flood.Report {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	for step := 0; ; step++ {
		select {
		case err := <-ended:
			if r := decode[flood.Report](t, cmp.Or(stdout.String(), "{}")); err == nil && len(r.Violations) == 0 {
				return r
			}
			t.Fatalf("%v\n%s%s", err, &stdout, &stderr)
		case <-time.After(interval):
		}
		// One step breaks a worker, and the next mends it.
		if i := step / 2 % len(workers); step%2 == 0 && step/2/len(workers)%2 == i%2 {
			workers[i].kill()
		} else if step%2 == 0 {
			_ = workers[i].Process.Signal(syscall.SIGSTOP)
		} else if workers[i].ProcessState != nil {
			workers[i] = start(i, workers[i].address)
		} else {
			_ = workers[i].Process.Signal(syscall.SIGCONT)
		}
	}
}

func TestANarrowLinkIsNamedAndOneTraceCoversBothMachines(t *testing.T) {
	u := newUser(t)
	args, _, out := shaped(t, "stress --requests 1000000 --window 64 --trace t.json --set threads=1 --fault slow-generate@200",
		shape{delay: 10 * time.Millisecond, bytesPerSecond: 200e3}, u.lend("--set", "threads=2"))
	r, address := u.watch(args...), out[0].address
	eventually(t, "the network is the bottleneck", func() bool { return r.metric(`yonder_bottleneck{stage="network"}`) == 1 })
	for name, least := range map[string]float64{"round_trip_seconds": 0.02, "chunks_per_second": 1e-9, "sent_bytes_total": 100, "received_bytes_total": 10_000} {
		if got := r.metric(fmt.Sprintf("yonder_worker_%s{worker=%q}", name, address)); got < least {
			t.Errorf("%s is %v", name, got)
		}
	}
	r.interrupt()

	text, _ := os.ReadFile(u.path("t.json"))
	type event struct {
		Ph, Name string
		Pid, ID  int
		Ts, Dur  float64
		Args     struct {
			Name, Chunk string
		}
	}
	processes, flows, made, crossed := map[int]string{}, map[int][]int{}, map[string]event{}, 0
	for _, e := range decode[struct{ TraceEvents []event }](t, string(text)).TraceEvents {
		switch there := made[e.Args.Chunk]; {
		case e.Name == "process_name":
			processes[e.Pid] = e.Args.Name
		case e.ID != 0:
			if flows[e.ID] = slices.Compact(append(flows[e.ID], e.Pid)); len(flows[e.ID]) == 3 {
				crossed++
			}
		case e.Name == "Make":
			made[e.Args.Chunk] = e
		case e.Name == "Made" && e.Args.Chunk != "" && (processes[there.Pid] != "yonder worker "+address || e.Ts < there.Ts+there.Dur || there.Dur <= 0):
			t.Errorf("%+v answers %+v", e, there)
		}
	}
	if len(made) == 0 || crossed == 0 {
		t.Errorf("the trace has %d remote jobs, and %d flows that go there and back", len(made), crossed)
	}
}

func TestAWrongKeyIsNamedAndTheWorkGetsDone(t *testing.T) {
	u, stranger := newUser(t), newUser(t)
	u.lend().kill()
	if stat, err := os.Stat(u.path("key")); err != nil || stat.Mode().Perm() != 0o600 {
		t.Errorf("the key file is %v, %v", stat, err)
	}
	w := stranger.lend()
	r := u.watch(using("stress --requests 1000000 --terrain flat --rate 200", w.address)...)
	r.says(w.address + " has another key.*\n.*no worker is left")
	eventually(t, "chunks are made here", func() bool { return r.metric("yonder_chunks_generated_total") > 0 })
	if r.interrupt(); cmp.Or(w.Process.Signal(os.Interrupt), w.Wait()) != nil {
		t.Errorf("the worker ended with %v", w.ProcessState)
	}
}

func TestWorkerFlagsRefuseBadInput(t *testing.T) {
	u := newUser(t)
	taken := u.lend().address
	key, _ := os.ReadFile(u.path("key"))
	mc.WriteFile(t, key, u.path("open.key"))
	for line, want := range map[string]string{
		"worker":                                                    "needs --key",
		"worker --key missing/key":                                  "cannot be made",
		"worker --key open.key":                                     "other users",
		"worker --key key --listen " + taken:                        "already in use",
		"worker --key key --listen 9664":                            "address to listen on",
		"stress --worker-key key":                                   "needs --worker",
		"stress --worker " + taken:                                  "needs --worker-key",
		"stress --worker-key gone --worker " + taken:                "no such file",
		"stress --worker-key key --worker localhost":                "worker's address",
		"import mc --world w --worker-key gone --worker 10.9.0.2:1": "only this machine can reach",
	} {
		if got := u.fail(2, strings.Fields(line)...); !strings.Contains(got.Message, want) {
			t.Errorf("yonder %s says %q, want %q", line, got.Message, want)
		}
	}
}
