package save

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"
)

// MaxHistoryBytes is how much of its history a save keeps. The oldest steps go first.
const MaxHistoryBytes = 128 << 20

const historySchema = `
CREATE TABLE history (number INTEGER PRIMARY KEY, author TEXT NOT NULL, time INTEGER NOT NULL, part_of INTEGER NOT NULL,
	checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX history_by_author ON history (author, number);`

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

func (s *Step) checksum() int64 {
	head, _ := binary.Append([]byte(s.Author), binary.LittleEndian, []uint64{s.Number, uint64(s.Time.UnixMilli()), s.PartOf})
	return checksum(s.Data, int32(checksum(head)))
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
	where, args := `number BETWEEN ? AND ? AND time >= ? AND ? IN (0, part_of)`, []any{q.From, q.To, q.Since.UnixMilli(), q.PartOf}
	if q.Author != nil {
		where, args = where+` AND author = ?`, append(args, *q.Author)
	}
	var step Step
	var millis, sum int64
	var damage error
	err = s.each(`SELECT * FROM history WHERE `+where+` ORDER BY number DESC LIMIT ?`, append(args, q.Limit),
		[]any{&step.Number, &step.Author, &millis, &step.PartOf, &sum, &step.Data}, func() {
			if step.Time = time.UnixMilli(millis); sum != step.checksum() {
				damage = damagedSave(s.info.Dir, fmt.Sprintf("step %d of the history fails its checksum", step.Number))
			}
			steps = append(steps, step)
		})
	if damage != nil {
		return nil, damage
	}
	return steps, err
}

// NextStep returns the number of the next step to be stored. It is not held up by a damaged one.
func (s *Save) NextStep() (uint64, error) {
	step := Step{}
	if s.info.FormatVersion < 2 {
		return step.Next(), nil
	}
	err := s.each(`SELECT number, author, data FROM history ORDER BY number DESC LIMIT 1`, nil, []any{&step.Number, &step.Author, &step.Data}, func() {})
	return step.Next(), err
}

func (w *rowWriter) steps(steps []Step) {
	for i := range steps {
		s := &steps[i]
		w.run(`REPLACE INTO history VALUES (?, ?, ?, ?, ?, ?)`, s.Number, s.Author, s.Time.UnixMilli(), s.PartOf, s.checksum(), s.Data)
		if i == len(steps)-1 && s.Number > MaxHistoryBytes {
			w.run(`DELETE FROM history WHERE number < ?`, s.Number-MaxHistoryBytes)
		}
	}
}
