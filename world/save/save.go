package save

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/yonder/yonder/world"
)

// Save is an open world. Any goroutine may read it, and one at a time may commit.
type Save struct {
	info            Info
	readers, writer *sql.DB
	readChunk       *sql.Stmt
	lock            *flock.Flock
	immutable       string // The parameter that a folder needs if nothing can be made in it.

	claimed    atomic.Bool
	commits    int
	diskFullAt []int
}

// Layer is one of the two kinds of chunk in a save. They are kept apart, so
// that an import never touches an edit, and undoing one uncovers the land.
type Layer int32

// The layers.
const (
	Land  Layer = iota // What an import brought in, in place of generated terrain.
	Edits              // What the player changed.
)

func (l Layer) String() string {
	if l == Land {
		return "land"
	}
	return "edits"
}

// Key names a stored chunk.
type Key struct {
	world.ChunkKey
	Layer Layer
}

// ColumnKey names all the chunks of one level that share an X and a Z.
type ColumnKey struct{ X, Z, Level int32 }

// Column gives the heights, in blocks, of the land in one column of chunks.
type Column struct {
	ColumnKey
	// Bottom and Top are its lowest and highest blocks. It is empty if Top is lower.
	Bottom, Top int32
	// Ground is the lowest that can be seen from the sky.
	Ground int32
}

var (
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = errors.New("it fails its checksum")
)

// checksum covers a row's key too, so that data under the wrong key is caught.
func checksum(data []byte, key ...int32) int64 {
	prefix := make([]byte, 0, 24)
	for _, part := range key {
		prefix = binary.LittleEndian.AppendUint32(prefix, uint32(part))
	}
	return int64(crc32.Update(crc32.Checksum(prefix, castagnoli), castagnoli, data))
}

func (k Key) checksum(data []byte) int64 {
	return checksum(data, int32(k.Layer), k.Level, k.X, k.Z, k.Y)
}

func (c Column) checksum() int64 { return checksum(nil, c.Level, c.X, c.Z, c.Bottom, c.Ground, c.Top) }

func (k Key) decode(data []byte, sum any) (*Grid, error) {
	if sum != k.checksum(data) {
		return nil, errChecksum
	}
	return DecodeGrid(data)
}

// Read returns a chunk, which is empty if none is stored. The error for one
// that is damaged has CodeDamagedChunk.
func (s *Save) Read(key Key) (*Grid, error) {
	var data []byte
	var sum any // Damage can change a value's type.
	err := s.readChunk.QueryRow(key.Layer, key.Level, key.X, key.Z, key.Y).Scan(&data, &sum)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return emptyGrid, nil
	case isCorruption(err):
		return nil, damagedChunks(s.info.Dir, damageAt(key, err))
	case err != nil:
		return nil, diskError(s.info.Dir, err)
	}
	grid, err := key.decode(data, sum)
	if err != nil {
		return nil, damagedChunks(s.info.Dir, damageAt(key, err))
	}
	return grid, nil
}

// each calls visit after scanning each row of a query into fields.
func (s *Save) each(query string, args, fields []any, visit func()) error {
	rows, err := s.readers.Query(query, args...)
	if err != nil {
		return diskError(s.info.Dir, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return damagedSave(s.info.Dir, err.Error())
		}
		visit()
	}
	return diskError(s.info.Dir, rows.Err())
}

// EditedChunks lists the chunks, at every level, that hold an edit.
func (s *Save) EditedChunks() (keys []world.ChunkKey, err error) {
	var k world.ChunkKey
	err = s.each(`SELECT level, x, z, y FROM chunks WHERE layer=?`, []any{Edits}, []any{&k.Level, &k.X, &k.Z, &k.Y},
		func() { keys = append(keys, k) })
	return keys, err
}

// Columns returns the heights of the land at one level.
func (s *Save) Columns(level int) ([]Column, error) { return s.columns(`level=?`, level) }

// Column returns the heights of the land in one column, which may be empty.
func (s *Save) Column(key ColumnKey) (Column, error) {
	found, err := s.columns(`level=? AND x=? AND z=?`, key.Level, key.X, key.Z)
	if len(found) == 0 {
		return Column{ColumnKey: key, Top: -1}, err
	}
	return found[0], err
}

func (s *Save) columns(condition string, args ...any) (columns []Column, err error) {
	var c Column
	var sum int64
	fields := []any{&c.Level, &c.X, &c.Z, &c.Bottom, &c.Ground, &c.Top, &sum}
	err = s.each(`SELECT * FROM columns WHERE `+condition, args, fields, func() {
		if sum != c.checksum() { // The heights only save work, so assume the worst.
			c.Bottom, c.Ground, c.Top = world.MinY, world.MinY, world.MaxY
		}
		columns = append(columns, c)
	})
	return columns, err
}

// Heights lists the Y of each chunk that either layer has in a column, highest first.
func (s *Save) Heights(c ColumnKey) (heights []int32, err error) {
	var y int32
	err = s.each(`SELECT DISTINCT y FROM chunks WHERE layer IN (?, ?) AND level=? AND x=? AND z=? ORDER BY y DESC`,
		[]any{Land, Edits, c.Level, c.X, c.Z}, []any{&y}, func() { heights = append(heights, y) })
	return heights, err
}
