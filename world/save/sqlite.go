//go:build cgo

package save

import (
	"errors"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// TroubleOf sorts an error from any SQLite database.
func TroubleOf(err error) Trouble {
	e, ok := errors.AsType[sqlite3.Error](err)
	switch {
	case !ok:
		return NoTrouble
	case e.Code == sqlite3.ErrBusy, e.Code == sqlite3.ErrLocked:
		return TroubleBusy
	case e.Code == sqlite3.ErrCorrupt, e.Code == sqlite3.ErrNotADB:
		return TroubleCorrupt
	case e.Code == sqlite3.ErrFull, e.SystemErrno == syscall.ENOSPC, e.SystemErrno == syscall.EDQUOT:
		return TroubleFull
	}
	return TroubleOther
}
