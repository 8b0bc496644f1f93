package swarm

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"google.golang.org/protobuf/proto"

	"github.com/yonder/yonder/actors/internal/guest"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/lod/patch"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	moveInterval, movesPerEdit = 100 * time.Millisecond, 10
	flySpeed                   = 10 // Blocks a second.
	// Half of the bots fly within crowdBlocks of the spawn. The rest fly wide circles in pairs, so that each has a witness.
	crowdBlocks, pairBlocks, pairSpacingBlocks = 64, 200, 2000
	// A bot watches what a viewer at the preset high does: 5 by 5 regions at each of 10 levels.
	watchedLevels, watchedRadius = 10, 2
	// Bots fly and build this far above the spawn, clear of most ground.
	heightBlocks = 120
)

var materials = []string{"gold_block", "bricks", "oak_planks", "white_wool", "red_wool", "blue_wool", "sandstone", "cobblestone"}

type bot struct {
	*run
	socket     *guest.Socket
	connection *guest.Connection
	// It flies a circle.
	centre        mgl64.Vec3
	radius, phase float64
	region        save.RegionKey // The one of level 0 that it is in.
	watched       map[save.RegionKey]bool

	mu     sync.Mutex
	open   map[uint64]*edit // By serial, until it is stored or refused.
	serial uint64
}

func (r *run) connect(ctx context.Context, index int) (b *bot, err error) {
	b = &bot{run: r, open: map[uint64]*edit{}}
	if b.socket, err = guest.OpenSocket(r.Invite, link.NewKey()); err != nil {
		return nil, err
	}
	hello := &wire.Hello{Version: link.Version, Secret: r.Invite.Secret, Name: fmt.Sprint("bot-", index), Session: guest.NewSession(), Avatar: true}
	if b.connection, err = b.socket.Dial(ctx, hello); err != nil {
		b.socket.Release()
		return nil, err
	}
	spawn := append(b.connection.Welcome.Spawn, 0, 0, 0)
	b.centre = mgl64.Vec3{float64(spawn[0]), float64(min(spawn[1]+heightBlocks, world.MaxY-crowdBlocks)), float64(spawn[2])}
	b.radius, b.phase = 4+rand.Float64()*(crowdBlocks-4), 2*math.Pi*rand.Float64()
	if pair := (index - (r.Players+1)/2) / 2; index >= (r.Players+1)/2 && r.Players > 3 {
		const pairsInRow = 16
		b.centre = b.centre.Add(mgl64.Vec3{float64(pair%pairsInRow + 1), 0, float64(pair / pairsInRow)}.Mul(pairSpacingBlocks))
		b.radius, b.phase = pairBlocks, float64(index%2)/10
	}
	b.watchRound(b.poseAt(0).Feet.Block)
	return b, nil
}

func (b *bot) poseAt(elapsed time.Duration) link.Pose {
	angle := b.phase + elapsed.Seconds()*flySpeed/b.radius
	sin, cos := math.Sincos(angle)
	return link.Pose{Feet: world.PointAt(b.centre.Add(mgl64.Vec3{cos, 0, sin}.Mul(b.radius))), Yaw: angle + math.Pi, Flying: true, Held: world.MustBlock(materials[0])}
}

// watchRound moves the watched regions with the bot.
func (b *bot) watchRound(place world.Pos) {
	if b.watched != nil && b.region == save.RegionOf(place.Chunk(0)) {
		return
	}
	b.region = save.RegionOf(place.Chunk(0))
	wanted := map[save.RegionKey]bool{}
	var added, dropped []save.RegionKey
	for level := range watchedLevels {
		centre := save.RegionOf(place.Chunk(level))
		for i := range int32((2*watchedRadius + 1) * (2*watchedRadius + 1)) {
			key := save.RegionKey{X: centre.X + i%(2*watchedRadius+1) - watchedRadius, Z: centre.Z + i/(2*watchedRadius+1) - watchedRadius, Level: centre.Level}
			if wanted[key] = true; !b.watched[key] {
				added = append(added, key)
			}
		}
	}
	for key := range b.watched {
		if !wanted[key] {
			dropped = append(dropped, key)
		}
	}
	b.watched = wanted
	b.connection.Outbox.Send(&wire.ToServer{Watch: wire.RegionNumbers(added...), Unwatch: wire.RegionNumbers(dropped...)})
}

// play flies and edits until the end, and then waits for the server to store every edit.
func (b *bot) play(ctx context.Context, end time.Time) error {
	start := time.Now()
	time.Sleep(rand.N(moveInterval)) // Players do not move in step.
	ticker := time.NewTicker(moveInterval)
	defer ticker.Stop()
	for move := rand.N(movesPerEdit); time.Now().Before(end) || b.openEdits() > 0 && time.Since(end) < drainTime; move++ {
		pose := b.poseAt(time.Since(start))
		datagram, _ := proto.Marshal(pose.Wire(time.Since(start))) // A block's name is ASCII.
		b.connection.Outbox.SetDatagram(datagram)
		b.watchRound(pose.Feet.Block)
		if move%movesPerEdit == 0 && time.Now().Before(end) && b.openEdits() < link.BatchWindow {
			b.edit(pose.Feet.Block)
		}
		b.connection.Outbox.Flush()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func (b *bot) openEdits() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.open)
}

// edit places a block within reach, where no bot has yet.
func (b *bot) edit(near world.Pos) {
	e := &edit{by: b, state: materials[rand.N(len(materials))], sentAt: time.Now()}
	pos := near
	for reach, taken := int32(4), true; taken; reach = min(reach+1, crowdBlocks/2) {
		pos = near.Add(world.Pos{X: rand.N(2*reach) - reach, Y: rand.N(2*reach) - reach, Z: rand.N(2*reach) - reach})
		_, taken = b.edits.LoadOrStore(pos, e)
	}
	layers := patch.Layers{}
	layers.Set(patch.Change{Pos: pos, State: save.StateOf(e.state)})
	b.mu.Lock()
	defer b.mu.Unlock()
	b.serial++
	b.open[b.serial] = e
	b.sent.Add(1)
	b.connection.Outbox.Add(link.Frame(&wire.ToServer{Batch: &wire.Batch{Serial: b.serial, Layers: wire.GridsOf(layers)}}))
}

// read takes in all that the server sends, as a client does, until the connection ends.
func (b *bot) read() error {
	go func() {
		for err := error(nil); err == nil; {
			_, err = b.connection.ReceiveDatagram(b.connection.Context())
		}
	}()
	for {
		var m wire.ToClient
		_, err := b.connection.Reader.Read(&m, link.MaxMessageBytes)
		var news *guest.News
		if err == nil {
			news, err = guest.Parse(&m, &b.names)
		}
		if err != nil {
			return link.Explain(err)
		}
		if news != nil {
			b.see(news.Changes)
			b.hear(news)
		}
	}
}

func (b *bot) see(changes patch.Layers) {
	const size = world.ChunkSize
	for key, layer := range changes {
		start := int32(0)
		for run, end := range layer.Ends {
			for cell := start; key.Level == 0 && layer.Palette[layer.Indices[run]].State != nil && cell < int32(end); cell++ {
				if e, ours := b.edits.Load(key.Origin().Add(world.Pos{X: cell / size % size, Y: cell % size, Z: cell / size / size})); ours && e.(*edit).by != b {
					b.sight(time.Since(e.(*edit).sentAt))
				}
			}
			start = int32(end)
		}
	}
}

func (b *bot) hear(news *guest.News) {
	if news.Answered|news.Durable == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if news.Answer.Err != nil {
		b.refused.Add(1)
		delete(b.open, news.Answered)
	}
	for serial, e := range b.open {
		if serial <= news.Durable {
			e.stored.Store(true)
			delete(b.open, serial)
		}
	}
}
