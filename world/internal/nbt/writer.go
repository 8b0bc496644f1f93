package nbt

import "encoding/binary"

// Writer appends the fields of compounds to Data. Its text must be short, and
// within Unicode's first plane, where Java's form of UTF-8 is the usual one.
type Writer struct{ Data []byte }

func (w *Writer) text(text string) {
	w.Data = append(binary.BigEndian.AppendUint16(w.Data, uint16(len(text))), text...)
}

func (w *Writer) head(tag Tag, name string) {
	w.Data = append(w.Data, byte(tag))
	w.text(name)
}

func (w *Writer) int32(n int32) { w.Data = binary.BigEndian.AppendUint32(w.Data, uint32(n)) }

func (w *Writer) list(name string, element Tag, length int) {
	w.head(List, name)
	w.Data = append(w.Data, byte(element))
	w.int32(int32(length))
}

// Number writes a Byte, Short, Int or Long, or the bits of a Float or a Double.
func (w *Writer) Number(tag Tag, name string, value int64) {
	w.head(tag, name)
	for i := fixedBytes[tag] - 1; i >= 0; i-- {
		w.Data = append(w.Data, byte(value>>(8*i)))
	}
}

// Text writes a string.
func (w *Writer) Text(name, text string) {
	w.head(String, name)
	w.text(text)
}

// Compound writes the fields that fill writes as one value. A file is one compound.
func (w *Writer) Compound(name string, fill func()) {
	w.head(Compound, name)
	fill()
	w.Data = append(w.Data, byte(End))
}

// Compounds writes a list of compounds.
func (w *Writer) Compounds(name string, length int, fill func(i int)) {
	w.list(name, Compound, length)
	for i := range length {
		fill(i)
		w.Data = append(w.Data, byte(End))
	}
}

// Texts writes a list of strings.
func (w *Writer) Texts(name string, texts ...string) {
	w.list(name, String, len(texts))
	for _, text := range texts {
		w.text(text)
	}
}

// Ints writes an IntArray, or a List of ints.
func (w *Writer) Ints(tag Tag, name string, values ...int32) {
	if tag == List {
		w.list(name, Int, len(values))
	} else {
		w.head(IntArray, name)
		w.int32(int32(len(values)))
	}
	for _, n := range values {
		w.int32(n)
	}
}

// Bytes writes a byte array.
func (w *Writer) Bytes(name string, values []byte) {
	w.head(ByteArray, name)
	w.int32(int32(len(values)))
	w.Data = append(w.Data, values...)
}

// Longs writes a long array.
func (w *Writer) Longs(name string, values []uint64) {
	w.head(LongArray, name)
	w.int32(int32(len(values)))
	for _, n := range values {
		w.Data = binary.BigEndian.AppendUint64(w.Data, n)
	}
}
