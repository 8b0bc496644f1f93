package save

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/yonder/yonder/world"
)

// Save is an open world. Any goroutine may read it, and commits wait for each other.
type Save struct {
	info            Info
	readers, writer *sql.DB
	readChunk       func() (*sql.Stmt, error)
	indexIsSound    func() bool // For format 1.
	lock            *flock.Flock
	immutable       string // The parameter that a folder needs if nothing can be made in it.

	claimed    atomic.Bool
	committing sync.Mutex
	commits    int
	diskFullAt []int
}

func newSave(dir string) *Save {
	s := &Save{info: Info{Dir: dir, Name: filepath.Base(dir)}}
	s.readChunk, s.indexIsSound = sync.OnceValues(s.prepareRead), sync.OnceValue(s.checkIndex)
	return s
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

var (
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = errors.New("it fails its checksum")
	errLost     = errors.New("it was saved, and is not where it should be")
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

func (k Key) decode(data []byte, sum any) (*Grid, error) {
	if len(data) == 0 || sum != k.checksum(data) {
		return nil, errChecksum
	}
	return DecodeGrid(data)
}

// Read returns a chunk, which is empty if none is stored. The error for one
// that is damaged has CodeDamagedChunk.
func (s *Save) Read(key Key) (*Grid, error) {
	var stored, listed bool
	var data []byte
	var sum, listedSum any // Damage can change a value's type.
	statement, err := s.readChunk()
	if err != nil {
		return nil, diskError(s.info.Dir, err)
	}
	rows, err := statement.Query(key.Layer, key.Level, key.X, key.Z, key.Y)
	if err == nil {
		defer rows.Close()
		for rows.Next() {
			var rowData, rowSum any
			if err = rows.Scan(&rowData, &rowSum); rowData == nil {
				listed, listedSum = true, rowSum
			} else {
				data, _ = rowData.([]byte)
				stored, sum = true, rowSum
			}
		}
		err = cmp.Or(err, rows.Err())
	}
	grid := emptyGrid
	switch {
	case err != nil && !isCorruption(err):
		return nil, diskError(s.info.Dir, err)
	case stored: // A sound chunk stands even if its mirror cannot be read.
		if grid, err = key.decode(data, sum); err == nil && listedSum != nil && listedSum != sum {
			err = errLost
		}
	case listed:
		err = errLost
	}
	if err != nil {
		return nil, damagedChunks(s.info.Dir, damageAt(key, err))
	}
	return grid, nil
}

func (s *Save) prepareRead() (*sql.Stmt, error) {
	const place = ` WHERE layer=?1 AND level=?2 AND x=?3 AND z=?4 AND y=?5`
	return s.readers.Prepare(`SELECT data, checksum FROM chunks` + place + ` UNION ALL SELECT NULL, checksum FROM ` + s.mirrorOf("chunks") + place)
}
