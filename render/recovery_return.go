package render

import (
	"fmt"
	"time"

	"github.com/yonder/yonder/rhi"
)

// probe looks, on a job, for a GPU that is better than the one in use and opens again.
type probe struct {
	*job
	found gpuKey // Read it after done.
}

func (r *Renderer) startProbe() {
	p, gpus, instance := &probe{}, r.gpus.clone(), r.config.Instance
	// Only a move shows whether a GPU can present. That is worth one more try to get away from software.
	mostPresentFailures := count(r.adapter.Kind == rhi.AdapterSoftware)
	p.job = startJob(func() error {
		instance.Renew()
		ranked, _ := gpus.ranked(instance) // With no list there is nothing to find.
		for _, gpu := range ranked {
			if gpu.key == gpus.current {
				break
			}
			if gpus.failedToPresent[gpu.key] > mostPresentFailures {
				continue
			}
			if device, err := instance.NewDevice(r.faults.deviceDesc(gpu.Adapter, 0)); err == nil {
				p.found = gpu.key
				return device.Close()
			}
		}
		return nil
	})
	r.probe = p
}

// seekPreferred keeps trying the better GPUs while another stands in, ever less often, and goes back to one that works.
func (t *Retrier) seekPreferred(r *Renderer) {
	const firstDelays, mostDoublings = 8, 5
	switch {
	case r.probe != nil:
		select {
		case <-r.probe.done:
		default:
			return
		}
		found := r.probe.found
		if r.probe = nil; found != (gpuKey{}) {
			r.lose(fmt.Errorf("%s works again", found.name), found)
		}
	case r.gpus.current == r.gpus.preferred:
	case t.nextProbe.IsZero():
		t.nextProbe = time.Now().Add(t.Policy.withDefaults().FirstDelay * firstDelays << min(t.probes, mostDoublings))
	case time.Now().After(t.nextProbe):
		t.nextProbe, t.probes = time.Time{}, t.probes+1
		r.startProbe()
	}
}
