// Package lod chooses which chunk is drawn at which level, in what order and
// within what memory, and carries edits up to the coarse levels.
// Its only sibling import is world. A Planner starts no goroutines and reads
// no clock, so tests can replay a camera path.
package lod
