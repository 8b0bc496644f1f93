package node

import (
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yonder/yonder/actors/internal/link"
)

const (
	keyPrefix    = "yonder-worker-key-"
	mostKeyBytes = 4096
)

// ReadKey reads a key file, which only its owner may be able to read.
func ReadKey(path string) (ed25519.PrivateKey, error) {
	const copyIt = "copy the file that `yonder worker --key FILE` made"
	stat, err := os.Stat(path)
	if err != nil {
		return nil, badKey(path, "cannot be read: "+causeOf(err), copyIt)
	}
	if !stat.Mode().IsRegular() {
		return nil, badKey(path, "is not a file", copyIt)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, badKey(path, "cannot be read: "+causeOf(err), "make it yours")
	}
	defer file.Close()
	// An editor or a shell may have added a byte-order mark or a line ending, or have saved it as UTF-16.
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, mostKeyBytes), unicode.BOMOverride(transform.Nop)))
	digits, named := strings.CutPrefix(strings.TrimSpace(string(data)), keyPrefix)
	seed, digitsErr := hex.DecodeString(digits)
	switch {
	case err != nil:
		return nil, badKey(path, "cannot be read: "+causeOf(err), copyIt)
	case !named || digitsErr != nil || len(seed) != ed25519.SeedSize:
		return nil, badKey(path, "does not hold a worker's key", copyIt)
	case othersCanRead(stat):
		return nil, badKey(path, "can be read or changed by other users", fmt.Sprintf("run chmod 600 %q", path))
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

// MakeKey writes a new key file unless there is one, and reports whether it did.
// Of several workers that start at once, all end up with the first one's key.
func MakeKey(path string) (made bool, err error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, nil // ReadKey names whatever is wrong with it.
	}
	if err = writeKey(path); err == nil || errors.Is(err, fs.ErrExist) {
		return err == nil, nil
	}
	return false, badKey(path, "cannot be made: "+causeOf(err), "name a file in a folder of your own that exists")
}

func writeKey(path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".worker-key-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err = keepToOwner(draft); err == nil {
		_, err = fmt.Fprintf(draft, "%s%x\n", keyPrefix, link.NewKey().Seed())
	}
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path) // A rename would replace another worker's.
}

func causeOf(err error) string {
	if cause := errors.Unwrap(err); cause != nil {
		return cause.Error()
	}
	return err.Error()
}

func badKey(path, cause, hint string) error {
	return &Error{Code: CodeBadKey, Cause: fmt.Sprintf("the key file %q %s", path, cause), Expected: "the same key file on every machine, which only its owner can read", Hint: hint}
}
