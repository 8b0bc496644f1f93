package cli

import "github.com/spf13/pflag"

// SurroundUsage explains the flag --surround.
const SurroundUsage = "what lies beyond imported land, as `KIND`: none, ocean or natural; a world keeps what it has, and a new one gets none"

// FollowFlags name a Minecraft save for the world of --world to follow.
type FollowFlags struct{ Source, Dimension, Surround string }

// AddFlags registers them.
func (f *FollowFlags) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.Source, "follow", "", "import the Minecraft save `SOURCE`, and keep bringing in what the game changes")
	flags.StringVar(&f.Dimension, "dimension", "", "with --follow: overworld (the default), nether, end, or a data pack's `NAMESPACE:NAME`")
	flags.StringVar(&f.Surround, "surround", "", "with --follow: "+SurroundUsage)
}
