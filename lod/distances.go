package lod

import (
	"fmt"

	"github.com/yonder/yonder/world"
)

// The limits of Distances, in blocks.
const (
	MinDetailBlocks  = 32
	MaxDetailBlocks  = 4096
	MinHorizonBlocks = 256
	MaxHorizonBlocks = 1 << 20
)

// Distances says how far each level reaches.
type Distances struct {
	// DetailBlocks is the reach of level 0. Each further level reaches twice as far.
	DetailBlocks int
	// HorizonBlocks is how far the world is drawn at some level.
	HorizonBlocks int
}

// Validate returns a *PlanError that names the limit which d breaks, if any.
func (d Distances) Validate() error {
	if d.DetailBlocks < MinDetailBlocks || d.DetailBlocks > MaxDetailBlocks {
		return outOfRange("detail", d.DetailBlocks, MinDetailBlocks, MaxDetailBlocks)
	}
	if least := max(MinHorizonBlocks, d.DetailBlocks); d.HorizonBlocks < least || d.HorizonBlocks > MaxHorizonBlocks {
		return outOfRange("horizon", d.HorizonBlocks, least, MaxHorizonBlocks)
	}
	return nil
}

// coverLevel returns the coarsest level that is drawn: the first at which two
// chunks reach the horizon, so that a few dozen cover everything.
func (d Distances) coverLevel() int32 {
	level := int32(0)
	for level < world.MaxLevel && 2*world.ChunkSize<<level < d.HorizonBlocks {
		level++
	}
	return level
}

// The codes of a PlanError.
const (
	CodeDistanceOutOfRange = "distance-out-of-range"
	CodeBudgetTooSmall     = "gpu-memory-too-small"
	CodeDeviceFull         = "gpu-out-of-memory"
)

// PlanError is a setting, or a lack of memory, that no plan can meet.
type PlanError struct {
	Code     string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	Setting  string `json:"setting"`
	Got      int64  `json:"got"`
	Least    int64  `json:"least"`
	Most     int64  `json:"most,omitempty"`
}

func (e *PlanError) Error() string {
	return fmt.Sprintf("%s is %d, but must be %s", e.Setting, e.Got, e.Expected)
}

// Problem describes the error to a user.
func (e *PlanError) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, e.Code != CodeDeviceFull
}

func outOfRange(setting string, got, least, most int) error {
	return &PlanError{
		Code: CodeDistanceOutOfRange, Setting: setting, Got: int64(got), Least: int64(least), Most: int64(most),
		Expected: fmt.Sprintf("from %d to %d blocks", least, most),
		Hint:     fmt.Sprintf("try --set %s=%d", setting, min(max(got, least), most)),
	}
}
