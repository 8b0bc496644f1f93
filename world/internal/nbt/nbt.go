// Package nbt reads and writes Minecraft's binary tags. A Reader walks them in
// place: it allocates nothing, and checks every length against the bytes that remain.
package nbt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// MaxDepth bounds the nesting of lists and compounds, as the game does.
const MaxDepth = 512

// Tag is the type of a value.
type Tag byte

// The tags.
const (
	End Tag = iota
	Byte
	Short
	Int
	Long
	Float
	Double
	ByteArray
	String
	List
	Compound
	IntArray
	LongArray
)

var (
	fixedBytes   = [...]int{Byte: 1, Short: 2, Int: 4, Long: 8, Float: 4, Double: 8}
	elementBytes = [...]int{ByteArray: 1, IntArray: 4, LongArray: 8}

	errCutShort = errors.New("its tags are cut short")
	errTooDeep  = fmt.Errorf("its tags are nested more than %d deep", MaxDepth)
)

// Reader reads values in order. After a fault every read gives zero or End, so
// a caller need check Err only when it has finished.
type Reader struct {
	rest []byte
	err  error
}

// Open returns a reader at the first field of the root compound.
func Open(data []byte) Reader {
	r := Reader{rest: data}
	if tag, _ := r.Field(); tag != Compound {
		r.Fail(errors.New("it does not start with a compound tag"))
	}
	return r
}

// Within returns a reader of bytes that Skip returned.
func Within(value []byte) Reader { return Reader{rest: value} }

// Err returns the first fault.
func (r *Reader) Err() error { return r.err }

// Fail stops the reader, unless it has stopped already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.rest, r.err = nil, err
	}
}

func (r *Reader) take(n int64) []byte {
	if n < 0 || n > int64(len(r.rest)) {
		r.Fail(errCutShort)
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *Reader) signed(size int) (value int64) {
	for i, b := range r.take(int64(size)) {
		if value = value<<8 | int64(b); i == 0 {
			value = int64(int8(b))
		}
	}
	return value
}

func (r *Reader) wrongType(got Tag, want string) {
	r.Fail(fmt.Errorf("it has a tag of type %d where %s belongs", got, want))
}

// Field returns the next field of a compound, whose value must be read or
// skipped next. It returns End after the last.
func (r *Reader) Field() (tag Tag, name []byte) {
	if tag = Tag(r.signed(1)); tag == End {
		return End, nil
	}
	return tag, r.Text(String)
}

// Enter reports whether a value is a compound, and fails if it is not.
func (r *Reader) Enter(tag Tag) bool {
	if tag != Compound {
		r.wrongType(tag, "a compound")
	}
	return r.err == nil
}

// Integer reads a whole number of any width.
func (r *Reader) Integer(tag Tag) int64 {
	if tag < Byte || tag > Long {
		r.wrongType(tag, "a number")
		return 0
	}
	return r.signed(fixedBytes[tag])
}

// Text reads a string.
func (r *Reader) Text(tag Tag) []byte {
	if tag != String {
		r.wrongType(tag, "a string")
	}
	if length := r.take(2); len(length) == 2 {
		return r.take(int64(binary.BigEndian.Uint16(length)))
	}
	return nil
}

// Array reads the big-endian bytes of an array of the wanted type.
func (r *Reader) Array(tag, want Tag) []byte {
	if tag != want {
		r.wrongType(tag, "an array")
	}
	return r.take(r.signed(4) * int64(elementBytes[want]))
}

// List reads the head of a list, whose elements must be read or skipped next.
func (r *Reader) List(tag Tag) (element Tag, length int) {
	if tag != List {
		r.wrongType(tag, "a list")
	}
	element = Tag(r.signed(1))
	count := max(r.signed(4), 0)
	if count > int64(len(r.rest)) { // Every element takes a byte.
		r.Fail(errCutShort)
		return End, 0
	}
	return element, int(count)
}

// Skip passes over a value, and returns its bytes.
func (r *Reader) Skip(tag Tag) []byte {
	before := r.rest
	if r.skip(tag, 0); r.err != nil {
		return nil
	}
	return before[:len(before)-len(r.rest)]
}

func (r *Reader) skip(tag Tag, depth int) {
	if depth >= MaxDepth {
		r.Fail(errTooDeep)
		return
	}
	switch tag {
	case Byte, Short, Int, Long, Float, Double:
		r.take(int64(fixedBytes[tag]))
	case ByteArray, IntArray, LongArray:
		r.Array(tag, tag)
	case String:
		r.Text(tag)
	case List:
		for element, left := r.List(tag); left > 0 && r.err == nil; left-- {
			r.skip(element, depth+1)
		}
	case Compound:
		for field, _ := r.Field(); field != End; field, _ = r.Field() {
			r.skip(field, depth+1)
		}
	default:
		r.wrongType(tag, "a value")
	}
}
