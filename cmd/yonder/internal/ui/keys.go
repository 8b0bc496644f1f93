package ui

import (
	"fmt"

	"github.com/yonder/yonder/cmd/yonder/internal/imgui"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
)

// rebinding is a change of one action's key. The zero value is none.
type rebinding struct {
	action  input.Action
	waiting bool
	// disputed is a key that was pressed and has another use. Nothing changes until the user agrees.
	disputed input.Key
}

func (r *rebinding) offer(keys *input.Bindings, key input.Key) {
	switch r.waiting = false; {
	case !key.Bindable() || key == keys[r.action]:
	case otherUse(keys, r.action, key) != "":
		r.disputed = key
	default:
		keys.Rebind(r.action, key)
	}
}

// otherUse names what else a key does, or is empty.
func otherUse(keys *input.Bindings, action input.Action, key input.Key) string {
	if rival, taken := keys.Rival(action, key); taken {
		return rival.Title()
	}
	if slot, isSlot := key.Slot(); isSlot {
		return fmt.Sprint("Hotbar slot ", slot+1)
	}
	return ""
}

// warnOfConflicts tells of each key that the settings give two uses.
func (u *UI) warnOfConflicts() {
	keys := &u.Settings.Keys
	for action := range input.ActionCount {
		key := keys[action]
		if rival, taken := keys.Rival(action, key); taken && rival > action {
			continue
		}
		if use := otherUse(keys, action, key); use != "" {
			u.Warn(fmt.Sprintf("%s is the key of both “%s” and “%s”. Change one under Settings, Controls.", u.KeyLabel(key), use, action.Title()))
		}
	}
}

// binding draws one action's row, with whatever stands in the way of its key.
func (f *form) binding(keys *input.Bindings, action input.Action) {
	r, key, note := &f.options.rebinding, keys[action], ""
	disputed := r.action == action && r.disputed != input.NoKey
	if disputed {
		key = r.disputed
	}
	if use := otherUse(keys, action, key); use != "" {
		note = fmt.Sprintf("%s is taken: %s", f.KeyLabel(key), use)
	}
	control := f.noted(action.Title(), note, ember)
	button := control.CutRight(180)
	l, text := plain, f.KeyLabel(key)
	switch {
	case disputed:
		// The way out lies under the pointer, where a stray click will land.
		if f.button(button, plain, "Keep "+f.KeyLabel(keys[action])) {
			*r = rebinding{}
		}
		f.drawAgreement(control.Moved(-gap, 0).Inset(gap, 0), keys)
		return
	case r.waiting && r.action == action:
		l, text = primary, "Press a key…"
	}
	if f.namedButton(action.String(), button, l, text) {
		*r = rebinding{action: action, waiting: true}
	}
}

func (f *form) drawAgreement(b imgui.Box, keys *input.Bindings) {
	r, text := &f.options.rebinding, "Use it anyway"
	if _, taken := keys.Rival(r.action, r.disputed); taken {
		text = "Swap keys"
	}
	if f.button(b, danger, text) {
		keys.Rebind(r.action, r.disputed)
		*r = rebinding{}
	}
}
