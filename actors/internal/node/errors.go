package node

import "errors"

// The codes of an Error.
const (
	CodeBadKey       = "bad-worker-key"
	CodeBadAddress   = "bad-address"
	CodeCannotListen = "cannot-listen"
)

// ErrWrongKey is why a peer with another key is not connected to.
var ErrWrongKey = errors.New("it has another key")

// Error is a key file or an address that cannot be used.
type Error struct {
	Code     string `json:"-"`
	Expected string `json:"-"`
	Hint     string `json:"-"`
	Cause    string `json:"cause"`
}

func (e *Error) Error() string { return e.Cause }

// Problem describes the error to a user.
func (e *Error) Problem() (code, expected, hint string, badInput bool) {
	return e.Code, e.Expected, e.Hint, true
}
