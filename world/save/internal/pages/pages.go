// Package pages reads the rows of an SQLite file page by page. It trusts no
// tree, and no header but that of the page in hand, so it finds what SQLite can
// no longer reach. The format is at https://sqlite.org/fileformat2.html.
package pages

import (
	"encoding/binary"
	"io"
)

const (
	fileHeaderBytes = 100

	indexInterior = 2
	indexLeaf     = 10
	tableLeaf     = 13
)

// File is a database with a known size of page, and no bytes reserved in one.
type File struct {
	Reader               io.ReaderAt
	SizeBytes, PageBytes int64
}

// Row is a row of some table, or an entry of some index.
type Row struct {
	// Values holds an int64, a string, a []byte or nil for each column.
	Values []any
	// InTable is set for a row of a table that has rowids, and ID is then its rowid.
	InTable bool
	ID      int64
	// Free is set if its page is listed as no longer in use, so the row may be an old one.
	Free bool
}

func (f File) pageCount() int64 { return (f.SizeBytes + f.PageBytes - 1) / f.PageBytes }

// page returns zeros for whatever cannot be read.
func (f File) page(number int64) []byte {
	page := make([]byte, f.PageBytes)
	if number >= 1 && number <= f.pageCount() {
		_, _ = f.Reader.ReadAt(page, (number-1)*f.PageBytes)
	}
	return page
}

func number32(data []byte) int64 { return int64(binary.BigEndian.Uint32(data)) }

func (f File) freePages() map[int64]bool {
	free := map[int64]bool{}
	for trunk := number32(f.page(1)[32:]); trunk != 0 && !free[trunk]; {
		page := f.page(trunk)
		if page[0] != 0 { // No file of ours has so many pages: this is the type of one in use.
			break
		}
		free[trunk], trunk = true, number32(page)
		for i := range min(number32(page[4:]), f.PageBytes/4-2) {
			free[number32(page[8+4*i:])] = true
		}
	}
	return free
}

// Each calls visit with every row that is well formed. It may still hold wrong values.
func (f File) Each(visit func(Row)) {
	free := f.freePages()
	for number := range f.pageCount() {
		page := f.page(number + 1)
		header := page
		if number == 0 {
			header = page[fileHeaderBytes:]
		}
		kind, pointers := header[0], header[8:]
		if kind == indexInterior {
			pointers = header[12:]
		} else if kind != indexLeaf && kind != tableLeaf {
			continue
		}
		for i := range min(int(binary.BigEndian.Uint16(header[3:])), len(pointers)/2) {
			at := int(binary.BigEndian.Uint16(pointers[2*i:]))
			if kind == indexInterior {
				at += 4 // The number of a child page comes first.
			}
			if row, ok := f.cell(page[min(at, len(page)):], kind == tableLeaf); ok {
				row.Free = free[number+1]
				visit(row)
			}
		}
	}
}

func (f File) cell(cell []byte, inTable bool) (row Row, ok bool) {
	size, cell := varint(cell)
	mostLocal, leastLocal := (f.PageBytes-12)*64/255-23, (f.PageBytes-12)*32/255-23
	if row.InTable = inTable; inTable {
		row.ID, cell = varint(cell)
		mostLocal = f.PageBytes - 35
	}
	local, needed := size, size
	if size > mostLocal {
		if local = leastLocal + (size-leastLocal)%(f.PageBytes-4); local > mostLocal {
			local = leastLocal
		}
		needed = local + 4
	}
	if size <= 0 || size > f.SizeBytes || needed > int64(len(cell)) {
		return row, false
	}
	payload := cell[:local:local]
	for link := cell[local:]; int64(len(payload)) < size; payload = append(payload, link[4:]...) {
		next := number32(link)
		if next == 0 || next > f.pageCount() {
			return row, false
		}
		link = f.page(next)
	}
	row.Values, ok = record(payload[:size])
	return row, ok
}

func record(payload []byte) (values []any, ok bool) {
	headerBytes, rest := varint(payload)
	start := int64(len(payload) - len(rest))
	if headerBytes < start || headerBytes > int64(len(payload)) {
		return nil, false
	}
	types, body := payload[start:headerBytes], payload[headerBytes:]
	for len(types) > 0 {
		var kind int64
		kind, types = varint(types)
		size := (kind - 12) / 2
		if kind >= 0 && kind < 12 {
			size = [12]int64{1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 7: 8}[kind]
		}
		if size < 0 || size > int64(len(body)) {
			return nil, false
		}
		values, body = append(values, value(kind, body[:size])), body[size:]
	}
	return values, true
}

func value(kind int64, data []byte) any {
	switch {
	case kind >= 12 && kind%2 == 0:
		return data
	case kind >= 12:
		return string(data)
	case kind == 8 || kind == 9:
		return kind - 8
	case kind >= 1 && kind <= 6:
		n := int64(int8(data[0]))
		for _, b := range data[1:] {
			n = n<<8 | int64(b)
		}
		return n
	}
	return nil
}

// varint reads SQLite's own kind: big-endian, with all eight bits of a ninth byte. It gives -1 for one cut short.
func varint(data []byte) (n int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | int64(b), data[9:]
		}
		if n = n<<7 | int64(b&0x7f); b < 0x80 {
			return n, data[i+1:]
		}
	}
	return -1, nil
}
