package gpu

// access is a way of using a resource.
type access uint8

const (
	reads access = iota
	writes
	shares // A write that commutes with others of its kind.
	accessCount
)

// usage holds the epoch in which a resource was last used in each way.
// An epoch is the stretch of commands between two barriers.
type usage struct{ epochs [accessCount]uint64 }

// use is one command's access to one resource.
type use struct {
	usage  *usage
	access access
}

// clashes reports whether the use must wait for an earlier one of the same epoch.
func (u use) clashes(epoch uint64) bool {
	for earlier, at := range u.usage.epochs {
		if at == epoch && (u.access == writes || access(earlier) != u.access) {
			return true
		}
	}
	return false
}

// order records a barrier if the next command needs one, and notes its uses.
func (f *Frame) order(uses ...use) {
	for _, u := range uses {
		if u.clashes(f.epoch) {
			f.barrier()
			break
		}
	}
	for _, u := range uses {
		u.usage.epochs[u.access] = f.epoch
	}
}

func (f *Frame) barrier() {
	f.commands.Barrier()
	f.epoch++
}

// appendUses adds what a pipeline does with its bindings.
func appendUses(uses []use, p *Pipeline, bindings []Binding) []use {
	for _, declared := range p.layout.Bindings {
		if declared.Number >= len(bindings) || bindings[declared.Number].usage == nil {
			continue // The device refuses the command.
		}
		b, how := bindings[declared.Number], reads
		if declared.Writes {
			how = writes
			if b.shared {
				how = shares
			}
		}
		uses = append(uses, use{b.usage, how})
	}
	return uses
}
