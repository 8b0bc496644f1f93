package render

import "github.com/yonder/yonder/render/internal/overlay"

type (
	// Overlay is a list of flat, textured triangles to lay over the finished
	// picture, in the form that Dear ImGui makes. It holds no GPU object, so it
	// is as good after a device loss as before.
	Overlay = overlay.List
	// OverlayVertex is a corner of one of an Overlay's triangles.
	OverlayVertex = overlay.Vertex
	// OverlayDraw is a run of an Overlay's indices that share a picture and a clip rectangle.
	OverlayDraw = overlay.Draw
)
