package settings

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

// Save writes changes into a settings file, which it makes if need be. All
// else in the file stays as it is. A file with an error in it is not touched.
func Save(path string, changes Choices) error {
	doc, err := readDocument(path)
	if errors.Is(err, fs.ErrNotExist) {
		doc, err = &document{}, nil
	}
	if err != nil {
		return err
	}
	for _, k := range new(Settings).keys() {
		text, changed := changes[k.name]
		if !changed {
			continue
		}
		if k.quoted {
			text = strconv.Quote(text)
		}
		var fault *problem.Error
		if doc, fault = parseDocument(doc.with(k.name, text)); fault != nil {
			fault.Path = path
			return fault
		}
	}
	if err := replaceFile(path, doc.text); err != nil {
		return problem.Unwritable(path, err)
	}
	return nil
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
		at, name = header+bytes.IndexByte(text[header:], '\n')+1, inner
	} else {
		for _, header := range d.tables { // Entries outside a table come before the first one.
			at = min(at, bytes.LastIndexByte(text[:header], '\n')+1)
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
