// Package prismarine lets tests read Minecraft's files with PrismarineJS, which
// shares no code with Yonder. read.js lists the commands.
package prismarine

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

//go:embed read.js
var script string

// Run runs one command of read.js, and decodes what it prints.
func Run[T any](t testing.TB, args ...string) (result T) {
	t.Helper()
	root, _ := os.Getwd()
	for _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil && root != filepath.Dir(root); _, err = os.Stat(filepath.Join(root, "go.mod")) {
		root = filepath.Dir(root)
	}
	var stderr bytes.Buffer
	cmd := exec.Command("node", append([]string{"-e", script, "--"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "NODE_PATH="+filepath.Join(root, ".tools", "prismarine", "node_modules")), &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &result)
	}
	if err != nil {
		t.Fatalf("PrismarineJS, which `scripts/setup test` installs, failed at %v: %v\n%s", args, err, &stderr)
	}
	return result
}
