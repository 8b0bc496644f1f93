package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestACloneAndItsArchiveHaveOneVersion(t *testing.T) {
	source, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("bash", "-ec", `
		mkdir clone archive copy
		(cd "$SOURCE" && cp --parents go.mod .gitattributes packaging/version cmd/yonder/internal/cli/commit.txt "$OLDPWD/clone")
		cd clone
		printf '$Format:%s$\n' %H %ct '%an <%ae>' %D >cmd/yonder/internal/cli/commit.txt # These tests may run in an archive.
		cp -r . ../copy
		git init -q && git add . && git -c user.name=A -c user.email=a@localhost commit -qm first
		git archive HEAD | tar -xC ../archive
		git rev-parse HEAD
		packaging/version ldflags && ../archive/packaging/version ldflags
		git tag v1.2.3 && echo >>go.mod && packaging/version
		../copy/packaging/version commit`)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "SOURCE="+source, "GIT_COMMITTER_DATE=2020-01-02T03:04:05Z", "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	lines := strings.Split(string(output), "\n")
	if err != nil || len(lines) != 6 {
		t.Fatalf("%v\n%s", err, output)
	}
	commit := lines[0]
	if !strings.Contains(lines[1], "stampedVersion=v0.0.0-20200102030405-"+commit[:12]+" ") || !strings.HasSuffix(lines[1], "stampedCommit="+commit) ||
		lines[2] != lines[1] || lines[3] != "1.2.3+dirty" || lines[4] != "unknown" {
		t.Fatalf("got\n%s", output)
	}
}
