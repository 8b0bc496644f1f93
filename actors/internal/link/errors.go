package link

import (
	"errors"
	"io"

	"github.com/quic-go/quic-go"

	"github.com/yonder/yonder/actors/internal/wire"
)

// Code says why a connection failed or ended. The protocol carries these numbers.
type Code uint64

// The codes. Those from BadInvite on never travel.
const (
	Left Code = iota
	Stopping
	Busy
	WrongSecret
	WrongVersion
	Kicked
	Banned
	Violation

	BadInvite Code = 1<<10 + iota
	WrongCertificate
	Unreachable
	WrongWorld
	CannotServe
	CommandRefused
)

var problems = map[Code]struct {
	code, expected, hint string
	badInput             bool
}{
	Stopping:         {"server-stopped", "a running server", "try again once it is back", false},
	Busy:             {"server-busy", "a server with room", "try again in a moment", false},
	WrongSecret:      {"wrong-secret", "an invite that is still good", "ask the owner for a new invite", true},
	WrongVersion:     {"protocol-version", "a server and a client that share a version", "update Yonder on the older side", true},
	Kicked:           {"kicked", "to be let stay", "you may join again", false},
	Banned:           {"banned", "to be let in", "only the owner can lift a ban", true},
	Violation:        {"protocol-error", "a peer that keeps to the protocol and its limits", "update Yonder on both sides, and report it if it happens again", false},
	BadInvite:        {"bad-invite", "yonder://HOST:PORT/CERTIFICATE/SECRET", "copy the whole line that the server printed", true},
	WrongCertificate: {"wrong-certificate", "the server that made the invite", "ask the owner for a new invite", true},
	Unreachable:      {"server-unreachable", "a server that answers on UDP", "check that it runs, and that its port is open and forwarded", false},
	WrongWorld:       {"world-changed", "the world that was joined", "join again", false},
	CannotServe:      {"cannot-serve", "a free UDP port of this machine, and a world that can be written", "choose another with --listen HOST:PORT; port 0 picks one", true},
	CommandRefused:   {"command-refused", "the owner's invite, and a player or a world that fits the command", "`yonder admin invite --role owner` prints that invite, and `yonder admin players` lists the players", true},
}

// Error is a failure to serve, to join, or to stay joined.
type Error struct {
	Code  Code   `json:"-"`
	Cause string `json:"cause"`
}

func (e *Error) Error() string { return e.Cause }

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	p, known := problems[e.Code]
	if !known {
		p = problems[Stopping]
	}
	return p.code, p.expected, p.hint, p.badInput
}

// Passing reports whether trying again may help.
func (e *Error) Passing() bool {
	return e.Code == Left || e.Code == Stopping || e.Code == Busy || e.Code == Unreachable
}

// Close ends a connection, and tells the peer why.
func Close(conn *quic.Conn, code Code, cause string) {
	_ = conn.CloseWithError(quic.ApplicationErrorCode(code), cause) // It fails only for one that has ended.
}

// Explain returns why a connection, or one of its streams, has failed.
func Explain(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok {
		code := Code(closed.ErrorCode)
		if closed.Remote {
			code = min(code, Violation)
		}
		return &Error{code, Clean(closed.ErrorMessage, MaxChatRunes)}
	}
	if errors.Is(err, io.EOF) {
		return &Error{Left, "it left"}
	}
	if errors.Is(err, wire.ErrMalformed) {
		return &Error{Violation, Clean(err.Error(), MaxChatRunes)}
	}
	if refused, ok := errors.AsType[*quic.TransportError](err); ok && refused.ErrorCode == quic.ConnectionRefused {
		return &Error{Busy, "the server has too many connections"}
	}
	return &Error{Unreachable, "the link is down: " + Clean(err.Error(), MaxChatRunes)}
}
