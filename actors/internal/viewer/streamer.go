package viewer

import (
	"github.com/yonder/yonder/actors/internal/budget"
	"github.com/yonder/yonder/actors/internal/system"
	"github.com/yonder/yonder/lod"
	"github.com/yonder/yonder/messages"
)

// streamerActor follows the camera with a planner. It sends the coordinator a
// Plan whenever it hears news, and the render actor at most one Scene a frame.
type streamerActor struct {
	viewer  *Viewer
	self    *system.Address
	planner *lod.Planner

	cameraSerial uint64
	mostWorkers  int
	report       messages.Report // The latest, without its lists.
	sentScene    messages.Scene  // Likewise.
	sceneCredit  bool
	planSerial   uint64 // Of the last Plan that changed anything.
	sentSerial   uint64 // The last camera that the coordinator was told of.
}

func (a *streamerActor) receive(message messages.Message) {
	plan := &messages.Plan{}
	switch m := message.(type) {
	case *messages.Camera:
		a.cameraSerial = m.Serial
		_ = a.planner.Configure(m.Distances) // The viewer has checked them.
		a.planner.Move(m.Camera)
		if a.mostWorkers = m.MostWorkers; m.Sightings != nil {
			a.planner.Sighted(*m.Sightings)
		}
	case *messages.Report:
		a.learn(m)
		plan.AnswersReport = true
	case *messages.SceneShown:
		a.sceneCredit = true
	case *messages.Story:
		m.Plan = a.planner.Explain(m.Key)
		if drawn, isDrawn := a.planner.Drawn(m.Key); isDrawn {
			m.Drawn = &drawn
		}
		a.self.Send(a.viewer.questions.address, m)
		return
	}
	a.sendPlan(plan)
	if a.sceneCredit && a.cameraSerial > 0 && a.sendScene() {
		// What that Scene hid can now be given up.
		a.sendPlan(&messages.Plan{})
	}
}

func (a *streamerActor) learn(m *messages.Report) {
	if m.Generation != a.report.Generation {
		a.planner.DeviceLost()
	}
	for _, outcome := range m.Outcomes {
		a.planner.Meshed(outcome)
	}
	for _, claim := range m.Resident {
		a.planner.Resident(claim)
	}
	if m.NoRoom {
		a.planner.NoRoom()
	}
	a.report = messages.Report{Generation: m.Generation, Idle: m.Idle, CameraSerial: m.CameraSerial, PlanSerial: m.PlanSerial}
}

func (a *streamerActor) sendPlan(plan *messages.Plan) {
	a.planner.LimitChunks(int(a.viewer.host.Budget.OfViewer().Records / budget.RecordBytes))
	plan.Plan, plan.MostWorkers = a.planner.Plan(), a.mostWorkers
	if !plan.Empty() {
		a.planSerial++
	} else if !plan.AnswersReport && a.sentSerial == a.cameraSerial {
		return
	}
	plan.Serial, plan.CameraSerial, a.sentSerial = a.planSerial, a.cameraSerial, a.cameraSerial
	a.self.Send(a.viewer.coordinator, plan)
}

// sendScene sends a Scene if there is anything to say, and reports whether it hides chunks.
func (a *streamerActor) sendScene() (hides bool) {
	change := a.planner.Scene()
	scene := messages.Scene{
		Progress: a.planner.Progress(), Generation: a.report.Generation, CameraSerial: a.report.CameraSerial,
		Err: a.planner.CheckBudget(),
	}
	caughtUp := a.report.CameraSerial == a.cameraSerial && a.report.PlanSerial == a.planSerial
	scene.Settled = caughtUp && a.report.Idle && scene.Progress.Pending == 0 && !a.planner.HoldsBack()
	last := &a.sentScene
	if change.Empty() && scene.Err == nil && scene.Progress == last.Progress && scene.Settled == last.Settled &&
		scene.Generation == last.Generation && scene.CameraSerial == last.CameraSerial {
		return false
	}
	a.sentScene, a.sceneCredit = scene, false
	scene.Scene = change
	a.self.Send(a.viewer.render, &scene)
	return len(change.Hides) > 0
}
