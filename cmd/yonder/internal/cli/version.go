package cli

import (
	_ "embed"
	"fmt"
	"runtime/debug"
	"strings"
)

// The Makefile sets these from packaging/version, since Go's own record of the
// commit is missing under -buildvcs=false and outside a clone.
var stampedVersion, stampedCommit string

// archived starts with the commit in an archive made by git, and with "$" in a clone.
//
//go:embed commit.txt
var archived string

// Version names the release and the commit that the program was built from.
func Version() string {
	version, commit := "unknown", ""
	if !strings.HasPrefix(archived, "$") {
		commit = strings.Fields(archived)[0]
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" && commit == "" {
				commit = setting.Value
			}
		}
	}
	if stampedVersion != "" {
		version, commit = stampedVersion, stampedCommit
	}
	if commit == "" {
		return version
	}
	return fmt.Sprintf("%s (commit %s)", version, commit)
}
