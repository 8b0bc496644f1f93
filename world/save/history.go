package save

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// MaxHistoryBytes is how much of its history a save keeps. The oldest steps go first.
const MaxHistoryBytes = 128 << 20

// Step is one batch of edits in a world's history.
type Step struct {
	// Number is the Next of the step before. So it counts the bytes of history
	// ever written, and the limit in bytes is a range of numbers.
	Number uint64
	Author string
	Time   time.Time
	// PartOf is the earlier step that this one is undone with, or zero.
	PartOf uint64
	// Data is the engine's own record of what changed.
	Data []byte
}

// Next returns the number of the step that follows.
func (s *Step) Next() uint64 {
	const rowBytes = 64
	return s.Number + uint64(rowBytes+2*len(s.Author)+len(s.Data))
}

func (s *Step) checksum(data []byte) int64 {
	head, _ := binary.Append([]byte(s.Author), binary.LittleEndian, []uint64{s.Number, uint64(s.Time.UnixMilli()), s.PartOf})
	return checksum(data, int32(checksum(head)))
}

// mirrorChecksum is for the step's mirror, which has the next step's number in place of the data.
func (s *Step) mirrorChecksum(next uint64) int64 {
	return s.checksum(binary.LittleEndian.AppendUint64(nil, next))
}

// step reads a row of the history.
func (r row) step() (s Step, sound bool) {
	s = Step{uint64(r.number(0)), r.text(1), time.UnixMilli(r.number(2)), uint64(r.number(3)), r.bytes(5)}
	return s, r[4] == s.checksum(s.Data)
}

// mirrorsAStep reports whether the row is a sound one of the history's mirror.
func (r row) mirrorsAStep() bool {
	s, _ := r.step()
	return r[4] == s.mirrorChecksum(uint64(r.number(5)))
}

// StepQuery picks steps. The zero value picks all.
type StepQuery struct {
	Author *string
	// From and To bound the numbers, both included. A To of zero is no bound.
	From, To uint64
	// PartOf, if it is not zero, picks only the later parts of that step.
	PartOf uint64
	Since  time.Time
	// Limit, if it is not zero, keeps only that many of the newest.
	Limit int
}

// Picks reports whether the query takes a step, whatever its Limit.
func (q *StepQuery) Picks(s *Step) bool {
	return (q.Author == nil || *q.Author == s.Author) && s.Number >= q.From && (q.To == 0 || s.Number <= q.To) &&
		(q.PartOf == 0 || s.PartOf == q.PartOf) && s.Time.UnixMilli() >= q.Since.UnixMilli()
}

// Steps returns part of the history, newest first.
func (s *Save) Steps(q StepQuery) (steps []Step, err error) {
	if s.info.FormatVersion < 2 {
		return nil, nil
	}
	if q.To == 0 {
		q.To = math.MaxInt64
	}
	if q.Limit == 0 {
		q.Limit = math.MaxInt32
	}
	where, args := `number BETWEEN ?1 AND ?2 AND time >= ?3 AND ?4 IN (0, part_of)`, []any{q.From, q.To, q.Since.UnixMilli(), q.PartOf, q.Limit}
	if q.Author != nil {
		where, args = where+` AND author = ?6`, append(args, *q.Author)
	}
	var damage error
	var found, listed []uint64
	err = s.each(newestOfBoth(where, "?5"), args, func(r row) {
		switch step, sound := r.step(); {
		case r.number(6) == 1:
			if r.mirrorsAStep() && q.Picks(&step) {
				listed = append(listed, step.Number)
			}
		case !sound || !q.Picks(&step) || len(found) > 0 && step.Number >= found[len(found)-1]:
			damage = damagedSave(s.info.Dir, fmt.Sprintf("step %d of the history fails its checksum, or is out of place", step.Number))
		default:
			steps, found = append(steps, step), append(found, step.Number)
		}
	})
	for _, number := range listed {
		_, present := slices.BinarySearchFunc(found, number, func(a, b uint64) int { return cmp.Compare(b, a) })
		if !present && (len(found) < q.Limit || number > found[len(found)-1]) {
			damage = damagedSave(s.info.Dir, fmt.Sprintf("step %d of the history is missing", number))
		}
	}
	if err = cmp.Or(err, damage); err != nil {
		return nil, err
	}
	return steps, nil
}

// newestOfBoth selects from the history and then from its mirror, whose rows end in a 1.
func newestOfBoth(where, limit string) string {
	const one = `SELECT *, %d FROM (SELECT * FROM %s WHERE %s ORDER BY number DESC LIMIT %s)`
	return fmt.Sprintf(one+` UNION ALL `+one, 0, "history", where, limit, 1, "history_mirror", where, limit)
}

// NextStep returns the number of the next step to be stored. It is not held up by a damaged one.
func (s *Save) NextStep() (next uint64, err error) {
	next = new(Step).Next()
	if s.info.FormatVersion < 2 {
		return next, nil
	}
	err = s.eachOfBoth("history", `SELECT * FROM (SELECT * FROM %s ORDER BY number DESC LIMIT 1)`, nil, func(r row) {
		if step, sound := r.step(); sound {
			next = max(next, step.Next())
		} else if r.mirrorsAStep() {
			next = max(next, uint64(r.number(5)))
		}
	})
	return next, err
}

func (w *rowWriter) steps(steps []Step) {
	for i := range steps {
		s := &steps[i]
		w.run(`REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?)`, s.Number, s.Author, s.Time.UnixMilli(), s.PartOf, s.checksum(s.Data), s.Data)
		w.run(`REPLACE INTO history_mirror VALUES (?, ?, ?, ?, ?, ?)`, s.Number, s.Author, s.Time.UnixMilli(), s.PartOf, s.mirrorChecksum(s.Next()), s.Next())
		if i == len(steps)-1 && s.Number > MaxHistoryBytes {
			w.runOnBoth("history", `DELETE FROM %s WHERE number < ?`, s.Number-MaxHistoryBytes)
		}
	}
}
