package server

import (
	"cmp"
	"crypto/ed25519"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
)

// AccessFile lies beside world.db. It is apart from the save, so that a copy of the world gives away no secret.
const AccessFile = "server.json"

const mostKnownPlayers = 100_000

// record is what the file holds.
type record struct {
	Key         ed25519.PrivateKey `json:"key"`
	Certificate []byte             `json:"certificate"`
	// Secrets is indexed by link.Role.
	Secrets [len(link.RoleNames)]string `json:"secrets"`
	// Local is where this machine reached the server when it last ran, and Advertised where others did.
	Local      string                  `json:"local"`
	Advertised string                  `json:"advertised"`
	Players    map[string]*knownPlayer `json:"players"`
}

type knownPlayer struct {
	Name   string `json:"name"`
	Banned bool   `json:"banned,omitempty"`
}

// access is who may join. Connections ask it before they reach the hub, which must not wait for its disk.
type access struct {
	path string

	mu     sync.Mutex
	record record
	byName map[string]string // A player's ID, by their name in lower case.
	dirty  bool
}

func readAccess(dir string) (*access, error) {
	a := &access{path: filepath.Join(dir, AccessFile), byName: map[string]string{}}
	data, err := os.ReadFile(a.path)
	if err != nil {
		return a, err
	}
	r := &a.record
	if err = json.Unmarshal(data, r); err == nil && (len(r.Key) != ed25519.PrivateKeySize || slices.Contains(r.Secrets[:], "") || r.Players == nil) {
		err = errors.New("a key or a secret is missing")
	}
	if err != nil {
		return nil, &link.Error{Code: link.CannotServe, Cause: fmt.Sprintf("%s is damaged (%v); deleting it makes new invites, and lifts all bans", a.path, err)}
	}
	maps.DeleteFunc(r.Players, func(_ string, p *knownPlayer) bool { return p == nil })
	for id, p := range r.Players {
		a.byName[strings.ToLower(p.Name)] = id
	}
	return a, nil
}

// openAccess makes a key and secrets for a world that has never been served.
func openAccess(dir string) (*access, error) {
	a, err := readAccess(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return a, err
	}
	a.record, a.dirty = record{Key: link.NewKey(), Players: map[string]*knownPlayer{}}, true
	for role := range a.record.Secrets {
		a.record.Secrets[role] = link.NewSecret()
	}
	a.record.Certificate, err = link.SelfSigned(a.record.Key)
	return a, err
}

// OwnersInvite returns the way for this machine to reach the server of the world in dir, if one is running.
func OwnersInvite(dir string) (link.Invite, error) {
	a, err := readAccess(dir)
	if err != nil {
		return link.Invite{}, err
	}
	invite := a.invite(link.Owner)
	invite.Address = a.record.Local
	return invite, nil
}

// store replaces the file whole, if it is out of date. Only its owner can read it.
func (a *access) store() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.dirty {
		return nil
	}
	data, _ := json.MarshalIndent(&a.record, "", "  ") // It holds only bytes and strings.
	draft, err := os.OpenFile(a.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), a.path)
	}
	a.dirty = err != nil
	return err
}

// change edits the record, and stores it.
func (a *access) change(edit func(*record)) error {
	a.mu.Lock()
	edit(&a.record)
	a.dirty = true
	a.mu.Unlock()
	return a.store()
}

func (a *access) invite(role link.Role) link.Invite {
	a.mu.Lock()
	defer a.mu.Unlock()
	r := &a.record
	return link.Invite{Address: cmp.Or(r.Advertised, "127.0.0.1:"+link.DefaultPort), Certificate: link.Fingerprint(r.Certificate), Secret: r.Secrets[role]}
}

// admit returns the role of a secret, and the name that a player goes by: the one that they ask for, unless another has it.
// With keepName, one who has a name keeps it.
func (a *access) admit(id, secret, name string, keepName bool) (role link.Role, given string, err *link.Error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	found := slices.IndexFunc(a.record.Secrets[:], func(s string) bool { return subtle.ConstantTimeCompare([]byte(s), []byte(secret)) == 1 })
	player := a.record.Players[id]
	switch role = link.Role(found); {
	case found < 0:
		return 0, "", &link.Error{Code: link.WrongSecret, Cause: "the invite is wrong, or has been replaced"}
	case player != nil && player.Banned && role != link.Owner:
		return 0, "", errBanned
	case player == nil && len(a.record.Players) >= mostKnownPlayers:
		return 0, "", &link.Error{Code: link.Busy, Cause: "the server knows too many players"}
	case player == nil:
		player = &knownPlayer{}
		a.record.Players[id] = player
	}
	wanted := cmp.Or(link.Clean(name, link.MaxNameRunes), "Player")
	if keepName && player.Name != "" {
		wanted = player.Name
	}
	given = wanted
	for characters := 4; cmp.Or(a.byName[strings.ToLower(given)], id) != id && characters <= len(id); characters++ {
		given = link.Clean(wanted, link.MaxNameRunes-1-characters) + "-" + id[:characters]
	}
	if player.Name != given {
		delete(a.byName, strings.ToLower(player.Name))
		player.Name, a.byName[strings.ToLower(given)], a.dirty = given, id, true
	}
	return role, given, nil
}

var errBanned = &link.Error{Code: link.Banned, Cause: "you are banned from this world"}

// find returns the ID of a player with a name or an ID.
func (a *access) find(player string) (id string, found bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.record.Players[player] != nil {
		return player, true
	}
	id, found = a.byName[strings.ToLower(strings.TrimSpace(player))]
	return id, found
}

// nameOf returns an author who is no player, such as a script on the server's own machine, as it is.
func (a *access) nameOf(author string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if p := a.record.Players[author]; p != nil {
		return p.Name
	}
	return "(" + author + ")"
}

func (a *access) players() (list []*wire.KnownPlayer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for id, p := range a.record.Players {
		list = append(list, &wire.KnownPlayer{Id: id, Name: p.Name, Banned: p.Banned})
	}
	return list
}
