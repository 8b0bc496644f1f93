package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/zlib"

	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/save"
)

// realWorlds may hold saves from the game, each with its expected.tsv and summary.json.
const realWorlds = "../../../shared/anvil"

type importCounts struct{ Chunks, Unchanged, Unfinished, Damaged int }

func TestRealWorldsComeBackBlockForBlock(t *testing.T) {
	summaries, _ := filepath.Glob(realWorlds + "/*/summary.json")
	if len(summaries) == 0 {
		t.Skip("there are no real worlds in " + realWorlds)
	}
	for _, path := range append(summaries, realWorlds+"/../inputs/upgraded-1.16.2/summary.json") {
		u := newUser(t)
		source, _ := filepath.Abs(filepath.Dir(path))
		text, _ := os.ReadFile(path)
		summary := decode[struct {
			Finished   int `json:"finished_chunks"`
			Unfinished int `json:"unfinished_chunks"`
		}](t, string(text))
		want := importCounts{Chunks: summary.Finished, Unfinished: summary.Unfinished}
		if want.Chunks == 0 {
			if got := decode[importCounts](t, string(u.fail(2, "import", source, "--world", "w").Detail)); got != want {
				t.Errorf("%s is refused with %+v; want %+v", source, got, want)
			}
			continue
		}
		expected, _ := os.ReadFile(filepath.Join(source, "expected.tsv"))
		places := ""
		for line := range strings.Lines(string(expected)) {
			places += line[:strings.LastIndex(line, "\t")] + "\n"
		}
		got := report[importCounts](u, "import", source, "--world", "w")
		if blocks := u.withInput(places).succeed("block", "get", "--world", "w"); got != want || blocks != string(expected) {
			t.Errorf("%s gives %+v and\n%s", source, got, blocks)
		}
	}
}

func TestImportCountsNamesAndKeepsEdits(t *testing.T) {
	u, chunks := newUser(t), mc.Square(0, 1, mc.Hills)
	chunks.Put(2, 0, mc.Compound{"Status": "minecraft:features"})
	chunks.Put(0, 2, mc.Straddling.Chunk(0, 2, 0, 0, func(int, int, int) string { return "mod:stone[a=b]" }))
	chunks[[2]int{3, 0}] = mc.Stored{Compression: 127}
	chunks.Write(t, u.path("My World", "region"))
	mc.WriteLevel(t, u.path("My World"), mc.Compound{"SpawnX": int32(20), "SpawnY": int32(64), "SpawnZ": int32(4)})

	got := u.run("import", "My World", "--world", "w")
	if !strings.Contains(got.stdout, "5 chunks") || !strings.Contains(got.stdout, "mod:stone") || !strings.Contains(got.stderr, "r.0.0.mca: chunk 3,0") {
		t.Fatalf("got %+v", got)
	}
	if start := report[struct{ Pos [3]float64 }](u, "shot", "--world", "w", "--backend=null", "--out=s.png").Pos; start[0] != 20.5 || start[2] != 4.5 {
		t.Errorf("the view starts at %v", start)
	}
	u.withInput("1 1 1 glass").succeed("block", "set", "--world", "w")
	if got := report[importCounts](u, "import", "My World", "--world", "w"); got != (importCounts{0, 5, 1, 1}) {
		t.Errorf("importing again gives %+v", got)
	}
	places := []string{"1 1 1", "0 0 32", "40 10 0", "5000 10 0"}
	u.succeed("import", "My World", "--world", "w", "--everything")
	kept := u.blocksAt("w", places...)
	u.succeed("import", "My World", "--world", "w", "--overwrite-edits")
	if overwritten := u.blocksAt("w", places...); kept != "glass mod:stone[a=b] air air" || overwritten != "stone mod:stone[a=b] air air" {
		t.Errorf("got %q, and when asked to overwrite %q", kept, overwritten)
	}
}

func TestDimensionsNeverMixAndRefusalsMakeNoWorld(t *testing.T) {
	u := newUser(t)
	for dir, name := range map[string]string{"region": "stone", "DIM-1/region": "netherrack", "DIM1/region": "end_stone"} {
		mc.Square(0, 0, func(int, int, int) string { return name }).Write(t, u.path("mc", dir))
	}
	mc.WriteLevel(t, u.path("mc"), mc.Compound{"RandomSeed": int32(1)})
	mc.Square(0, 0, mc.Hills).Write(t, u.path("other", "region"))
	mc.WriteLevel(t, u.path("other"), mc.Compound{"WorldGenSettings": mc.Compound{"seed": int32(2)}})
	for dimension, want := range map[string]string{"overworld": "stone", "nether": "netherrack", "end": "end_stone"} {
		if u.succeed("import", "mc", "--dimension", dimension, "--world", dimension); u.blocksAt(dimension, "0 0 0") != want {
			t.Errorf("the %s is not of %s", dimension, want)
		}
	}
	mc.WriteFile(t, nil, u.path("bedrock", "db", "CURRENT"))
	mc.WriteFile(t, nil, u.path("empty", "region", "r.0.0.mca"))
	u.succeed("block", "set", "--world", "generated")
	for _, c := range [][3]string{
		{"mc", "nether", "world-mismatch"}, {"mc", "generated", "world-mismatch"}, {"mc", "mc/new", "world-inside-source"},
		{"other", "overworld", "world-mismatch"}, {"bedrock", "new", "bedrock-world"}, {"empty", "new", "no-finished-chunks"},
	} {
		if got := u.fail(2, "import", c[0], "--world", c[1]); got.Code != c[2] {
			t.Errorf("%v gives %+v", c, got)
		}
	}
	if made, _ := filepath.Glob(u.path("*", "new")); len(made) > 0 || !os.IsNotExist(os.Remove(u.path("new"))) {
		t.Fatal("a refused import made a world")
	}
}

func TestSurroundingsGiveWayToLaterLandAndKeepEdits(t *testing.T) {
	u, chunks := newUser(t), mc.Square(0, 3, mc.Hills)
	chunks.Part(func(x, _ int) bool { return x < 2 }).Write(t, u.path("mc", "region"))
	mc.WriteFile(t, []byte("a copy"), u.path("mc", "region", "r.0.0 (1).mca"))
	type imported struct {
		Surround     string
		SkippedFiles []struct{ File string } `json:"skipped_files"`
	}
	places := []string{"5 0 5", "5 120 5", "40 1 20", "40 120 20", "3000 -2048 0"}
	if got := report[imported](u, "import", "mc", "--world", "w"); got.Surround != "none" || len(got.SkippedFiles) != 1 || u.blocksAt("w", places...) != mc.Hills(5, 0, 5)+" air air air air" {
		t.Fatalf("got %+v and %s", got, u.blocksAt("w", places...))
	}
	u.succeed("import", "mc", "--world", "w", "--surround", "Natural")
	u.withInput("40 120 20 glass").succeed("block", "set", "--world", "w")
	if got := strings.Fields(u.blocksAt("w", places...)); got[0] != mc.Hills(5, 0, 5) || got[1] != "air" || got[2] == "air" || got[4] != "bedrock" {
		t.Errorf("with surroundings there is %v", got)
	}
	chunks.Put(2, 1, mc.Flat.Chunk(2, 1, 0, 3, func(int, int, int) string { return "mod:rock[a=b]" }))
	chunks.Write(t, u.path("mc", "region"))
	if got := report[imported](u, "import", "mc", "--world", "w"); got.Surround != "natural" || !strings.HasSuffix(u.blocksAt("w", places...), "air mod:rock[a=b] glass bedrock") {
		t.Errorf("a later import gives %+v and %s", got, u.blocksAt("w", places...))
	}
	chunks.Write(t, u.path("mc", "DIM-1", "region"))
	for _, flags := range [][]string{{"--surround=forest"}, {"--surround=ocean", "--dimension=nether"}} {
		if got := u.fail(2, append([]string{"import", "mc", "--world", "new"}, flags...)...); got.Code != "bad-surround" {
			t.Errorf("%v gives %+v", flags, got)
		}
	}
}

func TestAWorldLearnsItsSeedFromALaterImport(t *testing.T) {
	u := newUser(t)
	mc.Square(0, 0, mc.Hills).Write(t, u.path("mc", "region"))
	u.succeed("import", "mc", "--world", "w")
	mc.WriteLevel(t, u.path("mc"), mc.Compound{"RandomSeed": int32(1)})
	u.succeed("import", "mc", "--world", "w")
	mc.WriteLevel(t, u.path("mc"), mc.Compound{"RandomSeed": int32(2)})
	if got := u.fail(2, "import", "mc", "--world", "w"); got.Code != "world-mismatch" {
		t.Errorf("got %+v", got)
	}
}

func TestImportFollowsASaveUntilItIsInterrupted(t *testing.T) {
	u, chunks := newUser(t), mc.Square(0, 0, mc.Hills)
	chunks.Write(t, u.path("mc"))
	var stdout bytes.Buffer
	cmd := u.command("import", "mc", "--world", "w", "--follow", "--json")
	if cmd.Stdout = &stdout; cmd.Start() != nil {
		t.Fatal("cannot start")
	}
	eventually(t, "the land is saved", func() bool { return landChunks(u.path("w")) > 0 })
	chunks.Put(40, 0, mc.Flat.Chunk(40, 0, 0, 0, func(int, int, int) string { return "gold_block" }))
	chunks.Write(t, u.path("mc"))
	eventually(t, "the new region is there", func() bool { return u.blocksAt("w", "640 0 0") == "gold_block" })
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); err != nil || decode[importCounts](t, stdout.String()) != (importCounts{Chunks: 2}) {
		t.Errorf("it ends with %v and %s", err, &stdout)
	}
}

func landChunks(dir string) int64 {
	s, err := save.Open(dir, save.Options{ReadOnly: true})
	if err != nil {
		return 0
	}
	defer s.Close()
	census, _ := s.Census()
	return census.LandChunks
}

func TestAnImportThatIsStoppedAndResumedGivesTheSamePicture(t *testing.T) {
	u, chunks := newUser(t), mc.Square(-2, 1, mc.Hills)
	chunks.Write(t, u.path("mc"))
	view := []string{"--pos=70,150,90", "--look=0,64,0", "--world"}
	u.succeed("import", "mc", "--world", "whole")
	want := u.smallShot(append(view, "whole")...)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		dir := signal.String()
		cmd := u.command("import", "mc", "--world", dir, "--set=threads=1", "--fault=slow-generate@300")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "some land is saved", func() bool { return landChunks(u.path(dir)) > 0 })
		_ = cmd.Process.Signal(signal)
		_ = cmd.Wait()
		u.succeed("world", "check", "--world", dir)
		if got := report[importCounts](u, "import", "mc", "--world", dir); got.Chunks == 0 || got.Unchanged == 0 || got.Chunks+got.Unchanged != len(chunks) {
			t.Fatalf("after being %s the import gives %+v", dir, got)
		}
		if !bytes.Equal(u.smallShot(append(view, dir)...), want) {
			t.Fatalf("after being %s the picture differs", dir)
		}
	}
}

func TestStoredLightChangesNoPixel(t *testing.T) {
	u, lit := newUser(t), mc.Flat.Chunk(0, 0, 0, 5, mc.Hills)
	for _, section := range lit["sections"].(mc.List) {
		section.(mc.Compound)["SkyLight"] = bytes.Repeat([]byte{0xff}, 2048)
	}
	var pictures [][]byte
	for i, chunk := range []mc.Compound{lit, mc.Flat.Chunk(0, 0, 0, 5, mc.Hills)} {
		chunks, dir := mc.World{}, fmt.Sprint("w", i)
		chunks.Put(0, 0, chunk)
		u.succeed("import", chunks.Write(t, t.TempDir()), "--world", dir)
		pictures = append(pictures, u.smallShot("--world", dir, "--pos=20,85,20", "--look=8,64,8"))
	}
	if !bytes.Equal(pictures[0], pictures[1]) {
		t.Fatal("the pictures differ")
	}
}

// timeInflating decompresses chunks that are already in memory, on every core, and drops the result.
func timeInflating(b *testing.B, samples []mc.Stored, count int) time.Duration {
	start, threads := time.Now(), runtime.GOMAXPROCS(0)
	var all sync.WaitGroup
	for thread := range threads {
		all.Go(func() {
			var packed bytes.Reader
			r, err := zlib.NewReader(bytes.NewReader(samples[0].Data))
			for i := thread; i < count && err == nil; i += threads {
				packed.Reset(samples[i%len(samples)].Data)
				if err = r.(zlib.Resetter).Reset(&packed, nil); err == nil {
					_, err = io.Copy(io.Discard, r)
				}
			}
			if err != nil {
				b.Error(err)
			}
		})
	}
	all.Wait()
	return time.Since(start)
}

func ownCPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkImport times the whole command against only decompressing the same chunks.
func BenchmarkImport(b *testing.B) {
	binary, err := buildBinary()
	if err != nil {
		b.Fatal(err)
	}
	samples := mc.Samples(b, realWorlds)
	for _, regions := range []int{5, 50} {
		b.Run(fmt.Sprint(regions*1024, "-chunks"), func(b *testing.B) {
			source := b.TempDir()
			mc.WriteRegions(b, source, samples, regions)
			var inflating, inflatingCPU, cpu time.Duration
			var peakKiB int64
			for b.Loop() {
				cmd := exec.Command(binary, "import", source, "--world", b.TempDir())
				if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, fmt.Append(nil, "imported ", regions*1024)) {
					b.Fatalf("%v\n%s", err, output)
				}
				b.StopTimer()
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				before := ownCPUTime()
				inflating += timeInflating(b, samples, regions*1024)
				inflatingCPU += ownCPUTime() - before
				b.StartTimer()
			}
			b.ReportMetric(b.Elapsed().Seconds()/inflating.Seconds(), "times-inflating")
			b.ReportMetric(float64(regions*1024*b.N)/b.Elapsed().Seconds(), "chunks/s")
			b.ReportMetric(cpu.Seconds()/inflatingCPU.Seconds(), "times-inflating-cpu")
			b.ReportMetric(float64(peakKiB>>10), "peak-MiB")
		})
	}
}

func TestPlayFollowsASave(t *testing.T) {
	d, chunks := newDesktop(t, "960x540"), mc.Square(0, 1, mc.Hills)
	chunks.Write(t, d.home, "Live", "region")
	g := d.play("--backend", "null", "--follow", "Live", "--surround", "ocean")
	chunks.Put(2, 0, mc.Flat.Chunk(2, 0, 0, 7, func(int, int, int) string { return "gold_block" }))
	chunks.Write(t, d.home, "Live", "region")
	g.await("brought in 1 chunks")
	g.interrupt(os.Interrupt)
	if got := d.blocksAt("data/yonder/worlds/Live", "40 120 4", "2000 62 0"); got != "gold_block water" {
		t.Errorf("the world holds %s", got)
	}
}
