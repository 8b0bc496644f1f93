package film

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// encodings gives ffmpeg's options for each kind of video, by its ending. ffmpeg picks the codec that is usual for it.
var encodings = map[string][]string{
	".mp4":  {"-crf", "18", "-movflags", "+faststart"},
	".mov":  {"-crf", "18", "-movflags", "+faststart"},
	".mkv":  {"-crf", "18"},
	".webm": {"-crf", "24", "-b:v", "0"},
}

// Endings lists the endings of videos, for messages.
const Endings = ".mp4, .mov, .mkv or .webm"

// IsVideo reports whether a file's name is a video's.
func IsVideo(file string) bool { return encodings[strings.ToLower(filepath.Ext(file))] != nil }

// video is a file that the user's ffmpeg is writing. It takes its name only once it is whole.
type video struct {
	file, partial string
	ffmpeg        *exec.Cmd
	input         io.WriteCloser
	complaints    bytes.Buffer
}

// startVideo starts ffmpeg, which ends with ctx.
func startVideo(ctx context.Context, file string, framesPerSecond int) (*video, error) {
	ending := filepath.Ext(file)
	v := &video{file: file, partial: strings.TrimSuffix(file, ending) + ".partial" + ending}
	args := []string{
		"-loglevel", "error", "-y", "-f", "image2pipe", "-codec", "png", "-framerate", fmt.Sprint(framesPerSecond), "-i", "-",
		// Players take untagged video of this size to be BT.709, whereas ffmpeg would convert to BT.601.
		"-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-bitexact",
	}
	v.ffmpeg = exec.CommandContext(ctx, "ffmpeg", append(append(args, encodings[strings.ToLower(ending)]...), "file:"+v.partial)...)
	v.ffmpeg.Stderr = &v.complaints
	var err error
	if v.input, err = v.ffmpeg.StdinPipe(); err == nil {
		err = v.ffmpeg.Start()
	}
	if err != nil {
		return nil, &problem.Error{
			Code: "no-ffmpeg", Message: "cannot start ffmpeg, which writes videos", Cause: err, Expected: "ffmpeg in one of the folders of PATH",
			Hint: "install ffmpeg, or give --out a folder to get PNGs",
		}
	}
	return v, nil
}

// add appends a frame from its PNG.
func (v *video) add(png string) error {
	frame, err := os.ReadFile(png)
	if err != nil {
		return err
	}
	if _, err := v.input.Write(frame); err != nil {
		return v.failure(v.ffmpeg.Wait())
	}
	return nil
}

// finish waits for the video to be whole.
func (v *video) finish() error {
	_ = v.input.Close() // Wait says what went wrong.
	if err := v.ffmpeg.Wait(); err != nil {
		return v.failure(err)
	}
	return os.Rename(v.partial, v.file)
}

// discard stops ffmpeg and removes what it has written. After finish it does nothing.
func (v *video) discard() {
	_ = v.ffmpeg.Process.Kill()
	_ = v.ffmpeg.Wait()
	_ = os.Remove(v.partial)
}

func (v *video) failure(cause error) error {
	first, _, _ := strings.Cut(strings.TrimSpace(v.complaints.String()), "\n")
	return &problem.Error{
		Code: "ffmpeg-failed", Message: fmt.Sprintf("ffmpeg failed, saying %q", first), Cause: cause, Path: v.file,
		Expected: "ffmpeg to write the video", Hint: "mend that and run the same command again; the frames so far are kept",
	}
}
