package session

import (
	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world/anvil"
)

// Sky returns the sky that the settings name, or else that of the world's dimension.
func (s *Session) Sky() (sky render.Sky) {
	if s.Settings.Sky != "auto" && sky.UnmarshalText([]byte(s.Settings.Sky)) == nil {
		return sky
	}
	switch s.World.Dimension {
	case anvil.Nether:
		return render.SkyNether
	case anvil.End:
		return render.SkyEnd
	}
	return render.SkyOverworld
}
