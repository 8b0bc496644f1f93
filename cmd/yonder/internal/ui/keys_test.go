package ui

import (
	"image"
	"strings"
	"testing"

	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

func TestAKeyInUseChangesOnlyWithConsent(t *testing.T) {
	const keyX, agreeX, forwardY = 720, 570, 264
	u := newTestUI(t)
	before := u.Settings.Keys
	u.Show(Settings)
	u.options.tab = 2
	for range 2 {
		u.Draw(image.Pt(leastWidth, leastHeight), 1, 0)
	}
	for clicks := 1; clicks <= 3; clicks++ {
		if u.click(keyX, forwardY); u.Settings.Keys != before {
			t.Fatalf("%d clicks changed a key", clicks)
		}
	}
	for _, key := range []input.Key{before[input.Jump], '3'} {
		was := u.Settings.Keys
		u.click(keyX, forwardY)
		if u.Handle(input.Event{Kind: input.Press, Key: key}); u.Settings.Keys != was {
			t.Fatalf("%v was taken with no warning", key)
		}
		if u.click(agreeX, forwardY); u.Settings.Keys[input.Forward] != key || u.Settings.Keys[input.Jump] != before[input.Forward] {
			t.Errorf("after agreeing to %v the keys are %v", key, u.Settings.Keys)
		}
	}
}

func TestConflictsInTheSettingsAreToldOnce(t *testing.T) {
	u := newTestUI(t)
	if len(u.notices) > 0 {
		t.Fatalf("the default keys conflict: %v", u.notices)
	}
	u.Settings.Keys[input.Map], u.Settings.Keys[input.Lamp] = u.Settings.Keys[input.Undo], '2'
	if u.warnOfConflicts(); len(u.notices) != 2 || !strings.Contains(u.notices[0].text, "Undo") || !strings.Contains(u.notices[1].text, "Hotbar slot 2") {
		t.Errorf("the warnings are %v", u.notices)
	}
}
