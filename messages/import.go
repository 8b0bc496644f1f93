package messages

import (
	"github.com/yonder/yonder/lod/land"
	"github.com/yonder/yonder/world/anvil"
)

// BeginImport starts the importer.
type BeginImport struct{ noKeys }

// ImportAgain asks an importer that has finished for some more tiles, which the game has written since.
type ImportAgain struct {
	noKeys
	Tiles []anvil.Tile
}

// CancelImport asks the importer to store what is built, and build no more.
type CancelImport struct{ noKeys }

// BuildTile is one credit's work for an import worker.
type BuildTile struct {
	noKeys
	Worker int
	Tile   anvil.Tile
}

// TileBuilt answers a BuildTile, and returns its credit.
type TileBuilt struct {
	BuildTile
	Built *land.Built
	Err   error
}

// CommitTiles asks the import's writer for one transaction. Only one is in flight at a time.
type CommitTiles struct {
	noKeys
	Tiles []*land.Built
}

// TilesCommitted answers a CommitTiles.
type TilesCommitted struct {
	noKeys
	Err error
}
