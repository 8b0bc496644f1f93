package anvil

// The game's other two dimensions.
const (
	Nether = "the_nether"
	End    = "the_end"
)
