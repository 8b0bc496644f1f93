package cache

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

const (
	diskName  = "chunks.db"
	pageBytes = 4096
	// MinDiskBytes is the smallest cap that is worth a file.
	MinDiskBytes = 256 << 10
	// A chunk is also compressed and written once, and may never be read, so it
	// must cost this many reads to make.
	worthReads = 2
	// firstReadCost stands until reads have been timed.
	firstReadCost = 60 * time.Microsecond
)

// Disk is a capped file of generated chunks, shared by all worlds; the oldest
// go first. It holds terrain without edits, which is revision 0. It has no
// journal: any fault is a miss, and a damaged file is started afresh. Any
// goroutine may read it, and one at a time may write.
type Disk struct {
	path       string
	limitPages int64
	terrain    uint64
	encoder    *zstd.Encoder
	decoder    *zstd.Decoder
	readCost   atomic.Int64
	damaged    atomic.Bool

	// file keeps reads out while the file is written or replaced, as SQLite would fail them.
	file sync.RWMutex
	db   *sql.DB
	get  *sql.Stmt
}

// Made is a freshly generated chunk.
type Made struct {
	Key world.ChunkKey
	Surveyed
}

// OpenDisk opens the cache in dir for one world, making or remaking its file.
func OpenDisk(dir string, limitBytes int64, of save.Info) (*Disk, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	d := &Disk{path: filepath.Join(dir, diskName), limitPages: max(limitBytes, MinDiskBytes) / pageBytes}
	if d.terrain, err = terrainID(of); err != nil {
		return nil, err
	}
	d.readCost.Store(int64(firstReadCost))
	// The options are constants, so neither constructor can fail.
	d.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<16))
	d.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(world.MaxChunkEncodingBytes))
	if stat, err := os.Stat(d.path); err == nil && stat.Size() <= d.limitPages*pageBytes && d.connect() == nil {
		return d, nil
	}
	if err := d.startAfresh(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// terrainID names the terrain that cached chunks belong to. They hold rows of
// the block table, which any other build may number differently.
func terrainID(of save.Info) (uint64, error) {
	program, err := os.Executable()
	if err != nil {
		return 0, err
	}
	build, err := os.Stat(program)
	if err != nil {
		return 0, err
	}
	hash := fnv.New64a()
	fmt.Fprintln(hash, of.ID, of.Seed, of.GeneratorVersion, of.Terrain, world.TableID(), build.Size(), build.ModTime().UnixNano())
	return hash.Sum64(), nil
}

func (d *Disk) connect() (err error) {
	if d.db, err = sql.Open("sqlite3", save.DatabaseURI(d.path, "_journal_mode=MEMORY&_synchronous=OFF&_busy_timeout=20&_txlock=immediate")); err != nil {
		return err
	}
	d.db.SetMaxIdleConns(8)
	if _, err = d.db.Exec(`CREATE TABLE IF NOT EXISTS chunks (id BLOB UNIQUE, checksum INTEGER, data BLOB)`); err != nil {
		return err
	}
	d.get, err = d.db.Prepare(`SELECT checksum, data FROM chunks WHERE id=?`)
	return err
}

func (d *Disk) startAfresh() error {
	if d.db != nil {
		_ = d.db.Close() // Its file is about to go.
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(d.path), 0o755), os.RemoveAll(d.path)); err != nil {
		return err
	}
	d.damaged.Store(false)
	return d.connect()
}

func (d *Disk) id(key world.ChunkKey) []byte {
	id := append(binary.BigEndian.AppendUint64(make([]byte, 0, 21), d.terrain), byte(key.Level))
	for _, part := range [...]int32{key.X, key.Z, key.Y} {
		id = binary.BigEndian.AppendUint32(id, uint32(part))
	}
	return id
}

func checksum(id, data []byte) int64 {
	return int64(crc32.Update(crc32.ChecksumIEEE(id), crc32.IEEETable, data))
}

// Worth reports whether a chunk that took so long to make is quicker to read.
func (d *Disk) Worth(cost time.Duration) bool { return int64(cost) > worthReads*d.readCost.Load() }

// Get returns a chunk, or the zero value.
func (d *Disk) Get(key world.ChunkKey) (found Surveyed) {
	id := d.id(key)
	var sum int64
	var data []byte
	d.file.RLock()
	start, err := time.Now(), sql.ErrNoRows
	if d.get != nil {
		err = d.get.QueryRow(id).Scan(&sum, &data)
	}
	d.file.RUnlock()
	if d.failed(err) {
		return Surveyed{}
	}
	if sum != checksum(id, data) {
		d.damaged.Store(true)
		return Surveyed{}
	}
	size, err := binary.Decode(data, binary.LittleEndian, &found.Survey)
	if err == nil {
		found.Chunk, err = d.decodeChunk(data[size:])
	}
	if err != nil {
		return Surveyed{}
	}
	// Step towards the median, which a read that was descheduled cannot move far.
	cost := d.readCost.Load()
	d.readCost.Store(cost + min(max(int64(time.Since(start))-cost, -cost/16), cost/16))
	return found
}

var plainBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (d *Disk) decodeChunk(packed []byte) (_ *world.Chunk, err error) {
	plain := plainBuffers.Get().(*[]byte)
	defer plainBuffers.Put(plain)
	if *plain, err = d.decoder.DecodeAll(packed, (*plain)[:0]); err != nil {
		return nil, err
	}
	return world.DecodeChunk(*plain)
}

var errLostPages = errors.New("pages of the cache are in use by nothing")

// failed notes whether an error means that the file must be replaced.
func (d *Disk) failed(err error) bool {
	if save.RuinsDatabase(err) || errors.Is(err, errLostPages) {
		d.damaged.Store(true)
	}
	return err != nil
}

type diskRow struct{ id, data []byte }

// Put stores chunks, or as many as a quarter of the cap takes.
func (d *Disk) Put(chunks []Made) {
	var rows []diskRow
	var plain []byte
	var pages int64
	for _, made := range chunks {
		// Neither can fail.
		plain, _ = made.Chunk.AppendBinary(plain[:0])
		survey, _ := binary.Append(nil, binary.LittleEndian, made.Survey)
		row := diskRow{d.id(made.Key), d.encoder.EncodeAll(plain, survey)}
		if pages += int64(len(row.data))/pageBytes + 2; pages > d.limitPages/4 {
			break
		}
		rows = append(rows, row)
	}
	d.file.Lock()
	if d.damaged.Load() && d.startAfresh() != nil {
		d.damaged.Store(true)
	} else {
		d.failed(d.write(rows, pages))
	}
	d.file.Unlock()
	// A first visit reads nothing back, and would never learn what a read costs here.
	const timedReads = 2
	for _, made := range chunks[:min(len(rows), timedReads)] {
		d.Get(made.Key)
	}
}

func (d *Disk) write(rows []diskRow, pages int64) error {
	tx, err := d.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after a commit.
	if _, err := tx.Exec(fmt.Sprintf(`PRAGMA max_page_count = %d`, d.limitPages)); err != nil {
		return err
	}
	if err := d.makeRoom(tx, pages); err != nil {
		return err
	}
	put, err := tx.Prepare(`REPLACE INTO chunks VALUES (?, ?, ?)`)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if _, err := put.Exec(row.id, checksum(row.id, row.data), row.data); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (d *Disk) makeRoom(tx *sql.Tx, pages int64) error {
	for {
		var used int64
		err := tx.QueryRow(`SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count`).Scan(&used)
		if err != nil || used+pages <= d.limitPages {
			return err
		}
		result, err := tx.Exec(`DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks ORDER BY rowid LIMIT 32)`)
		if err != nil {
			return err
		}
		if removed, _ := result.RowsAffected(); removed == 0 {
			return errLostPages
		}
	}
}

// Close releases the file. No read or write may be in flight.
func (d *Disk) Close() {
	if d.db != nil {
		_ = d.db.Close() // Nothing in a cache is worth an error.
	}
	if d.damaged.Load() {
		_ = os.Remove(d.path)
	}
	d.decoder.Close()
}
