package save

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// DatabaseURI returns the name by which SQLite opens the file at an absolute path, with parameters such as "mode=ro".
func DatabaseURI(path, parameters string) string {
	if path = filepath.ToSlash(path); !strings.HasPrefix(path, "/") { // Or else C: would be read as a host.
		path = "/" + path
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: parameters}).String()
}

func connect(path, parameters string, connections int) *sql.DB {
	db, _ := sql.Open("sqlite3", DatabaseURI(path, parameters+"&_busy_timeout=5000")) // It fails only for an unknown driver.
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

// writeDraft makes the tables of a world in dir under another name, for fill to
// fill and publish to rename. So a world is either whole or absent.
func writeDraft(dir string, fill func(*sql.DB) error) error {
	draft := filepath.Join(dir, draftName)
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.RemoveAll(draft)); err != nil {
		return err
	}
	db := connect(draft, "mode=rwc&_journal_mode=OFF&_synchronous=OFF", 1)
	err := createTables(db)
	if err == nil {
		err = fill(db)
	}
	if closeErr := db.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		discardDraft(dir)
	}
	return err
}

// discardDraft gives the space back. It follows an error, which is the one to report.
func discardDraft(dir string) {
	_ = os.Remove(filepath.Join(dir, draftName))
	_ = os.Remove(dir) // It fails if other files are there, as it should.
}

// publish gives a finished draft its name, durably.
func publish(dir string) error {
	draft := filepath.Join(dir, draftName)
	if err := syncPath(draft, os.O_RDWR); err != nil { // Windows syncs only what is open for writing.
		return err
	}
	if err := os.Rename(draft, filepath.Join(dir, databaseName)); err != nil || runtime.GOOS == "windows" { // Nor can it sync a folder.
		return err
	}
	return errors.Join(syncPath(dir, os.O_RDONLY), syncPath(filepath.Dir(dir), os.O_RDONLY))
}

func syncPath(path string, access int) error {
	file, err := os.OpenFile(path, access, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
