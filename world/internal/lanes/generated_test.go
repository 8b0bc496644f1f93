package lanes_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func run(t *testing.T, folder, program string, arguments ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// body returns a file without its first line, where avo names the command that wrote it.
func body(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := bytes.Cut(text, []byte("\n"))
	return rest
}

func TestCommittedKernelsAreUpToDate(t *testing.T) {
	for folder, program := range map[string]string{"../noise": "./internal/kernelgen", "../../gen/internal/land": "./internal/formulas"} {
		fresh := t.TempDir()
		binary := filepath.Join(fresh, "generate")
		run(t, folder, "go", "build", "-o", binary, program)
		run(t, fresh, binary, "-out", "kernels_amd64.s", "-pkg", filepath.Base(folder))
		for _, name := range []string{"kernels_amd64.s", "kernels_amd64.go", "kernels_other.go", "kernels_twin.go"} {
			if !bytes.Equal(body(t, filepath.Join(fresh, name)), body(t, filepath.Join(folder, name))) {
				t.Errorf("%s/%s is out of date: run go generate ./world/...", folder, name)
			}
		}
	}
}
