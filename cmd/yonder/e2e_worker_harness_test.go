package main

import (
	"bufio"
	"cmp"
	"database/sql"
	"fmt"
	"hash/fnv"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yonder/yonder/world/save"
)

// lent is a running `yonder worker`.
type lent struct {
	*exec.Cmd
	address string
}

// startLent starts a worker's command, and waits for its address.
func startLent(t testing.TB, cmd *exec.Cmd) *lent {
	t.Helper()
	out, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	w := &lent{Cmd: cmd}
	t.Cleanup(w.kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	if w.address = strings.TrimSpace(line); err != nil {
		t.Fatalf("the worker's first line is %q, with %v", line, err)
	}
	return w
}

func (u *user) lend(args ...string) *lent {
	u.t.Helper()
	return startLent(u.t, u.command(append([]string{"worker", "--key", "key", "--set", "threads=1"}, args...)...))
}

func (w *lent) kill() {
	_ = w.Process.Kill() // It may have ended.
	_ = w.Wait()
}

// using returns a command's arguments with those that name some workers.
func using(line string, addresses ...string) []string {
	args := append(strings.Fields(line), "--worker-key", "key")
	for _, address := range addresses {
		args = append(args, "--worker", address)
	}
	return args
}

// under makes a command run under another, such as taskset.
func under(t testing.TB, cmd *exec.Cmd, prefix ...string) *exec.Cmd {
	path, err := exec.LookPath(prefix[0])
	if err != nil {
		t.Fatal(err)
	}
	cmd.Path, cmd.Args = path, slices.Concat(prefix, cmd.Args)
	return cmd
}

func listenOnLoopback(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// freeAddress returns one that nothing listens on.
func freeAddress(t testing.TB) string {
	listener := listenOnLoopback(t)
	defer listener.Close()
	return listener.Addr().String()
}

// shape is what a relay does to each direction of a link.
type shape struct {
	delay          time.Duration
	bytesPerSecond float64 // Of all its connections together. Zero is no limit.
}

// tcpRelay stands for a network in front of one address.
type tcpRelay struct {
	shape
	address string
	carried atomic.Int64

	mu        sync.Mutex
	busyUntil time.Time
	conns     []net.Conn
}

func startTCPRelay(t testing.TB, to string, s shape) *tcpRelay {
	listener := listenOnLoopback(t)
	r := &tcpRelay{shape: s, address: listener.Addr().String()}
	t.Cleanup(func() {
		_ = listener.Close()
		r.cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			r.mu.Lock()
			r.conns = append(r.conns, near, far)
			r.mu.Unlock()
			go r.carry(near, far)
			go r.carry(far, near)
		}
	}()
	return r
}

// cut breaks the connections that there are, and loses what is on its way.
func (r *tcpRelay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.conns = nil
}

const relayPieceBytes = 64 << 10

var relayPieces = sync.Pool{New: func() any { return new([relayPieceBytes]byte) }}

func (r *tcpRelay) carry(from, to net.Conn) {
	type piece struct {
		data *[relayPieceBytes]byte
		size int
		due  time.Time
	}
	onTheWay := make(chan piece, 1024)
	defer close(onTheWay)
	go func() {
		defer to.Close()
		for p := range onTheWay {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data[:p.size]) // The other direction sees the end.
			relayPieces.Put(p.data)
		}
	}()
	for {
		data := relayPieces.Get().(*[relayPieceBytes]byte)
		size, err := from.Read(data[:])
		if r.carried.Add(int64(size)); err != nil {
			return
		}
		onTheWay <- piece{data, size, r.arrivalOf(size)}
	}
}

func (r *tcpRelay) arrivalOf(sizeBytes int) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := time.Now(); r.busyUntil.Before(now) {
		r.busyUntil = now
	}
	if r.bytesPerSecond > 0 {
		r.busyUntil = r.busyUntil.Add(time.Duration(float64(sizeBytes) / r.bytesPerSecond * float64(time.Second)))
	}
	return r.busyUntil.Add(r.delay)
}

// shaped returns the arguments that reach some workers, and bring their answers back, through relays.
func shaped(t testing.TB, line string, s shape, workers ...*lent) (args []string, back *tcpRelay, out []*tcpRelay) {
	var addresses []string
	for _, w := range workers {
		out = append(out, startTCPRelay(t, w.address, s))
		addresses = append(addresses, out[len(out)-1].address)
	}
	listen := freeAddress(t)
	back = startTCPRelay(t, listen, s)
	return append(using(line, addresses...), "--worker-listen", listen, "--advertise", back.address), back, out
}

// rowsOf returns how many rows each table of a save has, and a hash of them. Only the world's random ID is left out.
func rowsOf(t testing.TB, dir string) map[string]string {
	db, err := sql.Open("sqlite3", save.DatabaseURI(filepath.Join(dir, "world.db"), "mode=ro"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	tables := map[string]string{}
	for table, rest := range map[string]string{"chunks": "ORDER BY 1, 2, 3, 4, 5", "columns": "ORDER BY 1, 2, 3", "notes": "WHERE name != 'origin' ORDER BY 1"} {
		for _, name := range []string{table, table + "_mirror"} {
			rows, err := db.Query("SELECT * FROM " + name + " " + rest)
			if err != nil {
				t.Fatal(err)
			}
			columns, _ := rows.Columns()
			cells, hash, count := make([]any, len(columns)), fnv.New128a(), 0
			for i := range cells {
				cells[i] = new(sql.RawBytes)
			}
			for ; rows.Next() && rows.Scan(cells...) == nil; count++ {
				for _, cell := range cells {
					hash.Write(*cell.(*sql.RawBytes))
					hash.Write([]byte{0})
				}
			}
			if err := cmp.Or(rows.Err(), rows.Close()); err != nil || count == 0 {
				t.Fatalf("%s has %d rows in %s: %v", dir, count, name, err)
			}
			tables[name] = fmt.Sprintf("%d rows, %x", count, hash.Sum(nil))
		}
	}
	return tables
}
