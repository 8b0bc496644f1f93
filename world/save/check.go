package save

import (
	"cmp"
	"fmt"
	"strings"
)

// Census counts what a save holds.
type Census struct {
	// EditedChunks and LandChunks are at level 0; CoarseChunks are all the others.
	EditedChunks, LandChunks, CoarseChunks int64
	SizeBytes                              int64
}

// Census counts the save's chunks without reading them.
func (s *Save) Census() (c Census, err error) {
	err = s.readers.QueryRow(`SELECT
		(SELECT count(*) FROM chunks WHERE layer=? AND level=0), (SELECT count(*) FROM chunks WHERE layer=? AND level=0),
		(SELECT count(*) FROM chunks WHERE level>0), page_count * page_size FROM pragma_page_count, pragma_page_size`,
		Edits, Land).Scan(&c.EditedChunks, &c.LandChunks, &c.CoarseChunks, &c.SizeBytes)
	return c, diskError(s.info.Dir, err)
}

// Check reads the whole save, and returns the number of chunks in it. Its
// error names every damaged chunk. It changes nothing.
func (s *Save) Check() (chunks int64, err error) {
	var damaged []Damage
	named := map[Key]bool{}
	name := func(key Key, reason error) {
		if !named[key] {
			named[key], damaged = true, append(damaged, damageAt(key, reason))
		}
	}
	sound := map[string]bool{} // A fill stores the same few bytes in a million chunks.
	strays := 0
	err = s.each(`SELECT * FROM chunks`, nil, func(r row) {
		const mostRemembered, largestRemembered = 1 << 12, 512
		chunks++
		key, possible := r.key()
		data := r.bytes(6)
		if !possible {
			strays++
		} else if sound[string(data)] && r[5] == key.checksum(data) {
			return
		} else if _, err := key.decode(data, r[5]); err != nil {
			name(key, err)
		} else if len(data) <= largestRemembered && len(sound) < mostRemembered {
			sound[string(data)] = true
		}
	})
	if err == nil {
		err = s.each(`SELECT * FROM (SELECT layer, level, x, z, y, checksum FROM `+s.mirrorOf("chunks")+`) AS m WHERE NOT EXISTS
			(SELECT 1 FROM chunks WHERE (layer, level, x, z, y) = (m.layer, m.level, m.x, m.z, m.y) AND checksum = coalesce(m.checksum, checksum))`,
			nil, func(r row) {
				if key, possible := r.key(); possible {
					name(key, errLost)
				} else {
					strays++
				}
			})
	}
	switch {
	case len(damaged) > 0:
		return chunks, damagedChunks(s.info.Dir, damaged...)
	case err != nil:
		return chunks, err
	case strays > 0:
		return chunks, damagedSave(s.info.Dir, fmt.Sprintf("%d chunks have no place", strays))
	}
	return chunks, s.checkTheRest()
}

func (s *Save) checkTheRest() (err error) {
	var faults []string
	// fault returns what is wrong with a row, or nothing.
	check := func(query string, fault func(row) string) {
		const mostFaults = 20
		err = cmp.Or(err, s.each(query, nil, func(r row) {
			if text := fault(r); text != "" && len(faults) < mostFaults {
				faults = append(faults, text)
			}
		}))
	}
	unless := func(sound bool, format string, args ...any) string {
		if sound {
			return ""
		}
		return fmt.Sprintf(format, args...)
	}
	check(`PRAGMA integrity_check(10)`, func(r row) string { return unless(r[0] == "ok", "%s", r[0]) })
	check(`SELECT * FROM notes`, func(r row) string {
		return unless(s.noteIsSound(r.text(0), r.bytes(1), r[2]), "the record %.80q fails its checksum", r.text(0))
	})
	check(`SELECT * FROM columns`, func(r row) string {
		c, sound := r.column()
		return unless(sound, "the heights of column %d,%d at level %d fail their checksum", c.X, c.Z, c.Level)
	})
	if s.info.FormatVersion > 1 {
		check(`SELECT * FROM history`, func(r row) string {
			step, sound := r.step()
			return unless(sound, "step %d of the history fails its checksum", step.Number)
		})
		check(`SELECT * FROM history_mirror`, func(r row) string {
			return unless(r.mirrorsAStep(), "the mirror of step %d fails its checksum", r.number(0))
		})
		for _, t := range [][2]string{{"notes", "*"}, {"columns", "*"}, {"chunks", "layer, level, x, z, y"}, {"history", "number"}} {
			check(fmt.Sprintf(`SELECT (SELECT count(*) FROM %[1]s) = (SELECT count(*) FROM %[1]s_mirror)
				AND NOT EXISTS (SELECT %[2]s FROM %[1]s EXCEPT SELECT %[2]s FROM %[1]s_mirror)`, t[0], t[1]),
				func(r row) string { return unless(r.number(0) == 1, "the table of %s differs from its mirror", t[0]) })
		}
	}
	if len(faults) > 0 {
		return damagedSave(s.info.Dir, strings.Join(faults, "; "))
	}
	return err
}
