package node

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// Address is a host and a TCP port.
type Address struct {
	Host string
	Port int
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

func (a Address) ip() netip.Addr {
	ip, _ := netip.ParseAddr(a.Host) // A name gives the zero value, which is none of the kinds asked about.
	return ip.Unmap()
}

// IsLoopback reports whether only this machine can reach the address.
func (a Address) IsLoopback() bool { return a.Host == "localhost" || a.ip().IsLoopback() }

// IsElsewhere reports whether the address is surely not a loopback one. A name may be anything.
func (a Address) IsElsewhere() bool { return a.ip().IsValid() && !a.IsLoopback() }

var hostName = regexp.MustCompile(`^[a-z0-9_.-]+$`)

// ParseListen reads where to listen. With no host it is loopback, and with no text at all any free port of that.
func ParseListen(text string) (Address, error) {
	return parse("the address to listen on", cmp.Or(strings.TrimSpace(text), ":0"), 0)
}

// ParsePeer reads an address that is to be dialled. What says whose it is.
func ParsePeer(what, text string) (Address, error) {
	a, err := parse(what, strings.TrimSpace(text), 1)
	if err == nil && a.ip().IsUnspecified() {
		err = badAddress(what, text, "the address of one machine", "put that machine's name or IP address in place of "+a.Host)
	}
	return a, err
}

func parse(what, text string, leastPort int) (Address, error) {
	host, port, err := net.SplitHostPort(text)
	number, portErr := strconv.ParseUint(port, 10, 16)
	a := Address{cmp.Or(host, "127.0.0.1"), int(number)}
	if !a.ip().IsValid() {
		a.Host = strings.ToLower(a.Host)
	}
	if err != nil || portErr != nil || a.Port < leastPort || !a.ip().IsValid() && !hostName.MatchString(a.Host) {
		return a, badAddress(what, text, fmt.Sprintf("HOST:PORT, with a port from %d to 65535", leastPort), "write it as in 192.168.1.20:9664, or [::1]:9664")
	}
	return a, nil
}

func badAddress(what, text, expected, hint string) error {
	return &Error{Code: CodeBadAddress, Cause: fmt.Sprintf("%s cannot be %.300q", what, text), Expected: expected, Hint: hint}
}
