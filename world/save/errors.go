package save

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/yonder/yonder/world"
)

// Code is the kind of an Error.
type Code string

// The codes.
const (
	CodeNotAWorld    Code = "not-a-world"
	CodeInUse        Code = "world-in-use"
	CodeNewerVersion Code = "newer-version"
	CodeMismatch     Code = "world-mismatch"
	CodeBadName      Code = "bad-world-name"
	CodeExists       Code = "already-exists"
	CodeDamagedChunk Code = "damaged-chunk"
	CodeDamagedSave  Code = "damaged-save"
	CodeDiskFull     Code = "disk-full"
	CodeDisk         Code = "disk-error"
)

// Error is a failure to open, read or write a save.
type Error struct {
	Code     Code   `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	// Cause says what is wrong, in words.
	Cause string `json:"cause"`
	// Dir is the folder concerned.
	Dir string `json:"world"`
	// Chunks lists the damaged chunks, if any.
	Chunks []Damage `json:"chunks,omitempty"`
}

// Damage names a stored chunk that cannot be read.
type Damage struct {
	Layer string `json:"layer"`
	Level int32  `json:"level"`
	// From and To are the chunk's lowest and highest blocks.
	From   [3]int32 `json:"from"`
	To     [3]int32 `json:"to"`
	Reason string   `json:"reason"`
}

func (d Damage) String() string {
	return fmt.Sprintf("the level-%d chunk of %s from block %d,%d,%d to %d,%d,%d is damaged: %s",
		d.Level, d.Layer, d.From[0], d.From[1], d.From[2], d.To[0], d.To[1], d.To[2], d.Reason)
}

func (e *Error) Error() string { return e.Dir + ": " + e.Cause }

// Problem describes the error for a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	switch e.Code {
	case CodeDamagedChunk, CodeDamagedSave, CodeDiskFull, CodeDisk:
	default:
		badInput = true
	}
	return string(e.Code), e.Expected, e.Hint, badInput
}

// HasCode reports whether err is an Error with the given code.
func HasCode(err error, code Code) bool {
	var e *Error
	return errors.As(err, &e) && e.Code == code
}

const restoreHint = "`yonder world repair` saves all that can be read, and `yonder world info` lists the automatic backups"

func damageAt(key Key, reason error) Damage {
	from, last := key.Origin(), key.SpanBlocks()-1
	to := from.Add(world.Pos{X: last, Y: last, Z: last})
	return Damage{
		Layer: key.Layer.String(), Level: key.Level, Reason: reason.Error(),
		From: [3]int32{from.X, from.Y, from.Z}, To: [3]int32{to.X, to.Y, to.Z},
	}
}

func damagedChunks(dir string, chunks ...Damage) *Error {
	cause := chunks[0].String()
	for _, d := range chunks[1:min(len(chunks), 20)] {
		cause += "\n" + d.String()
	}
	if len(chunks) > 1 {
		cause = fmt.Sprintf("%d chunks are damaged:\n%s", len(chunks), cause)
	}
	return &Error{Code: CodeDamagedChunk, Dir: dir, Cause: cause, Chunks: chunks,
		Expected: "chunks that match their checksums", Hint: "the rest of the world still plays, and no damaged block is overwritten; " + restoreHint}
}

func damagedSave(dir, cause string) *Error {
	return &Error{Code: CodeDamagedSave, Dir: dir, Cause: "the save is damaged: " + cause,
		Expected: "an intact " + databaseName, Hint: restoreHint}
}

func notAWorld(dir, cause string) *Error {
	return &Error{Code: CodeNotAWorld, Dir: dir, Cause: "not a Yonder world: " + cause,
		Expected: "a folder that holds " + databaseName,
		Hint:     "name an existing world, or a new or empty folder for a new one; `yonder import` reads Minecraft worlds"}
}

// trouble is the kind of an error from SQLite.
type trouble uint8

const (
	noTrouble trouble = iota // The error is nil, or not SQLite's.
	troubleBusy
	troubleFull
	troubleCorrupt
	troubleOther
)

// RuinsDatabase reports whether an error from any SQLite database says that its
// file is of no more use, as a busy or a full one does not.
func RuinsDatabase(err error) bool { return isCorruption(err) || troubleOf(err) == troubleOther }

func isCorruption(err error) bool { return troubleOf(err) == troubleCorrupt }

// diskError gives an error from SQLite or the file system its code. It passes
// nil, and an Error, through.
func diskError(dir string, err error) error {
	var own *Error
	switch {
	case err == nil || errors.As(err, &own):
		return err
	case isCorruption(err):
		return damagedSave(dir, err.Error())
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), troubleOf(err) == troubleFull:
		return &Error{Code: CodeDiskFull, Dir: dir, Cause: "the disk is full",
			Expected: "room for the save", Hint: "free some space; what was saved before is intact"}
	default:
		return &Error{Code: CodeDisk, Dir: dir, Cause: err.Error(),
			Expected: "a folder that can be read and written", Hint: "check the folder's permissions and its disk; if both are sound, try `yonder world repair`"}
	}
}
