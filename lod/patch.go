package lod

import "github.com/yonder/yonder/lod/patch"

// Patches is the edits in and round one chunk; nil if there are none.
type Patches = *patch.Patch
