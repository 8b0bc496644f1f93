package main

import (
	"strings"
	"testing"
)

func TestBadUsageNamesItsCause(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct{ args, code, names string }{
		{"bench", "bad-usage", "needs a command"},
		{"bench sprint", "bad-usage", "sprint"},
		{"fly", "bad-usage", "fly"},
		{"bench --preset ultra", "bad-flag", "low, medium, high"},
		{"bench --seed 1.5", "bad-flag", "--seed"},
		{"bench --fault device-lost", "bad-flag", "device-lost@N"},
		{"bench --fault gremlins@3", "bad-flag", "disk-full"},
		{"bench --set horizon", "bad-flag", "KEY=VALUE"},
		{"bench --set horizn=4096", "unknown-setting", "did you mean horizon?"},
		{"bench --set horizon=2000000", "bad-setting", "1048576"},
		{"bench --config missing.toml", "unreadable-settings", "missing.toml"},
	} {
		got := u.fail(2, strings.Fields(c.args)...)
		if got.Code != c.code || !strings.Contains(got.Message+got.Expected+got.Hint, c.names) {
			t.Errorf("yonder %s: want %s naming %q, got %+v", c.args, c.code, c.names, got)
		}
	}
}
