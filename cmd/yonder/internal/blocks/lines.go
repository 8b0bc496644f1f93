package blocks

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

const (
	maxLineBytes = 4096
	batchLines   = 1 << 16
	inputName    = "standard input"
)

// line is one line of input. Blank lines and comments have no text.
type line struct {
	number int
	text   string
	err    error
}

func (l line) blame(err *problem.Error) error {
	err.Path, err.Line = inputName, l.number
	return err
}

// readLines sends r's lines until they or done end. It runs apart from its
// reader, which must be free to save and to stop while r is silent.
func readLines(r io.Reader, done <-chan struct{}) <-chan line {
	lines := make(chan line, 1<<12)
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
		scanner.Buffer(nil, maxLineBytes)
		scanner.Split(splitAtAnyLineEnd())
		for next := (line{number: 1}); next.err == nil; next.number++ {
			if scanner.Scan() {
				if next.text = strings.TrimFunc(scanner.Text(), isSeparator); strings.HasPrefix(next.text+" ", "# ") {
					next.text = ""
				}
			} else if next.err = scanner.Err(); next.err == nil {
				return
			} else if errors.Is(next.err, bufio.ErrTooLong) {
				next.err = next.blame(badInput("bad-line", "the line is too long", "",
					fmt.Sprintf("at most %d bytes", maxLineBytes), "give one block a line"))
			}
			select {
			case lines <- next:
			case <-done:
				return
			}
		}
	}()
	return lines
}

// splitAtAnyLineEnd ends a line at LF, CRLF or CR, without waiting to see which.
func splitAtAnyLineEnd() bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEOF bool) (advance int, text []byte, err error) {
		if afterCR && len(data) > 0 && data[0] == '\n' {
			advance = 1
		}
		rest := data[advance:]
		if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
			afterCR = rest[end] == '\r'
			return advance + end + 1, rest[:end], nil
		}
		if atEOF && len(rest) > 0 {
			return len(data), rest, nil
		}
		return 0, nil, nil
	}
}

// eachBatch hands over the lines of r in batches: whatever has arrived when r
// pauses, or the batch is full. The lines that have arrived when ctx ends, or
// before a fault of r, are handed over first.
func eachBatch(ctx context.Context, r io.Reader, handle func([]line) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := readLines(r, ctx.Done())
	const gathering = 10 * time.Millisecond
	var batch []line
	var due <-chan time.Time
	for {
		var end error
		select {
		case next, open := <-lines:
			if end = next.err; !open {
				end = cmp.Or(ctx.Err(), io.EOF)
			}
			if end == nil {
				if batch = append(batch, next); due == nil {
					due = time.After(gathering)
				}
				if len(batch) < batchLines {
					continue
				}
			}
		case <-due:
		case <-ctx.Done():
			end = ctx.Err()
			for range len(lines) {
				if next := <-lines; next.err == nil {
					batch = append(batch, next)
				}
			}
		}
		if len(batch) > 0 {
			end = cmp.Or(handle(batch), end)
		}
		if errors.Is(end, io.EOF) {
			return nil
		} else if end != nil {
			return end
		}
		batch, due = batch[:0], nil
	}
}
