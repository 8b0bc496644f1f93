package viewer

import (
	"context"
	"maps"

	"github.com/yonder/yonder/actors/internal/coord"
	"github.com/yonder/yonder/actors/internal/packer"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/render"
)

// The credits that bound a viewer's mailboxes. docs/architecture.md derives them.
var (
	streamerCredits = []system.Credit{
		system.CreditFor("cameras", cameraCredits, &messages.Camera{}),
		system.CreditFor("reports", 1, &messages.Report{}),
		system.CreditFor("scene credits", 1, &messages.SceneShown{}),
		system.CreditFor("questions", 1, &messages.Story{}),
	}
	uploaderCredits = []system.Credit{
		system.CreditFor("uploads", coord.UploadCredits, &messages.Upload{}),
		system.CreditFor("batch credits", packer.BatchCredits, &messages.BatchesDone{}),
	}
	renderCredits = []system.Credit{
		system.CreditFor("batches", packer.BatchCredits, &messages.Batch{}),
		system.CreditFor("scenes", 1, &messages.Scene{}),
	}
)

// deviceNews is room in the coordinator's mailbox for two messages about each of a run of losses.
const deviceNews = 32

func coordinatorCredits(threads int) []system.Credit {
	return []system.Credit{
		// The streamer may answer each message that it can have with two plans.
		system.CreditFor("plans", 2*(cameraCredits+3), &messages.Plan{}),
		system.CreditFor("loads and crashes", coord.LoadCredits+threads, &messages.Loaded{}, &messages.Crashed{}),
		system.CreditFor("workers", threads, &messages.GenerateDone{}, &messages.MeshDone{}),
		system.CreditFor("upload credits", coord.UploadCredits, &messages.UploadTaken{}),
		system.CreditFor("frames", packer.BatchCredits+coord.CountCredits, &messages.Resident{}),
		system.CreditFor("changes", 1, &messages.Invalidate{}),
		system.CreditFor("questions", 1, &messages.Explain{}, &messages.ListChunks{}),
		// Each client raises these.
		system.CreditFor("requests", 0, &messages.Request{}),
		system.CreditFor("cancels", 0, &messages.Cancel{}),
	}
}

// LeakedCredits pumps with no camera until no actor of the world has a message.
// Every credit should then be back with its owner. It returns how many of each
// kind are not, which is negative if more have come back than went out.
func (v *Viewer) LeakedCredits(ctx context.Context) (map[string]int, error) {
	for !v.group.Quiet() {
		err := v.pump(&render.View{}, false)
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
	}
	spent := v.Tally().Spent
	leaked := map[string]int{"loads": spent.Loads, "workers": spent.Workers, "uploads": spent.Uploads, "batches": int(v.spentBatches.Load())}
	maps.DeleteFunc(leaked, func(_ string, count int) bool { return count == 0 })
	return leaked, nil
}
