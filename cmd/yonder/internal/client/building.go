package client

import (
	"time"

	"github.com/yonder/yonder/cmd/yonder/internal/builder"
	"github.com/yonder/yonder/cmd/yonder/internal/session"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/render"
)

func (c *client) newBuilder() *builder.Builder {
	return builder.New(builder.Config{
		World: c.reach.World, Author: session.PlayerAuthor, Nearby: c.reach.Cells, Settings: &c.model.Settings,
		Spawn: c.session.SpawnView().Eye, Colour: c.config.textures.TopColour,
	})
}

// followBuilder tells the player what has come of their building.
func (c *client) followBuilder(elapsed time.Duration) {
	b := c.model.Builder
	for _, news := range b.Update(c.model.Player, elapsed) {
		if c.complain(news.Err); news.Err == nil {
			c.tell(news.Text)
		}
	}
	c.view.Outlined = c.view.Outlined && b.Tool == builder.Hand
}

// sketchTool draws what the tool in hand would do, under the rest of a view's overlay.
func (c *client) sketchTool(view *render.View) {
	if screen := c.ui.Screen(); screen == ui.Playing || screen == ui.Tools {
		c.sketch.Begin(view, c.size)
		c.model.Builder.Sketch(&c.sketch)
		view.Overlay = c.sketch.Under(view.Overlay)
	}
}
