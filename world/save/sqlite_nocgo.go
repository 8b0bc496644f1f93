//go:build !cgo

package save

import _ "github.com/mattn/go-sqlite3" // Without cgo it registers a driver that explains why it cannot open anything.

// troubleOf sorts an error from any SQLite database. Without cgo there is none,
// but throwaway worlds still work.
func troubleOf(error) trouble { return noTrouble }
