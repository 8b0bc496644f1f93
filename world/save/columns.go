package save

import "github.com/yonder/yonder/world"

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

func (c Column) checksum() int64 { return checksum(nil, c.Level, c.X, c.Z, c.Bottom, c.Ground, c.Top) }

// column reads a row of the table of columns.
func (r row) column() (c Column, sound bool) {
	c.Level, c.X, c.Z, c.Bottom, c.Ground, c.Top = r.int32(0), r.int32(1), r.int32(2), r.int32(3), r.int32(4), r.int32(5)
	return c, r[6] == c.checksum()
}

// unknownHeights is for a column whose record is damaged. The heights only save work, so it assumes the worst.
func unknownHeights(key ColumnKey) Column {
	return Column{ColumnKey: key, Bottom: world.MinY, Ground: world.MinY, Top: world.MaxY}
}

// Columns returns the heights of the land at one level.
func (s *Save) Columns(level int) ([]Column, error) {
	return s.columns(`level=?1`, []any{level}, func(key ColumnKey) bool { return key.Level == int32(level) })
}

// Column returns the heights of the land in one column, which may be empty.
func (s *Save) Column(key ColumnKey) (Column, error) {
	found, err := s.columns(`level=?1 AND x=?2 AND z=?3`, []any{key.Level, key.X, key.Z}, func(k ColumnKey) bool { return k == key })
	if len(found) == 0 {
		return Column{ColumnKey: key, Top: -1}, err
	}
	return found[0], err
}

func (s *Save) columns(condition string, args []any, wanted func(ColumnKey) bool) (columns []Column, err error) {
	type place struct {
		index int
		sound bool
	}
	places := map[ColumnKey]place{}
	err = s.eachOfBoth("columns", `SELECT * FROM %s WHERE `+condition, args, func(r row) {
		c, sound := r.column()
		if !sound {
			c = unknownHeights(c.ColumnKey)
		}
		switch p, seen := places[c.ColumnKey]; {
		case !wanted(c.ColumnKey), seen && !sound:
		case !seen:
			places[c.ColumnKey], columns = place{len(columns), sound}, append(columns, c)
		case !p.sound:
			places[c.ColumnKey], columns[p.index] = place{p.index, true}, c
		case columns[p.index] != c: // Damage has uncovered an older row, and nothing says which it is.
			columns[p.index] = unknownHeights(c.ColumnKey)
		}
	})
	return columns, err
}
