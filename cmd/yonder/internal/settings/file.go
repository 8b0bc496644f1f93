package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

const maxFileBytes = 256 * kiB

// document is a valid settings file, with the place of each entry so that one
// can change and leave the user's comments and order alone.
type document struct {
	text    []byte
	choices Choices
	values  map[string]unstable.Range // Where each value is written.
	lines   map[string][2]int         // Where the lines of each entry start and end, unless it shares them.
	tables  map[string]int            // Where each table's header starts.
}

// Load reads a settings file. A missing one gives an error that matches fs.ErrNotExist.
func Load(path string) (Choices, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	return doc.choices, nil
}

func readDocument(path string) (*document, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, &problem.Error{
			Code: "unreadable-settings", Message: "cannot read the settings", Cause: err, Path: path, BadInput: true,
			Expected: "a TOML file of at most " + FormatSize(maxFileBytes), Hint: "check the path given to --config",
		}
	}
	doc, fault := parseDocument(text)
	if fault != nil {
		fault.Path = path
		return nil, fault
	}
	return doc, nil
}

// ReadText reads a file of up to 256 KiB that a person has typed, in UTF-8 or UTF-16.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, errors.New("the file is too large")
	}
	return text, err
}

func parseDocument(text []byte) (*document, *problem.Error) {
	// The decoder knows TOML's rules about repeated keys; the parser knows positions.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, syntaxError(text, err)
	}
	doc := &document{text: text, choices: Choices{}, values: map[string]unstable.Range{}, lines: map[string][2]int{}, tables: map[string]int{}}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			name, offset := dottedName(node)
			doc.tables[name], table = offset, name+"."
		} else if err := doc.add(table, node, false); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

func (d *document) add(table string, entry *unstable.Node, inline bool) *problem.Error {
	name, offset := dottedName(entry)
	name, value := table+name, entry.Value()
	if value.Kind == unstable.InlineTable {
		for children := value.Children(); children.Next(); {
			if err := d.add(name+".", children.Node(), true); err != nil {
				return err
			}
		}
		return nil
	}
	text := string(value.Data)
	if value.Kind == unstable.Array {
		text = "\x00a list" // No setting accepts a control character.
	}
	if err := new(Settings).set(name, text); err != nil {
		err.Line = 1 + bytes.Count(d.text[:offset], []byte("\n"))
		if value.Kind == unstable.Array && err.Got != "" {
			err.Message, err.Got = name+" cannot be a list", ""
		}
		return err
	}
	d.choices[name], d.values[name] = text, value.Raw
	if !inline {
		d.lines[name] = [2]int{lineStart(d.text, offset), lineEnd(d.text, int(value.Raw.Offset+value.Raw.Length))}
	}
	return nil
}

func dottedName(node *unstable.Node) (name string, offset int) {
	var parts []string
	for key := node.Key(); key.Next(); {
		parts, offset = append(parts, string(key.Node().Data)), int(key.Node().Raw.Offset)
	}
	return strings.Join(parts, "."), offset
}

func syntaxError(text []byte, cause error) *problem.Error {
	err := &problem.Error{
		Code: "bad-settings-file", Message: strings.TrimPrefix(cause.Error(), "toml: "), BadInput: true,
		Expected: `TOML, with one KEY = VALUE on each line and text in quotes, like gpu_memory = "64MiB"`,
		Hint:     "correct that line; the file has not been changed",
	}
	if decode, ok := errors.AsType[*toml.DecodeError](cause); ok {
		err.Line, _ = decode.Position()
		if lines := strings.Split(string(text), "\n"); err.Line <= len(lines) {
			line := strings.TrimSpace(lines[err.Line-1])
			if name, _, ok := strings.Cut(line, "="); ok {
				err.Key = problem.Clip(strings.TrimSpace(name))
			}
			err.Got = problem.Clip(line)
			err.Message = fmt.Sprintf("cannot read %q: %s", err.Got, err.Message)
		}
	}
	return err
}

func lineStart(text []byte, offset int) int { return bytes.LastIndexByte(text[:offset], '\n') + 1 }

func lineEnd(text []byte, offset int) int {
	rest, _, found := bytes.Cut(text[offset:], []byte("\n"))
	if !found {
		return len(text)
	}
	return offset + len(rest) + 1
}
