package save

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/yonder/yonder/world/save/internal/pages"
)

// Repaired says what Repair could and could not save.
type Repaired struct {
	// Chunks counts those in the new world, and FromBackups those of them that only an automatic backup still had.
	Chunks      int64 `json:"chunks"`
	FromBackups int64 `json:"from_backups"`
	// Lost names the chunks that are not in it.
	Lost []Damage `json:"lost"`
	// LostRecords says in words what else is not.
	LostRecords []string `json:"lost_records"`
}

// Repair writes all that can be read of the world in dir, which must not be in
// use, to a new or empty folder. It needs neither the file's header nor its
// indexes. Lost land comes back when its source is imported again.
func Repair(dir, into string) (Repaired, error) {
	dir, err := filepath.Abs(dir)
	if err = cmp.Or(err, checkFolder(dir, false)); err != nil {
		return Repaired{}, diskError(dir, err)
	}
	if into, err = vacantFolder(into); err != nil {
		return Repaired{}, err
	}
	s := newSave(dir)
	defer s.Close()
	if err := s.takeLock(); HasCode(err, CodeInUse) { // A folder that cannot be locked cannot be written either.
		return Repaired{}, err
	}
	r := repairer{Repaired: Repaired{Lost: []Damage{}, LostRecords: []string{}}, dir: dir, soundNotes: map[string]bool{}, soundSteps: map[int64]bool{}}
	if opened, err := Open(dir, Options{ReadOnly: true}); err == nil {
		_ = opened.Close() // This folds the log into the file, if it can.
	} else if HasCode(err, CodeNewerVersion) {
		r.LostRecords = append(r.LostRecords, "whatever only a newer Yonder can read, if one has really opened this world")
	}
	if s.hasLog() {
		r.LostRecords = append(r.LostRecords, "the newest changes, in "+logName+": close whatever else has the world open, and repair it again")
	}
	err = writeDraft(into, func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		r.rowWriter = newRowWriter(tx)
		if err := r.rebuild(); err != nil {
			_ = tx.Rollback() // The draft is about to go.
			return err
		}
		return tx.Commit()
	})
	return r.Repaired, s.keepIfSound(into, err)
}

// repairer knows a row by its shape and its checksum, whatever page it is on.
type repairer struct {
	*rowWriter
	Repaired
	dir string
	// These hold all that the file mentions, and whether it was saved.
	soundNotes map[string]bool
	soundSteps map[int64]bool
}

func (r *repairer) rebuild() error {
	// An entry of the chunks' index ends in a rowid, and one of their mirror in a
	// checksum. Either shows that the chunk was there, and tells it from others.
	r.run(`CREATE TEMP TABLE listed (layer, level, x, z, y, mark, PRIMARY KEY (layer, level, x, z, y, mark)) WITHOUT ROWID`)
	r.run(`CREATE TEMP TABLE saved (mark INTEGER PRIMARY KEY)`)
	r.scan(r.dir, r.list)
	r.scan(r.dir, r.take)
	r.count(&r.Chunks, `SELECT count(*) FROM chunks`)
	if before := r.Chunks; len(r.lostChunks()) > 0 || !r.soundNotes[originNote] {
		for _, b := range backupsOf(r.dir) {
			if b.sizeBytes > 0 {
				r.scan(b.dir, func(p pages.Row) { p.Free = true; r.take(p) })
			}
		}
		r.count(&r.Chunks, `SELECT count(*) FROM chunks`)
		r.FromBackups = r.Chunks - before
	}
	lost := r.lostChunks()
	for _, key := range lost {
		r.Lost = append(r.Lost, damageAt(key, errors.New("no sound copy of it was found")))
	}
	r.finishLand(slices.ContainsFunc(lost, func(k Key) bool { return k.Layer == Land }))
	r.finishOrigin()
	r.finishRecords()
	if r.err == nil && !r.soundNotes[originNote] {
		return &Error{Code: CodeDamagedSave, Dir: r.dir, Cause: "nothing can be saved: the record of what the world was made from is lost",
			Expected: "a " + databaseName + " of which some part is intact", Hint: "restore a copy made by `yonder world backup`"}
	}
	return r.err
}

func (r *repairer) scan(dir string, visit func(pages.Row)) {
	file, err := os.Open(filepath.Join(dir, databaseName))
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return
	}
	defer file.Close()
	stat, err := file.Stat()
	if r.err = cmp.Or(r.err, err); r.err == nil {
		pages.File{Reader: file, SizeBytes: stat.Size(), PageBytes: pageBytes}.Each(visit)
	}
}

func (r *repairer) count(into *int64, query string, args ...any) {
	if r.err == nil {
		r.err = r.tx.QueryRow(query, args...).Scan(into)
	}
}

func (r *repairer) list(p pages.Row) {
	values := row(p.Values)
	if p.Free || len(values) != 6 && len(values) != 7 || p.InTable != (len(values) == 7) {
		return
	}
	if _, possible := values.key(); possible {
		r.run(`INSERT OR IGNORE INTO listed VALUES (?, ?, ?, ?, ?, ?)`, values[0], values[1], values[2], values[3], values[4], values.number(5))
	}
}

func (r *repairer) take(p pages.Row) {
	values := row(p.Values)
	switch n := len(values); {
	case p.InTable && n == 7:
		r.takeChunk(p)
	case p.InTable && n == 3:
		name, data := values.text(0), values.bytes(1)
		sound := data != nil && (values[2] == noteChecksum(name, data) || values[2] == checksum(data))
		if p.Free && (name != originNote || !sound) { // It alone never changes.
			return
		}
		if r.soundNotes[name] = r.soundNotes[name] || sound; sound {
			r.noteData(name, data)
		}
	case p.Free:
	case n == 2 && values[0] == playerNote && !r.soundNotes[playerNote]: // An entry of the notes' index.
		r.soundNotes[playerNote] = false
	case n == 7:
		if c, sound := values.column(); sound {
			r.column(c)
		}
	case p.InTable && n == 6:
		values[0] = p.ID
		if step, sound := values.step(); sound {
			r.steps([]Step{step})
			r.soundSteps[p.ID] = true
		} else if values.mirrorsAStep() && !r.soundSteps[p.ID] {
			r.soundSteps[p.ID] = false
		}
	}
}

// takeChunk prefers the very version that is listed. Only that one is taken from a free page or a backup.
func (r *repairer) takeChunk(p pages.Row) {
	values := row(p.Values)
	key, possible := values.key()
	if !possible {
		return
	}
	if _, err := key.decode(values.bytes(6), values[5]); err != nil {
		return
	}
	var listed, had int64
	const place = ` WHERE layer=? AND level=? AND x=? AND z=? AND y=?`
	r.count(&had, `SELECT count(*) FROM chunks`+place, values[:5]...)
	if p.Free || had > 0 {
		r.count(&listed, `SELECT count(*) FROM listed`+place+` AND mark=?`, values[:6]...)
	}
	if listed > 0 && (had == 0 || !p.Free) || had == 0 && !p.Free {
		r.records([]Record{{key, values.bytes(6)}})
		r.run(`INSERT OR IGNORE INTO saved VALUES (?)`, values[5])
		if !p.Free {
			r.run(`INSERT OR IGNORE INTO saved VALUES (?)`, p.ID)
		}
	}
}

// lostChunks leaves out an entry whose place is damaged, and which is really that of a saved chunk.
func (r *repairer) lostChunks() (keys []Key) {
	if r.err != nil {
		return nil
	}
	rows, err := r.tx.Query(`SELECT DISTINCT layer, level, x, z, y FROM listed AS l WHERE mark NOT IN saved
		AND NOT EXISTS (SELECT 1 FROM chunks WHERE (layer, level, x, z, y) = (l.layer, l.level, l.x, l.z, l.y))`)
	if r.err = err; err == nil {
		r.err = eachRow(rows, func(values row) {
			key, _ := values.key()
			keys = append(keys, key)
		})
	}
	return keys
}

// finishLand gives heights to land that has lost them. If any land is lost, the next import reads everything again.
func (r *repairer) finishLand(anyLost bool) {
	if anyLost {
		r.runOnBoth("notes", `DELETE FROM %s WHERE name LIKE 'tile %%'`)
	}
	if r.err != nil {
		return
	}
	var bare []Column
	rows, err := r.tx.Query(`SELECT * FROM ` + landColumns + ` WHERE (level, x, z) NOT IN (SELECT level, x, z FROM columns)`)
	if r.err = err; err == nil {
		r.err = eachRow(rows, func(values row) {
			c, _ := values.column()
			bare = append(bare, unknownHeights(c.ColumnKey))
		})
	}
	for _, c := range bare {
		r.column(c)
	}
}

// finishOrigin can do without the record for imported land, which has no seed to lose.
func (r *repairer) finishOrigin() {
	var land int64
	if r.count(&land, `SELECT count(*) FROM chunks WHERE layer=?`, Land); land > 0 && !r.soundNotes[originNote] {
		r.note(originNote, originOf(Options{Dimension: "overworld"}))
		r.soundNotes[originNote], r.LostRecords = true, append(r.LostRecords, "which dimension the land is from; it is now the overworld")
	}
}

func (r *repairer) finishRecords() {
	for _, name := range slices.Sorted(maps.Keys(r.soundNotes)) {
		if !r.soundNotes[name] {
			r.LostRecords = append(r.LostRecords, fmt.Sprintf("the record %.80q", name))
		}
	}
	// Undo goes back one step at a time, and so cannot cross a gap.
	gap := int64(-1)
	for number, sound := range r.soundSteps {
		if !sound {
			gap = max(gap, number)
		}
	}
	if gap >= 0 {
		r.runOnBoth("history", `DELETE FROM %s WHERE number < ?`, gap)
		r.LostRecords = append(r.LostRecords, fmt.Sprintf("the history of edits, up to its step %d", gap))
	}
}
