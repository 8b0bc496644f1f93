package actors_test

import (
	"context"
	"fmt"
	"log"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/rhi/null"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/gen"
)

// A flood of your own: start the pipeline, request chunks and shut down.
func Example() {
	backend, err := null.Open(null.Options{})
	check(err)
	defer backend.Close()
	terrain, err := gen.New(gen.Options{Seed: 1})
	check(err)
	engine, err := actors.Start(actors.Config{Render: render.Config{Instance: backend}, Generator: terrain})
	check(err)

	verdicts := map[messages.Verdict]int{}
	client, err := engine.NewClient(actors.ClientConfig{OnAnswer: func(a actors.Answer) { verdicts[a.Verdict]++ }})
	check(err)

	ctx, done := context.WithCancel(context.Background())
	go func() {
		defer done()
		for x := range int32(100) {
			// Request waits whenever the client's credits are spent.
			_, err := client.Request(ctx, world.ChunkKey{X: x, Y: 1})
			check(err)
		}
		check(client.Wait(ctx))
	}()
	// The goroutine that called Start runs the render actor.
	check(engine.Serve(ctx))
	check(engine.Shutdown())

	fmt.Println(verdicts)
	// Output: map[completed:100]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
