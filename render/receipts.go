package render

import (
	"github.com/yonder/yonder/render/internal/gpu"
	"github.com/yonder/yonder/render/internal/receipt"
	"github.com/yonder/yonder/render/internal/terrain"
)

// ReceiptError says that a pipeline or a material does not match its shader, and
// so was not drawn with. It has a Code, what was Expected, a Hint, and as its
// detail the Subject, its Binding (or -1) and what it Got.
type ReceiptError = receipt.Error

// ReceiptCode is the closed set of ReceiptError's codes.
type ReceiptCode = receipt.Code

// The codes.
const (
	CodeMissingMaterialReceipt = receipt.MissingMaterial
	CodeReflectionMismatch     = receipt.ReflectionMismatch
	CodeVertexInputMismatch    = receipt.VertexInputMismatch
	CodeAlphaMaskMismatch      = receipt.AlphaMaskMismatch
	CodeResourceNotReady       = receipt.ResourceNotReady
	CodeStaleGeneration        = receipt.StaleGeneration
	CodeMissingUV              = receipt.MissingUV
	CodeSkinReceiptMismatch    = receipt.SkinMismatch
)

// drawTerrain draws the main view. If the GPU lane is refused, the CPU lane
// draws it in the same frame and from then on. Any other refusal fails the
// frame before it is submitted.
func (d *deviceState) drawTerrain(f *gpu.Frame, c *Config, camera *terrain.Camera) {
	draw := func() { d.terrain.DrawMain(f, camera, d.visibility) }
	if d.lanes.Culling == CullingGPU {
		if d.gpuLaneRefusal = f.Try(draw); d.gpuLaneRefusal == nil {
			return
		}
		d.configure(c)
	}
	draw()
}

// without takes the GPU lane away after a refusal.
func (l Lanes) without(refusal *ReceiptError) Lanes {
	if refusal != nil && l.Culling == CullingGPU {
		l.Culling, l.CullingReason = CullingCPU, "the GPU lane was refused: "+refusal.Error()
	}
	return l
}
