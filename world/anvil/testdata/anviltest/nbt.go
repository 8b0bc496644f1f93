// Package anviltest writes Minecraft worlds for tests. It shares no code with
// the reader. It lies under testdata so that it is no part of Yonder's API.
package anviltest

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// Compound is a compound tag. Its values are int8, int32, string, []byte,
// []int32, []uint64, List or Compound.
type Compound map[string]any

// List is a list tag.
type List []any

// Encode returns the compound as the root of a file.
func (c Compound) Encode() []byte {
	_, payload := encode(c)
	return append([]byte{10, 0, 0}, payload...)
}

func number(dst []byte, value any) []byte {
	dst, _ = binary.Append(dst, binary.BigEndian, value)
	return dst
}

func encode(value any) (tag byte, payload []byte) {
	switch v := value.(type) {
	case int8:
		return 1, number(nil, v)
	case int32:
		return 3, number(nil, v)
	case []byte:
		return 7, append(number(nil, int32(len(v))), v...)
	case string:
		return 8, append(number(nil, uint16(len(v))), v...)
	case List:
		payload = number([]byte{0}, int32(len(v)))
		for _, element := range v {
			var bytes []byte
			payload[0], bytes = encode(element)
			payload = append(payload, bytes...)
		}
		return 9, payload
	case Compound:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			tag, bytes := encode(v[name])
			_, key := encode(name)
			payload = append(append(append(payload, tag), key...), bytes...)
		}
		return 10, append(payload, 0)
	case []int32:
		return 11, number(number(nil, int32(len(v))), v)
	case []uint64:
		return 12, number(number(nil, int32(len(v))), v)
	}
	panic(fmt.Sprintf("no tag holds a %T", value))
}
