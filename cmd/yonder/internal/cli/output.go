package cli

import (
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// output is standard output. It remembers its first failure, so that a command
// can go on with its real work and still not end as a success.
type output struct {
	io.Writer
	mutex  sync.Mutex
	failed *problem.Error
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.failed != nil {
		return 0, o.failed
	}
	n, err := o.Writer.Write(p)
	if err == nil {
		return n, nil
	}
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	o.failed = &problem.Error{Code: "unwritable-output", Path: "standard output", Message: "cannot be written", Cause: err,
		Expected: "a pipe that is read to its end, or a file with room", Hint: "only what was printed is lost: edits and imports run to their end"}
	return n, o.failed
}

func (o *output) failure() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.failed == nil {
		return nil
	}
	return o.failed
}
