package patch

import (
	"strings"

	"github.com/yonder/yonder/world"
	"github.com/yonder/yonder/world/save"
)

var (
	farSnow = world.MustBlock("snow").Info().Far

	snowyConifer, snowyLeaves = world.MustBlock("far_snowy_conifer"), world.MustBlock("far_snowy_broadleaf")
	snowyGrass                = world.MustBlock("far_snowy_grass")
	snowyStone, snowyDirt     = world.MustBlock("far_snowy_stone"), world.MustBlock("far_snowy_dirt")
)

// ThinSnow reports whether a cell, given as its far block and its fill, is a mere layer of snow.
func ThinSnow(far world.Block, fill world.Fill) bool {
	return far == farSnow && fill != world.Full && fill <= 2
}

// IsLeaves reports whether a far block is of leaves, with or without snow.
func IsLeaves(far world.Block) bool {
	return far.Info().Motion == world.Rustle || far == snowyConifer || far == snowyLeaves
}

// UnderSnow returns the far block for another that lies under a layer of snow. Snow alone
// would whiten the sides too, and with them every forest and cliff seen from afar.
func UnderSnow(far world.Block) world.Block {
	switch name := far.Name(); {
	case name == "spruce_leaves" || far == snowyConifer:
		return snowyConifer
	case strings.HasSuffix(name, "_leaves") || far == snowyLeaves:
		return snowyLeaves
	case far.Info().Textures[world.Up] == "snow": // Such as snowy turf, whose slopes are white from afar.
		return farSnow
	case name == "grass_block" || far == snowyGrass:
		return snowyGrass
	case far == world.Air || far.Info().Liquid || strings.HasSuffix(name, "ice") || name == "powder_snow":
		return farSnow
	case strings.Contains(name, "dirt") || name == "podzol" || strings.HasSuffix(name, "_log") || strings.HasSuffix(name, "_planks"):
		return snowyDirt
	}
	return snowyStone
}

// foldSnow makes each layer of snow in a column of level 0 one with the placed block beneath it.
func foldSnow(column *marks) {
	for y := range upwards(column.used, 1) {
		if under := &column.cells[y-1]; under.block != nil && column.cells[y].isThinSnow() {
			under.block, column.cells[y] = save.StateOf(UnderSnow(under.block.Cell.Info().Far).State()), mark{}
		}
	}
}
