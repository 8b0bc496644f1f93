package lanes

import (
	"fmt"
	"strings"
)

const (
	laneCount   = 8
	laneBytes   = 4
	vectorBytes = laneCount * laneBytes
	sliceBytes  = 24
)

// Record is the Go struct that a kernel works on: rows with one value a lane,
// then scalars that all lanes share. Each list holds names with spaces between them.
type Record struct {
	Name   string
	Embeds *Record
	// RowLength makes the rows arrays, of which there may be any number.
	// Without it they are slices, and each takes a register.
	RowLength           int
	WordRows, FloatRows string
	Words, Floats       string
}

type memberKind int

const (
	scalarMember memberKind = iota
	sliceMember
	arrayMember
)

type member struct {
	name, goType string
	kind         memberKind
	offsetBytes  int
}

// members returns the fields, embedded ones first, and the record's size.
func (r *Record) members() (all []member, sizeBytes int) {
	if r.Embeds != nil {
		all, sizeBytes = r.Embeds.members()
	}
	add := func(names, goType string, kind memberKind, eachBytes int) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, member{name, goType, kind, sizeBytes})
			sizeBytes += eachBytes
		}
	}
	row, kind, rowBytes := "[]", sliceMember, sliceBytes
	if r.RowLength > 0 {
		row, kind, rowBytes = fmt.Sprintf("[%d]", r.RowLength), arrayMember, r.RowLength*laneBytes
	}
	add(r.WordRows, row+"int32", kind, rowBytes)
	add(r.FloatRows, row+"float32", kind, rowBytes)
	add(r.Words, "int32", scalarMember, laneBytes)
	add(r.Floats, "float32", scalarMember, laneBytes)
	return all, (sizeBytes + 7) &^ 7
}

func (r *Record) declaration() string {
	all, _ := r.members()
	var text strings.Builder
	if r.Embeds != nil {
		inherited, _ := r.Embeds.members()
		all = all[len(inherited):]
		fmt.Fprintln(&text, r.Embeds.Name)
	}
	for _, m := range all {
		fmt.Fprintln(&text, m.name, m.goType)
	}
	return fmt.Sprintf("type %s struct {\n%s}\n\n", r.Name, &text)
}

// check returns the method that keeps the assembly within the rows.
func (r *Record) check() string {
	var text strings.Builder
	all, _ := r.members()
	for _, m := range all {
		if m.kind != scalarMember {
			fmt.Fprintf(&text, "_ = a.%s[:count]\n", m.name)
		}
	}
	return fmt.Sprintf(`// checked rounds count up to whole vectors, and panics unless every row has room for them.
func (a *%s) checked(count int) int {
count = (count + 7) &^ 7
%sreturn count
}

`, r.Name, &text)
}
