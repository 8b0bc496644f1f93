package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// Save records, in a file that it makes if need be, the settings that differ
// between before and after. One that is back at its default is taken out, so
// that it follows the preset again. All else in the file stays as it is, and a
// file with an error in it is not touched.
func Save(path string, before, after Settings) error {
	doc, err := readDocument(path)
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = &document{}, nil
	}
	if err != nil {
		return err
	}
	defaults := Defaults(after.Preset)
	defaults.Preset = Auto
	old, usual := before.keys(), defaults.keys()
	for i, k := range after.keys() {
		if k.get() == old[i].get() {
			continue
		}
		var fault *problem.Error
		if doc, fault = parseDocument(doc.recording(k, k.get() == usual[i].get())); fault != nil {
			fault.Path = path
			return fault
		}
	}
	if err := replaceFile(path, doc.text); err != nil {
		return problem.Unwritable(path, err)
	}
	return nil
}

// recording returns the document's text once it agrees with k.
func (d *document) recording(k key, isDefault bool) []byte {
	_, present := d.values[k.name]
	if lines, ownLines := d.lines[k.name]; isDefault && (ownLines || !present) {
		return slices.Concat(d.text[:lines[0]], d.text[lines[1]:])
	}
	if k.quoted {
		return d.with(k.name, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(k.get())+`"`)
	}
	return d.with(k.name, k.get())
}

// with returns the document's text with one entry set to a TOML value.
func (d *document) with(name, value string) []byte {
	if at, ok := d.values[name]; ok {
		return slices.Concat(d.text[:at.Offset], []byte(value), d.text[at.Offset+at.Length:])
	}
	newline, text := "\n", d.text
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(newline))
	}
	at := len(text)
	table, inner, _ := strings.Cut(name, ".")
	if header, ok := d.tables[table]; ok {
		at, name = lineEnd(text, header), inner
	} else {
		for _, header := range d.tables { // Entries outside a table come before the first one.
			at = min(at, lineStart(text, header))
		}
	}
	return slices.Concat(text[:at], []byte(name+" = "+value+newline), text[at:])
}

// replaceFile swaps in the new text in one step, so that a crash leaves the old or the new.
func replaceFile(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
