package anvil

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/yonder/yonder/world/internal/nbt"
	"github.com/yonder/yonder/world/save"
)

// modBlocks names the numeric ids that Forge gave to mods' blocks, before 1.13.
// They differ from world to world, so level.dat lists them.
type modBlocks struct {
	names map[int]string
	// hash is zero if there are none.
	hash uint64
}

// read reads a list of {K: name, V: id}, and takes the names with the given prefix.
func (m *modBlocks) read(r *nbt.Reader, tag nbt.Tag, prefix string) {
	element, count := r.List(tag)
	for ; count > 0 && r.Enter(element); count-- {
		name, id := "", int64(0)
		for tag, field := r.Field(); tag != nbt.End; tag, field = r.Field() {
			switch string(field) {
			case "K":
				name = string(r.Text(tag))
			case "V":
				id = r.Integer(tag)
			default:
				r.Skip(tag)
			}
		}
		if name, isBlock := strings.CutPrefix(name, prefix); isBlock && id > 0 && id < numericIDs {
			m.add(int(id), name)
		}
	}
}

func (m *modBlocks) add(id int, name string) {
	// Old mods have capitals and spaces in their names, which a typed state may not.
	name = strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || strings.ContainsRune(":_./-", c) {
			return c
		}
		return '_'
	}, strings.ToLower(name))
	if !strings.Contains(name, ":") || strings.HasPrefix(name, "minecraft:") || len(name) > save.MaxStateBytes/2 {
		return
	}
	if m.names == nil {
		m.names = map[int]string{}
	}
	m.names[id] = name
	m.hash += xxhash.Sum64String(fmt.Sprint(id, name)) // A sum, as Forge writes them in no order.
}
