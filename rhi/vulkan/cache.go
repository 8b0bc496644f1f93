package vulkan

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
)

// pipelineCache is a driver's compiled pipelines in a file. Drivers refuse
// another version's data but trust its bytes, so the file starts with a
// checksum. It only saves time: any failure leaves the pipelines to be compiled.
type pipelineCache struct {
	dir, name string
	sum       uint32 // Of what the file holds.
}

func (c *pipelineCache) load() []byte {
	if c.dir == "" {
		return nil
	}
	file, err := os.ReadFile(filepath.Join(c.dir, c.name))
	if err != nil || len(file) < crc32.Size || binary.LittleEndian.Uint32(file) != crc32.ChecksumIEEE(file[crc32.Size:]) {
		return nil
	}
	c.sum = binary.LittleEndian.Uint32(file)
	return file[crc32.Size:]
}

func (c *pipelineCache) store(data []byte) {
	sum := crc32.ChecksumIEEE(data)
	if sum == c.sum || os.MkdirAll(c.dir, 0o755) != nil {
		return
	}
	// A torn or interleaved write fails its checksum, so it needs no rename.
	_ = os.WriteFile(filepath.Join(c.dir, c.name), append(binary.LittleEndian.AppendUint32(nil, sum), data...), 0o644)
}
