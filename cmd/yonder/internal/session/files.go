package session

import (
	"errors"
	"io/fs"
	"os"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// CheckWritable finds out, before a long wait, whether path can be written. It leaves the path as it was.
func CheckWritable(path string) error {
	_, err := os.Lstat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return problem.Unwritable(path, errors.Unwrap(err))
	}
	if err = file.Close(); isNew {
		err = os.Remove(path)
	}
	return err
}
