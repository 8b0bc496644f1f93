package trace

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/yonder/yonder/world"
)

const (
	// listedKeys is how many of a message's chunks its slice names.
	listedKeys = 4
	// Viewers take the track that is numbered like the process for its main thread.
	firstTrack = 2
)

// encoder writes records as events of the Trace Event Format, each after a comma.
type encoder struct {
	out    []byte
	tracks map[string]*track
	// processes numbers the other machines.
	processes map[string]int64
	quoted    map[string][]byte
	flows     flows
	order     []int
}

type track struct {
	id, process int64
	// The mailbox's depth as it was last written, and when.
	depth   int64
	depthAt time.Duration
}

func newEncoder() *encoder {
	return &encoder{tracks: map[string]*track{}, processes: map[string]int64{}, quoted: map[string][]byte{}, flows: newFlows()}
}

func (e *encoder) raw(text string) *encoder {
	e.out = append(e.out, text...)
	return e
}

func (e *encoder) int(n int64) *encoder {
	e.out = strconv.AppendInt(e.out, n, 10)
	return e
}

// micros writes microseconds, the format's unit, to the nanosecond.
func (e *encoder) micros(d time.Duration) *encoder {
	d = max(d, 0)
	part := d % 1000
	e.int(int64(d / 1000))
	e.out = append(e.out, '.', byte('0'+part/100), byte('0'+part/10%10), byte('0'+part%10))
	return e
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // Any string can be marshalled.
	return quoted
}

// name writes a string from a small, fixed set.
func (e *encoder) name(text string) *encoder {
	quoted := e.quoted[text]
	if quoted == nil {
		quoted = quote(text)
		e.quoted[text] = quoted
	}
	e.out = append(e.out, quoted...)
	return e
}

// key writes a chunk as ChunkKey.String does, with no garbage.
func (e *encoder) key(k world.ChunkKey) *encoder {
	return e.raw("L").int(int64(k.Level)).raw(":").int(int64(k.X)).raw(",").int(int64(k.Y)).raw(",").int(int64(k.Z))
}

// track returns a track, naming it in the trace the first time.
func (e *encoder) track(name string, isActor bool) *track {
	t := e.tracks[name]
	if t == nil {
		t = &track{id: int64(len(e.tracks) + firstTrack), process: e.processOf(name), depth: -1, depthAt: -time.Hour}
		e.tracks[name] = t
		e.begin("M", t, 0).raw(`,"name":"thread_name","args":{"name":`).name(name).raw(`,"actor":`).raw(strconv.FormatBool(isActor)).raw("}}")
	}
	return t
}

func (e *encoder) begin(phase string, t *track, at time.Duration) *encoder {
	return e.raw(",\n{\"ph\":\"").raw(phase).raw(`","pid":`).int(t.process).raw(`,"tid":`).int(t.id).raw(`,"ts":`).micros(at)
}

func (e *encoder) addActors(names []string) {
	for _, name := range names {
		e.track(name, true)
	}
}

// addAll encodes a batch. Records are made when their work ends, but a
// journey must be followed in the order in which its steps begin.
func (e *encoder) addAll(records []Record) {
	e.order = e.order[:0]
	for i := range records {
		e.order = append(e.order, i)
	}
	slices.SortFunc(e.order, func(a, b int) int { return cmp.Or(cmp.Compare(records[a].stepTime(), records[b].stepTime()), a-b) })
	for _, i := range e.order {
		e.add(&records[i])
	}
}

func (e *encoder) add(r *Record) {
	if r.Kind == KindCounter {
		e.raw(",\n{\"ph\":\"C\",\"pid\":1,\"ts\":").micros(r.Start).raw(`,"cat":"counter","name":`).name(r.Track)
		e.raw(`,"args":{`).name(r.Name).raw(":").int(r.Value).raw("}}")
		return
	}
	isMessage := r.Kind == KindMessage || r.Kind == KindCrash
	t := e.track(r.Track, isMessage)
	if r.Kind == KindNote || r.Kind == KindDeadLetter {
		e.begin("i", t, r.Start).raw(`,"s":"t"`).label(r).raw(`,"args":{"text":`)
		e.out = append(append(e.out, quote(cmp.Or(r.Text, "from "+r.From))...), "}}"...)
		return
	}
	e.begin("X", t, r.Start).raw(`,"dur":`).micros(r.End - r.Start).label(r).raw(`,"args":{"chunks":`).int(int64(r.Chunks))
	e.listKeys(r)
	if isMessage {
		e.raw(`,"from":`).name(r.From).raw(`,"wait_us":`).micros(r.Waited).raw(`,"depth":`).int(r.Value)
	}
	e.raw("}}")
	if isMessage && t.process == ownProcess {
		e.addDepth(t, r)
	}
	e.flows.follow(r, func(phase string, id int64, key world.ChunkKey) {
		e.begin(phase, t, r.stepTime()).raw(`,"cat":"chunk","bp":"e","id":`).int(id).raw(`,"name":"`).key(key).raw(`"}`)
	})
}

// stepTime is when a flow passes through a slice, to which it binds by that time.
// A frame draws its chunks after the messages that it takes in.
func (r *Record) stepTime() time.Duration {
	if r.Kind == KindFrame {
		return max(r.End-1, r.Start)
	}
	return min(r.Start+1, r.End)
}

func (e *encoder) label(r *Record) *encoder {
	return e.raw(`,"cat":"`).raw(r.Kind.String()).raw(`","name":`).name(r.Name)
}

func (e *encoder) listKeys(r *Record) {
	if len(r.Keys) == 0 {
		return
	}
	e.raw(`,"chunk":"`).key(r.Keys[0])
	for _, key := range r.Keys[1:min(len(r.Keys), listedKeys)] {
		e.raw(" ").key(key)
	}
	if len(r.Keys) > listedKeys {
		e.raw(" …")
	}
	e.raw(`"`)
}

// addDepth thins a mailbox's counter to one point a millisecond, but always shows it emptying.
func (e *encoder) addDepth(t *track, r *Record) {
	if r.Value == t.depth || r.Value > 0 && r.Start-t.depthAt < time.Millisecond {
		return
	}
	if r.Value > 0 {
		t.depthAt = r.Start
	}
	t.depth = r.Value
	e.raw(",\n{\"ph\":\"C\",\"pid\":1,\"ts\":").micros(r.Start).raw(`,"cat":"mailbox","name":"mailbox","args":{`).name(r.Track).raw(":").int(r.Value).raw("}}")
}
