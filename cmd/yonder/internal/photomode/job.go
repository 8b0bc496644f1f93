package photomode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"

	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// Job is a run of `yonder shot` or `yonder film`. In a process of its own it settles its views without
// holding up play, cannot take the game down, and draws exactly what the command in its pictures draws again.
type Job struct {
	ctx     context.Context
	cancel  context.CancelFunc
	args    []string
	env     []string
	percent atomic.Int32
}

// NewJob returns a job that runs this program with the arguments, and with more variables in its environment.
func NewJob(args, env []string) *Job {
	ctx, cancel := context.WithCancel(context.Background())
	return &Job{ctx: ctx, cancel: cancel, args: args, env: env}
}

// Share returns how much is done, from 0 to 1. Any goroutine may call it.
func (j *Job) Share() float64 { return float64(j.percent.Load()) / 100 }

// Cancel makes Run return context.Canceled. Any goroutine may call it.
func (j *Job) Cancel() { j.cancel() }

// Run returns when the command has ended, with the command's own error.
func (j *Job) Run() error {
	defer j.cancel()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	var report bytes.Buffer
	cmd := exec.CommandContext(j.ctx, program, append(j.args, "--json")...)
	cmd.Stdout, cmd.Env = &report, append(cmd.Environ(), j.env...)
	prepare(cmd)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var percent int32
		if _, err := fmt.Sscanf(lines.Text(), photo.ProgressFormat, &percent); err == nil {
			j.percent.Store(percent)
		}
	}
	if err = cmd.Wait(); err == nil {
		return nil
	}
	var failed struct {
		Error struct{ Code, Message, Expected, Hint string }
	}
	switch e := &failed.Error; {
	case j.ctx.Err() != nil:
		return j.ctx.Err()
	case json.Unmarshal(report.Bytes(), &failed) != nil:
		return fmt.Errorf("rendering failed: %w", err)
	default:
		return &problem.Error{Code: e.Code, Message: e.Message, Expected: e.Expected, Hint: e.Hint}
	}
}
