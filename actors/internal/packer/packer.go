// Package packer is the upload actor as a plain type: it packs finished meshes
// into batches that keep every frame within a byte budget.
package packer

import (
	"slices"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

// BatchCredits is how many Batches may wait in the render actor's mailbox.
const BatchCredits = 32

const (
	quadBytes = 8
	// Ordinary meshes leave this share of the budget free, so that an edit finds
	// room in the very next frame.
	reservedShare = 8
	// Edits leave this share to ordinary meshes, so that a stream of them cannot stop all else.
	ordinaryShare = 32
	// The main thread checks its time only between batches, so none is long.
	batchDrops      = 512
	batchesInAFrame = 8
	leastBatchBytes = 256 << 10
)

// Packer never has more than one frame's budget on its way to the render
// actor, which returns the credit once a frame. It belongs to one goroutine.
type Packer struct {
	budgetBytes  int64
	creditBytes  int64
	batchCredits int
	generation   uint64

	urgent, ordinary line
	unpublished      map[world.ChunkKey]*entry
	drops            []messages.Drop
}

// line is first come, first served, so nothing in it starves.
type line struct {
	waiting []*entry
	held    []*entry // Sent, and to be published with the next.
}

type entry struct {
	messages.UploadItem
	sentQuads int
	withdrawn bool
}

// New returns a packer for a budget of at least two quads.
func New(budgetBytes int64) *Packer {
	return &Packer{
		budgetBytes: budgetBytes, creditBytes: budgetBytes, batchCredits: BatchCredits,
		unpublished: map[world.ChunkKey]*entry{},
	}
}

// Add takes in what the coordinator sent.
func (p *Packer) Add(m *messages.Upload) {
	if m.Generation != p.generation {
		p.generation, p.urgent, p.ordinary = m.Generation, line{}, line{}
		clear(p.unpublished)
	}
	for _, drop := range m.Drops {
		p.withdraw(drop.Key)
	}
	p.drops = append(p.drops, m.Drops...)
	entries := make([]entry, len(m.Items))
	for i, item := range m.Items {
		p.withdraw(item.Key)
		entries[i].UploadItem = item
		p.unpublished[item.Key] = &entries[i]
		l := &p.ordinary
		if item.Urgent {
			l = &p.urgent
		}
		l.waiting = append(l.waiting, &entries[i])
	}
	if len(p.ordinary.waiting) > 2*len(p.unpublished) {
		p.ordinary.waiting = slices.DeleteFunc(p.ordinary.waiting, func(e *entry) bool { return e.withdrawn })
	}
}

// withdraw leaves the entry in its line, as it may be the one that ends a group.
func (p *Packer) withdraw(key world.ChunkKey) {
	if e := p.unpublished[key]; e != nil {
		e.withdrawn, e.Mesh, e.Cells = true, nil, nil
		delete(p.unpublished, key)
	}
}

// Credit takes back what a frame used.
func (p *Packer) Credit(m *messages.BatchesDone) {
	p.creditBytes += m.SizeBytes
	p.batchCredits += m.Batches
}

// Spent returns how many credits for Batches have yet to come back.
func (p *Packer) Spent() int { return BatchCredits - p.batchCredits }

// Blocked reports whether anything waits for the next frame's credit.
func (p *Packer) Blocked() bool {
	return len(p.urgent.waiting)+len(p.ordinary.waiting)+len(p.drops) > 0
}

// Next returns a batch that can be sent now, or nil. Call it until it does.
func (p *Packer) Next() *messages.Batch {
	// The last credit is kept for an edit.
	if p.batchCredits == 0 || p.batchCredits == 1 && len(p.urgent.waiting) == 0 {
		return nil
	}
	drops := min(len(p.drops), batchDrops)
	batch := messages.Batch{Generation: p.generation, Drops: p.drops[:drops:drops]}
	// A chunk may have been dropped and wanted again, so nothing overtakes a drop.
	if p.drops = p.drops[drops:]; len(p.drops) == 0 {
		p.drops = nil
		p.packLines(&batch)
	}
	if len(batch.Drops)+len(batch.Parts)+len(batch.Publishes) == 0 {
		return nil
	}
	p.batchCredits--
	sent := batch
	return &sent
}

func (p *Packer) packLines(batch *messages.Batch) {
	var keepBytes int64
	if len(p.ordinary.waiting) > 0 {
		keepBytes = p.budgetBytes / ordinaryShare
	}
	p.pack(&p.urgent, batch, keepBytes)
	if keepBytes = 0; len(p.urgent.waiting) == 0 {
		keepBytes = p.budgetBytes / reservedShare
	}
	p.pack(&p.ordinary, batch, keepBytes)
}

func (p *Packer) batchBytes() int64 {
	return max(p.budgetBytes/batchesInAFrame, leastBatchBytes) / quadBytes * quadBytes
}

// pack moves what it can of a line into the batch, leaving keepBytes of credit.
func (p *Packer) pack(l *line, batch *messages.Batch, keepBytes int64) {
	for len(l.waiting) > 0 {
		e := l.waiting[0]
		if e.Mesh != nil && !p.sendPart(e, batch, keepBytes) {
			return
		}
		l.waiting[0], l.waiting = nil, l.waiting[1:]
		l.held = append(l.held, e)
		if e.WithNext {
			continue
		}
		for _, done := range l.held {
			if !done.withdrawn {
				batch.Publishes = append(batch.Publishes, done.UploadItem)
				p.withdraw(done.Key)
			}
		}
		l.held = l.held[:0]
	}
}

// sendPart sends as much of a mesh as the credit allows, and reports whether that was the rest.
func (p *Packer) sendPart(e *entry, batch *messages.Batch, keepBytes int64) bool {
	left := e.Mesh.Words() - e.sentQuads
	roomBytes := max(0, min(p.creditBytes-keepBytes, p.batchBytes()-batch.SizeBytes))
	quads := min(left, int(roomBytes/quadBytes))
	if quads > 0 {
		batch.Parts = append(batch.Parts, messages.Part{Job: e.Job, Mesh: e.Mesh, FirstQuad: e.sentQuads, QuadCount: quads})
		e.sentQuads += quads
		batch.SizeBytes += int64(quads) * quadBytes
		p.creditBytes -= int64(quads) * quadBytes
	}
	return quads == left
}
