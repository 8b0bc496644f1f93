// Package link holds what a server and its players share: invites, identities,
// the limits, and messages on QUIC streams. docs/sharing.md describes the protocol.
package link

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"
)

// DefaultPort is where a server listens unless it is told otherwise.
const DefaultPort = "9663"

// Invite is all that a player needs to join.
type Invite struct {
	// Address is HOST:PORT, and Certificate the Fingerprint of the server's.
	Address, Certificate, Secret string
}

func (i Invite) String() string {
	return "yonder://" + i.Address + "/" + i.Certificate + "/" + i.Secret
}

var invitePattern = regexp.MustCompile(`^yonder://([\w.\-]+|\[[0-9a-f:.]+\]):(\d{1,5})/([a-z2-7]{52})/([a-z2-7]{26})/?$`)

// ParseInvite reads an invite as it is pasted from a chat or a mail: perhaps in
// quotes, wrapped over lines, or at the end of a sentence. Its error never repeats the secret.
func ParseInvite(text string) (Invite, error) {
	text = strings.Trim(strings.ToLower(strings.Join(strings.Fields(text), "")), "\"'`<>().,“”‘’\ufeff")
	parts := invitePattern.FindStringSubmatch(text)
	if parts == nil {
		cause := "the invite is cut short or mistyped"
		if !strings.HasPrefix(text, "yonder://") {
			cause = "an invite starts with yonder://"
		}
		return Invite{}, &Error{Code: BadInvite, Cause: cause}
	}
	return Invite{parts[1] + ":" + parts[2], parts[3], parts[4]}, nil
}

// NewSecret returns 130 random bits.
func NewSecret() string { return strings.ToLower(rand.Text()) }

// Fingerprint names some bytes by their SHA-256.
func Fingerprint(data []byte) string {
	sum := sha256.Sum256(data)
	return strings.ToLower(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:]))
}

// Role is what a player may do. The protocol carries these numbers.
type Role uint8

// The roles. Each may do all that the one before it may.
const (
	Visitor Role = iota // Looks round, and chats.
	Builder             // Changes blocks and the time of day.
	Owner               // Runs the server.
)

// RoleNames is indexed by Role.
var RoleNames = [...]string{"visitor", "builder", "owner"}

func (r Role) String() string { return RoleNames[min(r, Owner)] }

// MarshalText implements encoding.TextMarshaler.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }
