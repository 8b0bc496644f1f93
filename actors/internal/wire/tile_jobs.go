package wire

import (
	"slices"

	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// Text from a Minecraft save travels as bytes, since a protobuf string must be valid UTF-8.

// TileJobOf returns the form of a tile.
func TileJobOf(p *anvil.Detached, dimension string) *TileJob {
	t := &TileJob{X: p.X, Z: p.Z, File: []byte(p.File), Dimension: []byte(dimension), ModBlocks: map[int32]string{}, ModBlocksHash: p.ModBlocksHash}
	for id, name := range p.ModBlocks {
		t.ModBlocks[int32(id)] = name
	}
	for i := range p.Chunks {
		c := &p.Chunks[i]
		t.Chunks = append(t.Chunks, &DetachedChunk{Compression: uint32(c.Compression), Data: c.Data, Fault: []byte(c.Fault), WholeFile: c.WholeFile})
	}
	return t
}

// Detached reads what TileJobOf returned.
func (t *TileJob) Detached() (*anvil.Detached, error) {
	if len(t.GetChunks()) != anvil.TileSlots {
		return nil, malformed("a tile has %d slots", len(t.GetChunks()))
	}
	p := &anvil.Detached{X: t.X, Z: t.Z, File: string(t.File), ModBlocks: map[int]string{}, ModBlocksHash: t.ModBlocksHash}
	for id, name := range t.ModBlocks {
		p.ModBlocks[int(id)] = name
	}
	for i, c := range t.Chunks {
		p.Chunks[i] = anvil.DetachedChunk{Compression: byte(c.GetCompression()), Data: c.GetData(), Fault: string(c.GetFault()), WholeFile: c.GetWholeFile()}
	}
	return p, nil
}

// BuiltTileOf returns the form of a tile that was new to its save.
func BuiltTileOf(b *land.Built) *BuiltTile {
	t := &BuiltTile{Finished: b.Finished[:], Chunks: uint32(b.Report.Chunks), Unfinished: uint32(b.Report.Unfinished)}
	for _, r := range b.Batch.Records {
		t.Keys, t.Records = appendWholeKey(t.Keys, r.Key.ChunkKey), append(t.Records, r.Data)
	}
	for _, c := range b.Batch.Columns {
		t.Columns = append(t.Columns, c.Level, c.X, c.Z, c.Bottom, c.Top, c.Ground)
	}
	for _, tile := range b.Batch.Tiles {
		t.Fingerprints = tile.Fingerprints
	}
	for _, d := range b.Report.Damage {
		t.Damage = append(t.Damage, &TileDamage{ChunkX: d.ChunkX, ChunkZ: d.ChunkZ, Reason: []byte(d.Reason), WholeFile: d.WholeFile})
	}
	for _, name := range b.Report.Unknown {
		t.UnknownBlocks = append(t.UnknownBlocks, []byte(name))
	}
	return t
}

// Built reads the answer to a job for the tile at x, z of a region file. What it returns is safe to commit.
func (t *BuiltTile) Built(x, z int32, file string) (*land.Built, error) {
	const columnNumbers, mostTextBytes = 6, 4 * save.MaxStateBytes
	if len(t.GetFinished()) != anvil.TileSlots || len(t.Keys) != 4*len(t.Records) || len(t.Columns)%columnNumbers != 0 {
		return nil, malformed("lists that belong together differ in length")
	}
	text := func(data []byte) string { return string(data[:min(len(data), mostTextBytes)]) }
	b := &land.Built{X: x, Z: z, Finished: [anvil.TileSlots]bool(t.Finished)}
	b.Report.Counts = anvil.Counts{Chunks: int(t.Chunks), Unfinished: int(t.Unfinished), Damaged: len(t.Damage)}
	for i, data := range t.Records {
		b.Batch.Records = append(b.Batch.Records, save.Record{Key: save.Key{ChunkKey: keyAt(t.Keys, i), Layer: save.Land}, Data: data})
	}
	for n := range slices.Chunk(t.Columns, columnNumbers) {
		b.Batch.Columns = append(b.Batch.Columns, save.Column{ColumnKey: save.ColumnKey{Level: n[0], X: n[1], Z: n[2]}, Bottom: n[3], Top: n[4], Ground: n[5]})
	}
	if len(t.Fingerprints) > 0 {
		b.Batch.Tiles = []save.Tile{{X: x, Z: z, Fingerprints: t.Fingerprints}}
	}
	for _, d := range t.Damage {
		b.Report.Damage = append(b.Report.Damage, anvil.Damage{File: file, ChunkX: d.GetChunkX(), ChunkZ: d.GetChunkZ(), Reason: text(d.GetReason()), WholeFile: d.GetWholeFile()})
	}
	for _, name := range t.UnknownBlocks {
		b.Report.Unknown = append(b.Report.Unknown, text(name))
	}
	if err := b.Check(); err != nil {
		return nil, malformed("%v", err)
	}
	return b, nil
}
