//go:build !windows

package node

import (
	"io/fs"
	"os"
)

func othersCanRead(stat fs.FileInfo) bool { return stat.Mode().Perm()&0o077 != 0 }

func keepToOwner(file *os.File) error { return file.Chmod(0o600) }
