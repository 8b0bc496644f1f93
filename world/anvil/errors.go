package anvil

import (
	"errors"
	"fmt"

	"github.com/yonder/yonder/world/archive"
)

// Code is the kind of an Error.
type Code string

// The codes.
const (
	CodeUnreadable      Code = "unreadable-source"
	CodeBedrock         Code = "bedrock-world"
	CodeMcRegion        Code = "mcregion-world"
	CodeNoRegions       Code = "no-regions"
	CodeSeveralWorlds   Code = "several-worlds"
	CodeNoDimension     Code = "no-such-dimension"
	CodeNoFinishedChunk Code = "no-finished-chunks"
	CodeInsideSource    Code = "world-inside-source"
)

// Error is the refusal of a source.
type Error struct {
	Code     Code   `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	Cause    string `json:"cause"`
	Source   string `json:"source"`
	// The counts are set with CodeNoFinishedChunk.
	*Counts
}

// Counts counts Minecraft chunks.
type Counts struct {
	Chunks     int `json:"chunks"`
	Unfinished int `json:"unfinished"`
	Damaged    int `json:"damaged"`
}

func (e *Error) Error() string { return e.Source + ": " + e.Cause }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return string(e.Code), e.Expected, e.Hint, true
}

const expectedSource = "a Minecraft Java Edition save folder, its region folder, one .mca file, or a zip or tarball of a save"

func refusal(code Code, cause, hint string) *Error {
	return &Error{Code: code, Cause: cause, Expected: expectedSource, Hint: hint}
}

func unreadable(err error) *Error {
	return refusal(CodeUnreadable, fmt.Sprintf("cannot be read: %v", err), "check the path and its permissions; the game keeps worlds in .minecraft/saves")
}

func badArchive(err error) *Error {
	hint := "unpack it, and import the folder; if that fails too, fetch it again"
	if errors.Is(err, archive.ErrNotArchive) {
		hint = "name the folder that holds level.dat; the game keeps worlds in .minecraft/saves"
	}
	return refusal(CodeUnreadable, err.Error(), hint)
}

func bedrock() *Error {
	return refusal(CodeBedrock, "this is a Bedrock Edition world, and only Java Edition worlds import", "convert it to Java Edition first")
}

func mcRegion() *Error {
	return refusal(CodeMcRegion, "this world has only .mcr (McRegion) files, from before Minecraft 1.2",
		"open it once in Minecraft 1.2 to 1.12, which converts it to .mca files")
}

// Damage names a chunk that was skipped.
type Damage struct {
	File   string `json:"file"`
	ChunkX int32  `json:"chunk_x"`
	ChunkZ int32  `json:"chunk_z"`
	Reason string `json:"reason"`
	// WholeFile is set if the fault is the file's. It counts as one chunk, as how many are lost is unknown.
	WholeFile bool `json:"whole_file,omitempty"`
}

// SkippedFile names a file of the save that is not used.
type SkippedFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

func (f SkippedFile) String() string { return fmt.Sprintf("%q was skipped: %s", f.File, f.Reason) }

func (d Damage) String() string {
	if d.WholeFile {
		return d.File + ": " + d.Reason
	}
	return fmt.Sprintf("%s: chunk %d,%d is damaged and was skipped: %s", d.File, d.ChunkX, d.ChunkZ, d.Reason)
}
