package save

import (
	"database/sql"
	"fmt"

	"github.com/yonder/yonder/world"
)

// row is one row as SQLite gave it. Damage can change a value's type, so a
// value of the wrong one reads as zero, and is left to fail the row's checksum.
type row []any

func (r row) number(i int) int64 {
	n, _ := r[i].(int64)
	return n
}

func (r row) int32(i int) int32 { return int32(r.number(i)) }

func (r row) text(i int) string {
	text, _ := r[i].(string)
	return text
}

func (r row) bytes(i int) []byte {
	data, _ := r[i].([]byte)
	return data
}

// key reads layer, level, x, z and y from the row's start, and reports whether a chunk can have them.
func (r row) key() (k Key, possible bool) {
	for i := range 5 {
		if r[i] != int64(r.int32(i)) {
			return k, false
		}
	}
	k.Layer, k.Level, k.X, k.Z, k.Y = Layer(r.int32(0)), r.int32(1), r.int32(2), r.int32(3), r.int32(4)
	return k, (k.Layer == Land || k.Layer == Edits) && k.Level >= 0 && k.Level <= world.MaxLevel
}

// each calls visit with each row of a query. The row is used again, but not its values.
func (s *Save) each(query string, args []any, visit func(row)) error {
	rows, err := s.readers.Query(query, args...)
	if err == nil {
		err = eachRow(rows, visit)
	}
	return diskError(s.info.Dir, err)
}

func eachRow(rows *sql.Rows, visit func(row)) error {
	defer rows.Close()
	names, err := rows.Columns()
	r, fields := make(row, len(names)), make([]any, len(names))
	for i := range r {
		fields[i] = &r[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(fields...); err == nil {
			visit(r)
		}
	}
	if err != nil {
		return err
	}
	return rows.Err()
}

// eachOfBoth calls visit with the rows that a query finds in a table or in its
// mirror, some perhaps twice. The query has %s for the table, and numbers its
// parameters. If damage stops it in one of the two, the other is enough.
func (s *Save) eachOfBoth(table, query string, args []any, visit func(row)) error {
	first, second := fmt.Sprintf(query, table), fmt.Sprintf(query, s.mirrorOf(table))
	// As one statement, it sees both at one moment.
	err := s.each(first+" UNION "+second, args, visit)
	if !HasCode(err, CodeDamagedSave) {
		return err
	}
	errFirst, errSecond := s.each(first, args, visit), s.each(second, args, visit)
	// In format 1 the two are not independent.
	if s.info.FormatVersion > 1 && (errFirst == nil || errSecond == nil) {
		return nil
	}
	return err
}
