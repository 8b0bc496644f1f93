// Package ui draws the client's menus and head-up display. It works on a plain
// Model and answers with Requests, so it touches neither a window nor a world.
package ui

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/chart"
	"github.com/yonder/yonder/cmd/yonder/internal/input"
	"github.com/yonder/yonder/cmd/yonder/internal/photomode"
	"github.com/yonder/yonder/cmd/yonder/internal/places"
	"github.com/yonder/yonder/cmd/yonder/internal/player"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

// Screen is what fills the window.
type Screen int

// The screens.
const (
	Bare Screen = iota // The picture alone, and the timings if they are on.
	Playing
	Paused
	Palette
	Tools
	Map
	Photo
	Start
	NewWorld
	EditWorld
	DeleteWorld
	Import
	Settings
	Join
	Invite
	Players
	Chat
)

func (s Screen) String() string {
	return [...]string{"bare", "playing", "paused", "palette", "tools", "map", "photo", "start", "new-world", "edit-world", "delete-world", "import", "settings", "join", "invite", "players", "chat"}[s]
}

// Model is what the interface shows. It changes Settings, TimeOfDay and the player's hotbar in place.
type Model struct {
	Settings  settings.Settings
	Auto      settings.Automatic // Needed only while the settings are up.
	TimeOfDay time.Duration
	// Player and their Builder are nil while no world is open.
	Player    *player.Player
	Builder   *builder.Builder
	Photo     *photomode.Mode
	WorldName string
	Places    places.Places
	// View is the picture beneath the interface, or nil.
	View *render.View
	// Chart is needed only while the map is up. MapLevel is the level that the map opens at.
	Chart    *chart.Chart
	MapLevel int
	// Curtain is how much of the picture is hidden while a world loads, from 0 to 1.
	Curtain float64
	// Warning is shown over everything for as long as it is not empty.
	Warning string
	// Timings is shown unless it is nil.
	Timings *Timings

	Worlds         []save.Info
	WorldDetails   map[string]WorldDetail // By Dir.
	MinecraftSaves []string
	Servers        []Server
	// Joining is set while a server is being joined.
	Joining bool
	Sharing Sharing
	// Importing is nil unless an import is under way.
	Importing *ImportProgress

	KeyLabel func(input.Key) string
	Icon     func(block world.Block, sizePixels int) *image.NRGBA
}

// ImportProgress says how far an import has got.
type ImportProgress struct {
	Share     float64
	Chunks    int
	Remaining time.Duration
}

// Request is something that the user has asked the client to do.
type Request interface{ isRequest() }

type request struct{}

func (request) isRequest() {}

// The requests.
type (
	// Open opens a world. An empty Dir is the default world.
	Open struct {
		request
		Dir string
	}
	// Create makes a world and opens it.
	Create struct {
		request
		Name string
		Seed int64
		// Terrain is the name of a built-in one.
		Terrain string
	}
	// Delete deletes a world.
	Delete struct {
		request
		Dir string
	}
	// StartImport imports a Minecraft world, and opens it when that is done.
	// An empty Dimension is the one that Source names, or else the overworld.
	StartImport struct {
		request
		Source, Dimension string
		// Surround is empty if the user has left the choice as it was.
		Surround surround.Kind
	}
	// CancelImport stops the import.
	CancelImport struct{ request }
	// Travel moves the player's feet to a place, or to the ground there if OnGround is set.
	Travel struct {
		request
		To       mgl64.Vec3
		OnGround bool
	}
	// Leave saves the world and goes back to the start screen.
	Leave struct{ request }
	// Quit saves the world and ends the program.
	Quit struct{ request }
)
