package save

import (
	"cmp"
	"database/sql"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

const (
	applicationID = 0x596f6e64 // "Yond"
	pageBytes     = 8192
)

// A checksum shows that a row is wrong, but not that a lookup has missed one.
// So format 2 gives every table a mirror, in pages of its own, and each read
// asks both. The mirrors of the two large tables leave out the data.
var schemas = [FormatVersion + 1][]string{
	1: {
		`CREATE TABLE notes (name TEXT PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL)`,
		`CREATE TABLE chunks (layer INTEGER, level INTEGER, x INTEGER, z INTEGER, y INTEGER,
	checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (layer, level, x, z, y))`,
		`CREATE TABLE columns (level INTEGER, x INTEGER, z INTEGER, bottom INTEGER NOT NULL, ground INTEGER NOT NULL,
	top INTEGER NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (level, x, z)) WITHOUT ROWID`,
	},
	2: {
		`CREATE TABLE history (number INTEGER PRIMARY KEY, author TEXT, time INTEGER, part_of INTEGER, checksum INTEGER, data BLOB)`,
		`CREATE INDEX history_by_author ON history (author, number)`,
		`CREATE TABLE history_mirror (number INTEGER PRIMARY KEY, author TEXT, time INTEGER, part_of INTEGER, checksum INTEGER, next INTEGER)`,
		`CREATE INDEX history_mirror_by_author ON history_mirror (author, number)`,
		`CREATE TABLE notes_mirror (name TEXT PRIMARY KEY, data BLOB, checksum INTEGER)`,
		`CREATE TABLE chunks_mirror (layer INTEGER, level INTEGER, x INTEGER, z INTEGER, y INTEGER, checksum INTEGER,
	PRIMARY KEY (layer, level, x, z, y)) WITHOUT ROWID`,
		`CREATE TABLE columns_mirror (level INTEGER, x INTEGER, z INTEGER, bottom INTEGER, ground INTEGER, top INTEGER, checksum INTEGER,
	PRIMARY KEY (level, x, z)) WITHOUT ROWID`,
	},
}

func createTables(db *sql.DB) error {
	_, err := db.Exec(fmt.Sprintf("PRAGMA page_size = %d; PRAGMA application_id = %d; PRAGMA user_version = %d; %s",
		pageBytes, applicationID, FormatVersion, strings.Join(slices.Concat(schemas[:]...), ";")))
	return err
}

// readFormat refuses a file that is not a save which this release can read.
func (s *Save) readFormat() error {
	var application int32
	var tables sql.NullString
	i := &s.info
	err := s.readers.QueryRow(`SELECT *, (SELECT group_concat(sql || ';', '') FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`).
		Scan(&application, &i.FormatVersion, &tables)
	switch wrongBits := bits.OnesCount32(uint32(application ^ applicationID)); {
	case err != nil:
		return err
	case wrongBits > 2:
		return notAWorld(i.Dir, "its "+databaseName+" was not written by Yonder")
	case wrongBits > 0 || i.FormatVersion < 1:
		return damagedSave(i.Dir, "its header is wrong")
	case i.FormatVersion > FormatVersion:
		return &Error{Code: CodeNewerVersion, Dir: i.Dir,
			Cause:    fmt.Sprintf("the save has format version %d, from a newer Yonder", i.FormatVersion),
			Expected: fmt.Sprintf("format version %d or lower", FormatVersion),
			Hint:     "update Yonder; if no newer one has opened this world, its header is damaged, and `yonder world repair` mends it"}
	}
	for _, statement := range slices.Concat(schemas[:i.FormatVersion+1]...) {
		if !strings.Contains(tables.String, statement+";") {
			return damagedSave(i.Dir, "the description of its tables is wrong")
		}
	}
	return nil
}

// landColumns stands in for the mirror of the columns in format 1. Its rows
// fail their checksum, so they count only where the real one is lost.
// Land may be too slight to have a chunk at a coarse level, but it has a column at every one.
const landColumns = `(SELECT level, x, z, 0 AS bottom, 0 AS ground, 0 AS top, -1 AS checksum FROM chunks WHERE layer=0
	UNION SELECT up.value, x >> (up.value-level), z >> (up.value-level), 0, 0, 0, -1
	FROM json_each('[5,6,7,8,9,10,11,12,13,14,15]') AS up, chunks WHERE layer=0 AND level=4)`

// mirrorOf returns what to select from, for a second opinion on a table.
// Format 1 has no mirrors. There the table can vouch for its index, but only if
// all of it is read: once to see that they agree, or else for every question.
func (s *Save) mirrorOf(table string) string {
	switch {
	case s.info.FormatVersion > 1:
		return table + "_mirror"
	case table == "columns":
		return landColumns
	case table == "chunks" && s.indexIsSound():
		return table
	}
	return table + " NOT INDEXED"
}

func (s *Save) checkIndex() bool {
	var verdict string
	return s.readers.QueryRow(`PRAGMA integrity_check(chunks)`).Scan(&verdict) == nil && verdict == "ok"
}

// migrate brings an older save up to FormatVersion in one transaction.
func (s *Save) migrate() error {
	// Another program may have done it before this one had the lock.
	if err := s.readFormat(); err != nil || s.info.FormatVersion == FormatVersion {
		return err
	}
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	// A chunk that only the table or only its index knows of is mirrored too, and so stays named as damaged.
	_, err = tx.Exec(strings.Join(schemas[2], ";") + `;
		INSERT OR IGNORE INTO chunks_mirror SELECT layer, level, x, z, y, checksum FROM chunks NOT INDEXED ORDER BY 1, 2, 3, 4, 5;
		INSERT OR IGNORE INTO chunks_mirror SELECT layer, level, x, z, y, NULL FROM chunks INDEXED BY sqlite_autoindex_chunks_1;
		INSERT OR IGNORE INTO columns_mirror SELECT * FROM columns;
		INSERT OR IGNORE INTO columns_mirror SELECT * FROM ` + landColumns + `;
		PRAGMA user_version = 2`)
	if err == nil {
		err = s.migrateNotes(tx)
	}
	if err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already.
		return err
	}
	if err = tx.Commit(); err == nil {
		s.info.FormatVersion = FormatVersion
	}
	return err
}

// migrateNotes makes each sound note's checksum cover its name.
func (s *Save) migrateNotes(tx *sql.Tx) error {
	w := newRowWriter(tx)
	err := s.each(`SELECT * FROM notes NOT INDEXED`, nil, func(r row) {
		if r[2] == checksum(r.bytes(1)) {
			w.noteData(r.text(0), r.bytes(1))
		}
	})
	return cmp.Or(w.err, err)
}
