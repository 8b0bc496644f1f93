package save

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
)

// Record is one chunk to store.
type Record struct {
	Key Key
	// Data is from Grid.Encode. Nil removes the chunk.
	Data []byte
}

// Batch is a set of changes that reach the disk together or not at all.
type Batch struct {
	Records []Record
	Columns []Column
	Tiles   []Tile
	Player  *Player
	Spawn   *Spawn
	Steps   []Step
	// Notes are small records of the caller's own, by name, for Save.Note.
	Notes map[string]json.RawMessage
}

var errReadOnly = errors.New("the world is open for reading only")

// ReadOnly reports whether the save was opened without the right to commit.
func (s *Save) ReadOnly() bool { return s.writer == nil }

// FailCommits makes the given commits, counted from 1, find the disk full.
func (s *Save) FailCommits(numbers []int) { s.diskFullAt = numbers }

// Commits returns how many have been tried. It must not be called during one.
func (s *Save) Commits() int { return s.commits }

// Commit stores a batch, and returns once it would survive a power cut. After
// an error the same batch may be committed again.
func (s *Save) Commit(b *Batch) error {
	if s.ReadOnly() {
		return diskError(s.info.Dir, errReadOnly)
	}
	s.committing.Lock()
	defer s.committing.Unlock()
	s.commits++
	tx, err := s.writer.Begin()
	if err != nil {
		return diskError(s.info.Dir, err)
	}
	err = b.write(tx)
	if slices.Contains(s.diskFullAt, s.commits) {
		err = syscall.ENOSPC
	}
	if err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already.
		return diskError(s.info.Dir, err)
	}
	return diskError(s.info.Dir, tx.Commit())
}

func (b *Batch) write(tx *sql.Tx) error {
	w := newRowWriter(tx)
	w.records(b.Records)
	for _, c := range b.Columns {
		w.column(c)
	}
	for _, t := range b.Tiles {
		w.note(tileNote(t.X, t.Z), t.Fingerprints)
	}
	if b.Player != nil {
		w.note(playerNote, b.Player)
	}
	if b.Spawn != nil {
		w.note(spawnNote, b.Spawn)
	}
	for name, data := range b.Notes {
		w.note(callersNote+name, data)
	}
	w.steps(b.Steps)
	return w.err
}

// rowWriter prepares each statement once, and does nothing after an error.
type rowWriter struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

func newRowWriter(tx *sql.Tx) *rowWriter {
	return &rowWriter{tx: tx, statements: map[string]*sql.Stmt{}}
}

// runOnBoth runs a statement, which has %s for the table, on a table and its mirror.
func (w *rowWriter) runOnBoth(table, query string, args ...any) {
	w.run(fmt.Sprintf(query, table), args...)
	w.run(fmt.Sprintf(query, table+"_mirror"), args...)
}

func (w *rowWriter) run(query string, args ...any) {
	if w.err == nil && w.statements[query] == nil {
		w.statements[query], w.err = w.tx.Prepare(query)
	}
	if w.err == nil {
		_, w.err = w.statements[query].Exec(args...)
	}
}

// records writes in the order of the keys, so that each page is visited once,
// and many to a statement, as a call into SQLite costs more than a row.
func (w *rowWriter) records(records []Record) {
	const rowsAtOnce, columns = 64, 7
	records = slices.Clone(records)
	slices.SortStableFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.Key.Layer, b.Key.Layer), compareKeys(a.Key.ChunkKey, b.Key.ChunkKey))
	})
	values := make([]any, 0, columns*min(len(records), rowsAtOnce))
	flush := func() {
		if rows := len(values) / columns; rows > 0 {
			w.run(`REPLACE INTO chunks VALUES `+strings.Repeat(`, (?, ?, ?, ?, ?, ?, ?)`, rows)[1:], values...)
			// Each row took the rowid after the highest.
			w.run(`REPLACE INTO chunks_mirror SELECT layer, level, x, z, y, checksum FROM chunks WHERE rowid > last_insert_rowid() - ?`, rows)
		}
		values = values[:0]
	}
	for i, r := range records {
		switch k := r.Key; {
		case i+1 < len(records) && records[i+1].Key == k: // The later wins.
		case r.Data == nil:
			w.runOnBoth("chunks", `DELETE FROM %s WHERE layer=? AND level=? AND x=? AND z=? AND y=?`, int64(k.Layer), k.Level, k.X, k.Z, k.Y)
		default:
			values = append(values, int64(k.Layer), int64(k.Level), int64(k.X), int64(k.Z), int64(k.Y), k.checksum(r.Data), r.Data)
			if len(values) == columns*rowsAtOnce {
				flush()
			}
		}
	}
	flush()
}

func (w *rowWriter) column(c Column) {
	if c.Top < c.Bottom {
		w.runOnBoth("columns", `DELETE FROM %s WHERE level=? AND x=? AND z=?`, c.Level, c.X, c.Z)
	} else {
		w.runOnBoth("columns", `REPLACE INTO %s VALUES (?, ?, ?, ?, ?, ?, ?)`, c.Level, c.X, c.Z, c.Bottom, c.Ground, c.Top, c.checksum())
	}
}

func (w *rowWriter) note(name string, value any) {
	data, err := json.Marshal(value)
	w.err = cmp.Or(w.err, err)
	w.noteData(name, data)
}

func (w *rowWriter) noteData(name string, data []byte) {
	w.runOnBoth("notes", `REPLACE INTO %s VALUES (?, ?, ?)`, name, data, noteChecksum(name, data))
}
