//go:build cgo

package save

import (
	"errors"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// troubleOf sorts an error from any SQLite database.
func troubleOf(err error) trouble {
	e, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case !ok:
		return noTrouble
	case e.Code == sqlite3.ErrBusy, e.Code == sqlite3.ErrLocked:
		return troubleBusy
	case e.Code == sqlite3.ErrCorrupt, e.Code == sqlite3.ErrNotADB:
		return troubleCorrupt
	case e.Code == sqlite3.ErrError, e.Code == sqlite3.ErrTooBig, e.Code == sqlite3.ErrConstraint:
		return troubleCorrupt // Our statements fit our tables, unless a table's description or a row has changed.
	case e.Code == sqlite3.ErrFull, e.SystemErrno == syscall.ENOSPC, e.SystemErrno == syscall.EDQUOT:
		return troubleFull
	}
	return troubleOther
}
