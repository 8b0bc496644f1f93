package packer

import (
	"testing"

	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

func item(x, quads int) messages.UploadItem {
	return messages.UploadItem{Job: messages.Job{Key: world.ChunkKey{X: int32(x)}}, Mesh: &world.Mesh{Quads: make([]world.Quad, quads)}}
}

// frame takes every batch that the credits allow, and returns the credits.
func frame(p *Packer) (batches []*messages.Batch, sizeBytes int64) {
	for batch := p.Next(); batch != nil; batch = p.Next() {
		batches, sizeBytes = append(batches, batch), sizeBytes+batch.SizeBytes
	}
	p.Credit(&messages.BatchesDone{Batches: len(batches), SizeBytes: sizeBytes})
	return batches, sizeBytes
}

func TestOversizedFirstMeshGoesInPartsAndIsPublishedWhole(t *testing.T) {
	const budgetBytes, quads = 16 << 10, 10_000
	p := New(budgetBytes)
	p.Add(&messages.Upload{Items: []messages.UploadItem{item(0, quads)}})
	for sent := 0; p.Blocked(); {
		batches, sizeBytes := frame(p)
		if len(batches) != 1 || sizeBytes > budgetBytes || batches[0].Parts[0].FirstQuad != sent {
			t.Fatalf("after %d quads a frame carried %d bytes in %+v", sent, sizeBytes, batches)
		}
		if sent += batches[0].Parts[0].QuadCount; (len(batches[0].Publishes) == 1) != (sent == quads) {
			t.Fatalf("with %d quads sent, the publishes are %v", sent, batches[0].Publishes)
		}
	}
}

func TestATeleportComesInShortBatchesWithItsDropsFirst(t *testing.T) {
	const budgetBytes = 8 << 20
	var upload messages.Upload
	for x := range 5000 {
		upload.Drops = append(upload.Drops, messages.Drop{Key: world.ChunkKey{X: int32(x)}, Mesh: true})
		upload.Items = append(upload.Items, item(x, 500))
	}
	p := New(budgetBytes)
	p.Add(&upload)
	dropped, published := 0, 0
	for p.Blocked() {
		batches, sizeBytes := frame(p)
		for _, batch := range batches {
			dropped, published = dropped+len(batch.Drops), published+len(batch.Publishes)
			if len(batch.Drops) > batchDrops || batch.SizeBytes > budgetBytes/batchesInAFrame || len(batch.Parts) > 0 && dropped < 5000 {
				t.Fatalf("after %d drops, a batch has %d more and %d bytes", dropped, len(batch.Drops), batch.SizeBytes)
			}
		}
		if sizeBytes > budgetBytes {
			t.Fatalf("a frame carried %d bytes", sizeBytes)
		}
	}
	if published != 5000 {
		t.Errorf("%d meshes were published", published)
	}
}

func TestAnEditFindsRoomInAFullFrame(t *testing.T) {
	p := New(64 << 10)
	p.Add(&messages.Upload{Items: []messages.UploadItem{item(0, 100_000)}})
	for p.Next() != nil {
	}
	edit := item(1, 400)
	edit.Urgent = true
	p.Add(&messages.Upload{Items: []messages.UploadItem{edit}})
	if batch := p.Next(); batch == nil || len(batch.Publishes) != 1 || batch.Publishes[0].Key != edit.Key {
		t.Errorf("got %+v", batch)
	}
}

func TestAHugeEditLeavesSomeOfEveryFrameToOthers(t *testing.T) {
	p := New(16 << 10)
	edit := item(0, 100_000)
	edit.Urgent = true
	p.Add(&messages.Upload{Items: []messages.UploadItem{edit, item(1, 50)}})
	if batches, _ := frame(p); len(batches[0].Publishes) != 1 || batches[0].Parts[0].Key != edit.Key {
		t.Errorf("got %+v", batches[0])
	}
}
