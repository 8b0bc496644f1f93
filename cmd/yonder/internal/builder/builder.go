// Package builder turns a player's clicks into a world's batches: by hand, through
// world/rules, and with the tools. Reading the world may wait for a disk or a server,
// so one goroutine does all the work, in the order asked, and no frame waits for it.
package builder

import (
	"context"
	"image/color"
	"time"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/tools"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/blockstate"
)

// Config is what a Builder works with.
type Config struct {
	World  *actors.World
	Author string
	// Nearby returns the cells round the player, without waiting.
	Nearby func() *world.Nearby
	// Settings are followed as they change.
	Settings *settings.Settings
	// Spawn is an eye's place, for a player who falls off the world and has stood nowhere.
	Spawn world.Point
	// Colour gives a cell's colour in a ghost. Any goroutine may call it.
	Colour func(world.Cell) color.NRGBA
}

// Builder is one player's hands and tools. It belongs to the main thread.
type Builder struct {
	Tool Tool
	// Radius and Height are the brushes'.
	Radius, Height int32
	// Transform, Lift and SkipAir say how the clipboard is pasted. Lift is in blocks above the ground.
	Transform blockstate.Transform
	Lift      int32
	SkipAir   bool
	// Status is the worker's, as of the last Update.
	Status

	config    Config
	worker    *worker
	predicted predictions
	fall      fall
	news      []News
	// Cancel ends the jobs that were given toolContext, and makes another.
	toolContext context.Context
	cancelTools context.CancelFunc
	cancelled   time.Time
}

// News is something to tell the player, or an error.
type News struct {
	Text string
	Err  error
}

// New returns a builder with empty hands. Close it before its world.
func New(config Config) *Builder {
	b := &Builder{Radius: 6, Height: 4, config: config, worker: startWorker(config.World, config.Author)}
	b.toolContext, b.cancelTools = context.WithCancel(b.worker.context)
	return b
}

// Close cancels the tools' work, and returns once the world has every click that was made by hand.
func (b *Builder) Close() {
	b.cancelTools()
	b.worker.close()
}

// Cancel stops whatever the tools have yet to finish, which then changes nothing.
func (b *Builder) Cancel() {
	b.cancelTools()
	b.cancelled = time.Now()
	b.toolContext, b.cancelTools = context.WithCancel(b.worker.context)
}

// Cancellable reports whether there is a task that has been neither cancelled nor handed to the world.
func (b *Builder) Cancellable() bool {
	return b.Task != "" && b.Progress < 1 && b.Started.After(b.cancelled)
}

// Nearby returns the cells round the player, with their own last clicks laid over them.
func (b *Builder) Nearby() *world.Nearby {
	nearby := b.config.Nearby()
	b.predicted.show(nearby)
	return nearby
}

// Update takes in what the worker has done, and returns what the player should be told. Call it in every frame.
func (b *Builder) Update(p *player.Player, elapsed time.Duration) []News {
	var finished []func()
	b.Status, finished = b.worker.collect()
	for _, then := range finished {
		then()
	}
	b.predicted.expire(b.config.Nearby(), elapsed)
	if b.Tool != Hand {
		b.worker.follow(b.ray(p))
	} else {
		b.worker.follow(tools.Ray{})
	}
	b.watchFall(p)
	news := b.news
	b.news = nil
	return news
}

// Act does what a key asks. One that is held acts again, as a repeat.
func (b *Builder) Act(p *player.Player, action input.Action, repeat bool) {
	switch action {
	case input.Break, input.Place:
		if b.Tool == Hand {
			b.click(p, action, repeat)
		} else if !repeat || b.Tool.repeats() && b.worker.idle() {
			b.useTool(p, action == input.Place)
		}
	case input.Pick:
		if hit, aimed := p.Aim(); b.Tool == Hand && aimed {
			p.Take(hit.Cell.Exact())
		} else if b.Tool != Hand && b.Target.Cell != 0 {
			p.Take(b.Target.Cell.Exact())
		}
	case input.Undo, input.Redo:
		if !repeat || b.worker.idle() {
			b.retrace(action == input.Redo)
		}
	case input.Hand:
		b.Tool = Hand
	case input.Select:
		b.Tool = Select
	case input.Copy:
		b.Copy(false)
	case input.PasteTool:
		b.Tool = Paste
	case input.TurnPaste:
		b.Turn()
	case input.MirrorPaste:
		b.Mirror(p)
	case input.Larger:
		b.resize(1)
	case input.Smaller:
		b.resize(-1)
	}
}

func (b *Builder) retrace(redo bool) {
	b.predicted.forget(b.config.Nearby())
	b.ask(b.worker.context, "", func(_ context.Context, w *worker) error {
		done, err := w.retrace(redo)
		if !done && err == nil {
			b.tellLater(map[bool]string{false: "There is nothing to undo.", true: "There is nothing to redo."}[redo])
		}
		return err
	})
}

// ask queues a job, and reports whether there was room. One with a title shows its progress.
func (b *Builder) ask(ctx context.Context, title string, run func(context.Context, *worker) error) bool {
	queued := b.worker.add(job{ctx, title, run, func(err error) { b.news = append(b.news, newsOf(err)) }})
	if !queued {
		b.news = append(b.news, News{Text: "Too much is waiting to be built. Try again in a moment."})
	}
	return queued
}

// tellLater is for the worker's goroutine.
func (b *Builder) tellLater(text string) {
	b.worker.then(func() { b.news = append(b.news, News{Text: text}) })
}

func (b *Builder) ray(p *player.Player) tools.Ray {
	s := b.config.Settings
	ray := tools.Ray{Eye: p.Eye(), Direction: p.Forward(), DetailBlocks: float64(s.DetailBlocks), HorizonBlocks: float64(s.HorizonBlocks)}
	// What needs no ground can be put in the sky, far enough away to be seen whole. In a void that is the only way to begin.
	const armsLength = 8
	switch {
	case b.Tool == Select:
		ray.AirBlocks = armsLength
	case b.Tool == Paste && b.Clipboard != nil:
		ray.AirBlocks = armsLength + world.Point{Block: tools.Size(b.Clipboard.Box)}.Vec().Len()
	case b.Tool == Sphere || b.Tool == Cylinder:
		ray.AirBlocks = armsLength + 2*float64(b.Radius)
	}
	return ray
}
