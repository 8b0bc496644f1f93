package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yonder/yonder/actors/internal/trace"
	"github.com/yonder/yonder/messages"
	"github.com/yonder/yonder/world"
)

const token = "a token; long enough"

type oneActor struct{}

func (oneActor) Snapshot() Snapshot {
	return Snapshot{
		Actors: []Actor{{Name: "mesh-0", Depth: 3}}, Levels: []Level{{2, [messages.StateCount]int{messages.Meshing: 5}}},
		Players: []Player{{Name: "Al\xff", Role: "owner", Edits: 7}, {Name: "Al?", Role: "owner", Link: Link{BytesSent: 9}}},
		Workers: []Worker{{Address: "127.0.0.1:7000", Retried: 4}},
	}
}

func (oneActor) Chunks(context.Context) ([]messages.ChunkState, error) { return nil, ErrNoWorld }

func (oneActor) Explain(_ context.Context, key world.ChunkKey) (*messages.Story, error) {
	return &messages.Story{Key: key, Known: true, State: messages.Generated, Waiting: "it waits"}, nil
}

func serve(t *testing.T, access Access) (*Server, *trace.Recorder) {
	recorder := trace.NewRecorder()
	s, err := Listen(access, recorder, oneActor{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s, recorder
}

type reply struct {
	status       int
	body, cookie string
}

// get asks the test's own server for a path, with headers given as name, value.
func get(t *testing.T, s *Server, path string, headers ...string) reply {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return reply{response.StatusCode, string(body), cookie}
}

// Resolving opens no socket, so the addresses here are only text.
func TestOnlyLoopbackIsServedUnasked(t *testing.T) {
	for access, want := range map[Access]string{
		{Address: "6060"}: "127.0.0.1", {Address: ":6060"}: "127.0.0.1", {Address: " http://LocalHost:6060/ "}: "127.0.0.1",
		{Address: "[::1]:6060"}: "::1", {Address: ":6060", Remote: true, Token: token}: "127.0.0.1",
		{Address: "0.0.0.0:6060", Remote: true, Token: token}: "0.0.0.0",
	} {
		if host, port, err := access.resolve(); host != want || port != "6060" || err != nil {
			t.Errorf("%+v gives %s, %s, %v", access, host, port, err)
		}
	}
	for access, want := range map[Access]error{
		{Address: "0.0.0.0:6060"}: ErrExposed, {Address: "[::]:6060", Token: token}: ErrExposed, {Address: "localhost.invalid:6060"}: ErrExposed,
		{Address: "0.0.0.0:6060", Remote: true}: ErrWeakToken, {Address: ":6060", Token: "short"}: ErrWeakToken,
		{Address: "localhost"}: ErrBadAddress, {Address: ":70000"}: ErrBadAddress, {Address: "a:b:c"}: ErrBadAddress,
	} {
		if _, _, err := access.resolve(); !errors.Is(err, want) {
			t.Errorf("%+v gives %v, want %v", access, err, want)
		}
	}
}

func TestEveryRouteChecksHostAndToken(t *testing.T) {
	s, _ := serve(t, Access{Address: ":0", Token: token})
	cookie := get(t, s, "?token=a+token%3B+long+enough").cookie
	for _, path := range []string{"", "main.js", "api/state", "api/tail", "metrics", "debug/pprof/"} {
		for _, c := range []struct {
			want    int
			headers []string
		}{
			{http.StatusOK, []string{"Authorization", "Bearer " + token}},
			{http.StatusOK, []string{"Cookie", cookie, "Host", "localhost:1"}},
			{http.StatusUnauthorized, nil},
			{http.StatusUnauthorized, []string{"Authorization", "Bearer " + token[1:], "Cookie", cookie + "x"}},
			{http.StatusForbidden, []string{"Cookie", cookie, "Host", "elsewhere.invalid"}},
		} {
			if got := get(t, s, path, c.headers...); got.status != c.want {
				t.Errorf("/%s with %q gives %d, want %d", path, c.headers, got.status, c.want)
			}
		}
	}
	if got := get(t, s, "metrics", "Cookie", cookie, "Sec-Fetch-Site", "cross-site"); got.status != http.StatusForbidden {
		t.Errorf("a request from another site gives %d", got.status)
	}
	if remote := (guard{host: "0.0.0.0"}); remote.knowsHost("elsewhere.invalid:6060") || !remote.knowsHost("192.0.2.1:6060") {
		t.Error("a remote inspector should know addresses, and not other names")
	}
}

func TestTailAndMetricsShowWhatWasRecorded(t *testing.T) {
	s, r := serve(t, Access{Address: ":0"})
	for i, name := range [][2]string{{"mesh-0", "Mesh"}, {"upload", "Upload"}, {"mesh-1", "Mesh"}} {
		keys := []world.ChunkKey{{Level: 9}, {X: int32(i)}}
		r.Add(trace.Event{Timing: trace.Timing{End: time.Millisecond}, Track: r.Name(name[0]), From: r.Name("coordinator"), Name: r.Name(name[1])}, keys)
	}
	for query, want := range map[string]string{
		"": "mesh-1 upload mesh-0", "actor=mesh": "mesh-1 mesh-0", "actor=mesh-0": "mesh-0", "type=upload": "upload",
		"chunk=l0:1,0,0": "upload", "chunk=64+31+0": "mesh-1", "actor=upload&type=Mesh": "",
	} {
		var lines []tailLine
		var actors []string
		err := json.Unmarshal([]byte(get(t, s, "api/tail?"+query).body), &lines)
		for _, line := range lines {
			actors = append(actors, line.To)
		}
		if got := strings.Join(actors, " "); got != want || err != nil {
			t.Errorf("%q picks %q, %v; want %q", query, got, err, want)
		}
	}
	metrics := get(t, s, "metrics").body
	for _, want := range []string{
		`yonder_message_handling_seconds_count{from="coordinator",to="mesh",type="Mesh"} 2`,
		`yonder_message_handling_seconds_bucket{from="coordinator",to="mesh",type="Mesh",le="0.000524288"} 0`,
		`yonder_mailbox_depth{actor="mesh-0"} 3`, `yonder_chunks{level="2",state="meshing"} 5`, "go_goroutines",
		`yonder_player_edits_total{player="Al?",role="owner"} 7`, `yonder_player_sent_bytes_total{player="Al? (2)",role="owner"} 9`,
		`yonder_worker_retried_total{worker="127.0.0.1:7000"} 4`,
	} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
}

func TestQuestionsAboutChunks(t *testing.T) {
	s, _ := serve(t, Access{Address: ":0"})
	for path, want := range map[string]reply{
		"api/chunk?chunk=-1,64,40": {status: http.StatusOK, body: `"chunk":"L0:-1,2,1","state":"generated","why":["it waits"]`},
		"api/chunk?chunk=L1:2":     {status: http.StatusBadRequest, body: "name a chunk as"},
		"api/map":                  {status: http.StatusServiceUnavailable, body: "no world"},
	} {
		if got := get(t, s, path); got.status != want.status || !strings.Contains(got.body, want.body) {
			t.Errorf("%s gives %+v", path, got)
		}
	}
}

func TestMapShowsEachColumnsLeastFinishedChunk(t *testing.T) {
	got := columnsOf([]messages.ChunkState{
		{Key: world.ChunkKey{Y: 3}, State: messages.Renderable}, {Key: world.ChunkKey{Y: 1}, State: messages.Meshing},
		{Key: world.ChunkKey{Level: 1}, State: messages.Renderable}, {Key: world.ChunkKey{Y: 2, Level: 1}, State: messages.Renderable},
	})
	if want := []mapColumn{{1, 0, 2, 0, int32(messages.Renderable)}, {0, 0, 1, 0, int32(messages.Meshing)}}; !slices.Equal(got, want) {
		t.Errorf("the columns are %v, want %v", got, want)
	}
}

func FuzzParsePlace(f *testing.F) {
	f.Add("L2:5,0,-3")
	f.Add(" 160, 64\t-96 ")
	f.Fuzz(func(t *testing.T, text string) {
		if asked, err := parsePlace(text); err == nil {
			if again, err := parsePlace(asked.key.String()); again.key != asked.key || err != nil {
				t.Fatalf("%q gives %v, and then %v", text, asked, again)
			}
		}
	})
}
