package minecraft

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

// ReadState reads a bare name, {Name, Properties}, {id, properties} or {"": name}.
func ReadState(tag nbt.Tag, entry []byte) (string, error) {
	r := nbt.Within(entry)
	var name string
	var properties []string
	if tag == nbt.String {
		name = word(&r, r.Text(tag))
	} else if r.Enter(tag) {
		for tag, field := r.Field(); tag != nbt.End; tag, field = r.Field() {
			switch string(field) {
			case "Name", "id", "":
				name = word(&r, r.Text(tag))
			case "Properties", "properties":
				properties = readProperties(&r, tag)
			default:
				r.Skip(tag)
			}
		}
	}
	text := strings.TrimPrefix(name, "minecraft:")
	if text == "" {
		r.Fail(errors.New("it names no block"))
	}
	if len(properties) > 0 {
		text += "[" + strings.Join(properties, ",") + "]"
	}
	if len(text) > save.MaxStateBytes {
		r.Fail(fmt.Errorf("it is longer than %d bytes", save.MaxStateBytes))
	}
	return text, r.Err()
}

func readProperties(r *nbt.Reader, tag nbt.Tag) (properties []string) {
	if !r.Enter(tag) {
		return nil
	}
	for tag, key := r.Field(); tag != nbt.End; tag, key = r.Field() {
		properties = append(properties, word(r, key)+"="+word(r, r.Text(tag)))
	}
	slices.Sort(properties)
	return properties
}

// word admits only text that is safe to print and cannot be mistaken for a part of a state.
func word(r *nbt.Reader, text []byte) string {
	unfit := func(c rune) bool { return !unicode.IsPrint(c) || strings.ContainsRune("[]=,", c) }
	if !utf8.Valid(text) || strings.ContainsFunc(string(text), unfit) {
		r.Fail(fmt.Errorf("%.40q is not a name", text))
	}
	return string(text)
}

// WriteFields writes the fields of a palette's entry.
func (s State) WriteFields(w *nbt.Writer) {
	w.Text("Name", s.Qualified().Name)
	if len(s.Properties) > 0 {
		w.Compound("Properties", func() {
			for _, p := range s.Properties {
				w.Text(p.Key, p.Value)
			}
		})
	}
}
