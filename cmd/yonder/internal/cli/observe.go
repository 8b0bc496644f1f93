package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/yonder/yonder/actors"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
)

// observing is the flags for tracing, and the one observer that they describe.
type observing struct {
	config   actors.ObserverConfig
	observer *actors.Observer
}

func (o *observing) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.config.TraceFile, "trace", "", "write a Perfetto trace of the actors to `FILE`")
	flags.StringVar(&o.config.InspectAddress, "inspect", "", "serve the live inspector at `ADDR`, such as :6060")
	flags.BoolVar(&o.config.InspectRemote, "inspect-remote", false, "let the inspector listen where other machines can reach it; needs a token")
	flags.StringVar(&o.config.InspectToken, "inspect-token", "", "make the inspector ask for this `TOKEN` (default $YONDER_INSPECT_TOKEN)")
}

// Observe returns the observer for every engine of this run, and starts it the
// first time. Execute closes it.
func (a *App) Observe() (*actors.Observer, error) {
	o := &a.observing
	if o.observer != nil {
		return o.observer, nil
	}
	config := o.config
	config.InspectToken = cmp.Or(config.InspectToken, os.Getenv("YONDER_INSPECT_TOKEN"))
	config.FlightDir, config.Log = filepath.Join(settings.DataDir(), "flights"), a.Logger()
	var err error
	if o.observer, err = actors.Observe(config); err == nil && config.InspectAddress != "" {
		a.Logf("The inspector is at %s", o.observer.InspectorURL())
	}
	return o.observer, err
}

func (o *observing) close() error {
	if o.observer == nil {
		return nil
	}
	return o.observer.Close()
}
