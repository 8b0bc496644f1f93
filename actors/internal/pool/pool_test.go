package pool_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	mc "github.com/yonder/yonder/world/anvil/testdata/anviltest"
	"github.com/yonder/yonder/world/terrain"
)

// A worker is this program run again, as a process has one block table, and remote can start only once under the race detector.
const roleVariable, keyVariable = "POOL_TEST_WORKER", "POOL_TEST_KEY"

var stepsID = world.TerrainID{Name: "steps", Version: 3, Params: "ruby"}

func TestMain(m *testing.M) {
	role, top := os.Getenv(roleVariable), world.MustBlock("stone")
	if role != "blocks" {
		top, _ = world.RegisterBlock(world.BlockDef{Name: "demo:ruby", Like: "glass", Side: image.NewGray(image.Rect(0, 0, 16, 16)), Light: world.RGB{1, 0, 0}})
	}
	steps = terrain.FromHeights(stepsID, func(x, z int32, _ int) terrain.Column {
		return terrain.Column{Height: 8 + (x>>3+z>>4)&15, Top: top.Cell()}
	})
	if role == "" {
		m.Run()
		return
	}
	config := actors.WorkerConfig{KeyFile: os.Getenv(keyVariable), Threads: 1, Terrain: func(world.TerrainID) world.Terrain { return steps }}
	switch role {
	case "terrain":
		config.Terrain = nil
	case "build":
		config.Build = "v9\x1b[2J"
	}
	w, err := actors.StartWorker(config)
	if err != nil {
		panic(err)
	}
	fmt.Println(w.Address())
	_, _ = io.Copy(io.Discard, os.Stdin)
	w.Close()
}

var steps world.Terrain

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startWorker returns a worker's address, and what makes it leave.
func startWorker(t *testing.T, role, key string) (address string, leave func()) {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role, keyVariable+"="+key, "GORACE=atexit_sleep_ms=0"), os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	must(t, cmd.Start())
	leave = sync.OnceFunc(func() { must(t, cmp.Or(in.Close(), cmd.Wait())) })
	t.Cleanup(leave)
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(line), leave
}

// meshes asks an engine for some chunks, and returns their meshes.
func meshes(t *testing.T, pool *actors.Pool) map[world.ChunkKey]*world.Mesh {
	instance, err := null.Open(null.Options{})
	must(t, err)
	defer instance.Close()
	e, err := actors.Start(actors.Config{
		Terrain: steps, Render: render.Config{Instance: instance}, Threads: 1, Pool: pool, Faults: []actors.Fault{{Stage: actors.StageGenerate, Delay: 20 * time.Millisecond}},
	})
	must(t, err)
	got := map[world.ChunkKey]*world.Mesh{}
	client, err := e.NewClient(actors.ClientConfig{WithMesh: true, OnAnswer: func(a actors.Answer) { got[a.Key] = a.Mesh }})
	must(t, err)
	ctx, done := context.WithCancel(t.Context())
	go func() {
		defer done()
		for i := range int32(60) {
			_, _ = client.Request(ctx, world.ChunkKey{X: i, Y: i%3 - 1, Level: i % 2})
		}
		_ = client.Wait(ctx)
	}()
	must(t, e.Serve(ctx))
	for _, c := range e.World().Credits() {
		if c.MaxDepth > c.Bound {
			t.Errorf("a bound is broken: %+v", c)
		}
	}
	must(t, e.Shutdown())
	return got
}

func TestAProgramsOwnWorkersMatchItsTerrainAndBlocksOrAreNamed(t *testing.T) {
	config := actors.PoolConfig{KeyFile: filepath.Join(t.TempDir(), "key")}
	problems := []string{"", `lacks the terrain "steps" version 3`, "another block table", `another build: it is "v9[2J"`}
	var leaves []func()
	for _, role := range []string{"matching", "terrain", "blocks", "build"} {
		address, leave := startWorker(t, role, config.KeyFile)
		config.Workers, leaves = append(config.Workers, address), append(leaves, leave)
	}
	noneLeft := make(chan string, 100)
	config.OnNotice = func(text string) {
		if strings.Contains(text, "no worker is left") {
			noneLeft <- text
		}
	}
	pool, err := actors.OpenPool(config)
	must(t, err)
	defer pool.Close()
	pool.Await(t.Context())

	want, named := meshes(t, nil), make([]bool, len(problems))
	for deadline := time.Now().Add(2 * time.Minute); slices.Contains(named, false); {
		if got := meshes(t, pool); len(got) != 60 || !reflect.DeepEqual(got, want) || time.Now().After(deadline) {
			t.Fatalf("%d meshes are not all those made here, or the workers are %+v", len(got), pool.Status())
		}
		for i, s := range pool.Status() {
			named[i] = named[i] || strings.Contains(s.Problem, problems[i]) && (s.Chunks > 0) == (i == 0)
		}
	}

	chunks := mc.World{}
	for tile := range 6 {
		chunks.Put(16*tile, 0, mc.Flat.Chunk(16*tile, 0, 0, 1, mc.Hills))
	}
	job, err := actors.StartImport(actors.ImportConfig{Source: chunks.Write(t, t.TempDir()), WorldDir: t.TempDir(), Threads: 1, Pool: pool})
	must(t, err)
	if report, err := job.Wait(); err != nil || report.Chunks != len(chunks) {
		t.Errorf("the import gives %+v, %v", report, err)
	}

	for _, leave := range leaves {
		leave()
	}
	if <-noneLeft; !reflect.DeepEqual(meshes(t, pool), want) {
		t.Error("the meshes differ once the workers have left")
	}
}
