package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/yonder/yonder/actors"
)

// WorkerFlags name the remote workers of a run, and hold the one pool of them.
type WorkerFlags struct {
	config  actors.PoolConfig
	pool    *actors.Pool
	notices chan string
}

// AddFlags registers them.
func (f *WorkerFlags) AddFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.config.Workers, "worker", nil, "share the work with the yonder worker at `HOST:PORT` (repeatable)")
	flags.StringVar(&f.config.KeyFile, "worker-key", "", "with --worker: a copy of the workers' key `FILE`")
	flags.StringVar(&f.config.Listen, "worker-listen", "", "with --worker: where they send their answers, `HOST:PORT`; 0.0.0.0:0 for other machines (default 127.0.0.1:0)")
	flags.StringVar(&f.config.Advertise, "advertise", "", "with --worker: the address by which they reach this machine, `HOST:PORT`, if that is not the one it listens on")
}

// openWorkers starts to look for the workers, so that they are found while the world opens. Execute closes the pool.
func (a *App) openWorkers() (err error) {
	const keptNotices = 8
	f := &a.Workers
	switch named := len(f.config.Workers) > 0; {
	case !named && f.config.KeyFile+f.config.Listen+f.config.Advertise != "":
		return MissingFlag("--worker", "a worker, which --worker-key, --worker-listen and --advertise are about", "add --worker HOST:PORT, as yonder worker printed it")
	case !named:
		return nil
	case f.config.KeyFile == "":
		return MissingFlag("--worker-key", "a copy of the key file that the workers were started with", "add --worker-key FILE")
	}
	f.notices, f.config.Build = make(chan string, keptNotices), Version()
	f.config.OnNotice = func(text string) {
		a.Logf("yonder: %s", text)
		select {
		case f.notices <- text:
		default: // A command with no window never collects them.
		}
	}
	f.pool, err = actors.OpenPool(f.config)
	return err
}

// Pool returns nil if no worker was named.
func (f *WorkerFlags) Pool() *actors.Pool { return f.pool }

// Await gives the workers a moment to be found, for a command that is timed or may be short.
func (f *WorkerFlags) Await(ctx context.Context) {
	if f.pool != nil {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		f.pool.Await(ctx)
	}
}

// Notices returns what has been logged about the workers since the last call, for a window to show too.
func (f *WorkerFlags) Notices() (notices []string) {
	for len(f.notices) > 0 {
		notices = append(notices, <-f.notices)
	}
	return notices
}

// Report describes the workers, if any were named.
func (f *WorkerFlags) Report() WorkerReport {
	if f.pool == nil {
		return nil
	}
	return f.pool.Status()
}

func (f *WorkerFlags) close() {
	if f.pool != nil {
		f.pool.Close()
	}
}

// WorkerReport is the JSON "workers" of a command.
type WorkerReport []actors.WorkerStatus

// WriteText writes a line for each worker. It starts with the label.
func (r WorkerReport) WriteText(out io.Writer, label string) {
	for _, w := range r {
		fmt.Fprintf(out, "%s%s: %s chunks, %s retried; %s sent, %s received", label, w.Address,
			humanize.Comma(w.Chunks), humanize.Comma(w.Retried), humanize.IBytes(uint64(w.BytesSent)), humanize.IBytes(uint64(w.BytesReceived)))
		if w.Problem != "" {
			fmt.Fprint(out, "; it ", w.Problem)
		}
		fmt.Fprintln(out)
	}
}
