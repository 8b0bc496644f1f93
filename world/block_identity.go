package world

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"
)

// TableID returns a hash of the block table, registered blocks included. Two
// programs with the same one number their cells alike and mesh them alike.
func TableID() string {
	r := &blockTable.registry
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.digest.of(blockTable)
}

// digest hashes the looks, each once.
type digest struct {
	hash   hash.Hash
	hashed int
}

func (d *digest) of(t *table) string {
	if d.hash == nil {
		d.hash = sha256.New()
	}
	var data []byte
	for ; d.hashed < int(t.lookCount.Load()); d.hashed++ {
		data = t.appendLook(data[:0], t.info(Block(d.hashed)))
		d.hash.Write(data)
	}
	return hex.EncodeToString(d.hash.Sum(nil)[:16])
}

// appendLook leaves out the corners of a model's faces, which a mesh does not
// hold, and whose last bits may differ from one processor to another.
func (t *table) appendLook(data []byte, info *BlockInfo) []byte {
	for _, text := range [...]string{info.name, info.state} {
		data = append(append(data, text...), 0)
	}
	for _, name := range &info.Textures {
		data = append(append(data, name...), 0)
	}
	flags := byte(0)
	for i, set := range [...]bool{info.Occludes, info.Solid, info.Liquid, info.Replaceable, info.Translucent, info.Cloudy} {
		if set {
			flags |= 1 << i
		}
	}
	data = append(data, flags, byte(info.Layer), byte(info.Shape), byte(info.Tinted), byte(info.Motion), byte(len(info.Boxes)), byte(len(info.Model)))
	data = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint32(data, uint32(info.cell)), uint16(info.Far))
	for i := range info.Emission {
		data = append(data, byte(math.Round(255*float64(info.Emission[i]))), byte(math.Round(255*float64(info.Filter[i]))))
	}
	for _, id := range info.Boxes {
		data = append(append(data, t.boxes[id].Min[:]...), t.boxes[id].Max[:]...)
	}
	for _, face := range info.Model {
		side, _ := face.Side()
		data = append(data, byte(side))
	}
	return data
}
