package settings

import (
	"maps"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// Choices holds the settings that a user has given, as checked text by name.
// A preset supplies the rest.
type Choices map[string]string

// Set records one choice, if it is valid.
func (c Choices) Set(name, text string) error {
	if err := new(Settings).set(name, text); err != nil {
		return err
	}
	c[name] = text
	return nil
}

// Override records a choice that is written KEY=VALUE.
func (c Choices) Override(pair string) error {
	name, text, ok := strings.Cut(pair, "=")
	if !ok {
		return problem.BadFlag("--set", pair, "KEY=VALUE", "write it like --set horizon=65536")
	}
	return c.Set(strings.TrimSpace(name), strings.Trim(strings.TrimSpace(text), `"'`))
}

// Resolve lays the choices over their preset, or over devicePreset if they name none.
func (c Choices) Resolve(devicePreset string) Settings {
	chosen := c.over(Settings{Preset: Auto}).Preset
	if chosen == Auto {
		chosen = devicePreset
	}
	s := c.over(Defaults(chosen))
	s.Preset = chosen
	return s
}

func (c Choices) over(s Settings) Settings {
	for _, k := range s.keys() {
		if text, ok := c[k.name]; ok {
			k.set(strings.TrimSpace(text))
		}
	}
	return s
}

// With returns c with the choices of top laid over it.
func (c Choices) With(top Choices) Choices {
	both := Choices{}
	maps.Copy(both, c)
	maps.Copy(both, top)
	return both
}
