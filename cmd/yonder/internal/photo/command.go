package photo

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ProgressFormat is how `shot` and `film` start a line of progress.
const ProgressFormat = "rendering: %d%%"

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// FormatTime spells a time of day exactly, and with no more digits than it needs.
func FormatTime(timeOfDay time.Duration) string {
	if timeOfDay%time.Minute == 0 {
		return time.Time{}.Add(timeOfDay).Format("15:04")
	}
	return time.Time{}.Add(timeOfDay).Format("15:04:05.999999999")
}

// Flags returns the flags that make `yonder shot` take the picture.
func (p Picture) Flags() []string {
	c := p.Camera
	flags := []string{
		fmt.Sprintf("--size=%dx%d", p.Size.X, p.Size.Y),
		"--pos=" + number(c.Pos[0]) + "," + number(c.Pos[1]) + "," + number(c.Pos[2]),
		"--facing=" + number(c.YawDegrees) + "," + number(c.PitchDegrees),
		"--time=" + FormatTime(c.TimeOfDay),
	}
	add := func(wanted bool, flag string) {
		if wanted {
			flags = append(flags, flag)
		}
	}
	for _, control := range Controls {
		value := *control.Of(&c)
		add(value != control.Usual, "--"+control.Name+"="+number(value))
	}
	add(c.Clock != 0, "--clock="+strings.Replace(c.Clock.String(), "µ", "u", 1))
	add(c.Lamp, "--lamp")
	add(p.Panorama, "--panorama")
	add(p.Tile > 0, fmt.Sprint("--tile=", p.Tile))
	return flags
}

// Command returns the line that takes the picture again. scene holds the flags for the world and the settings.
func (p Picture) Command(scene []string) string {
	words := append(append([]string{"yonder", "shot", "--out=again.png"}, scene...), p.Flags()...)
	return Join(words)
}

// isCommand reports whether text is a command as Join quotes it, and so a single one. A picture may come from anyone.
func isCommand(text string) bool {
	return quotedCommand.MatchString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

var quotedCommand = regexp.MustCompile(`^yonder shot( ([\w=,.:/+-]+|'[^']*'((\\')?'[^']*')*))+$`)

var plainWord = regexp.MustCompile(`^[\w=,.:/+-]+$`)

// Join quotes words for this system's shell, which on Windows is PowerShell.
func Join(words []string) string {
	quote := strings.NewReplacer(`'`, `'\''`)
	if runtime.GOOS == "windows" {
		quote = strings.NewReplacer(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + quote.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
