package inspect

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// MinTokenLength keeps a token from being guessed.
const MinTokenLength = 16

// The reasons why Access may be refused.
var (
	ErrBadAddress = errors.New("it is not a port, or a host and a port")
	ErrExposed    = errors.New("it is not a loopback address")
	ErrWeakToken  = fmt.Errorf("it needs a token of at least %d characters", MinTokenLength)
)

// Access says where the inspector listens and who may use it.
type Access struct {
	// Address is PORT, :PORT or HOST:PORT. With no host it is loopback.
	Address string
	// Remote allows an address that other machines can reach, if there is a Token too.
	Remote bool
	// Token, if it is set, must come with every request.
	Token string
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// resolve returns where to listen. It never looks a name up: only localhost is taken for loopback.
func (a Access) resolve() (host, port string, err error) {
	address := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(a.Address)), "http://"), "/")
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if host, port, err = net.SplitHostPort(address); err != nil {
		return "", "", ErrBadAddress
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", "", ErrBadAddress
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	switch {
	case !isLoopback(host) && !a.Remote:
		return "", "", ErrExposed
	case (!isLoopback(host) || a.Token != "") && len(a.Token) < MinTokenLength:
		return "", "", ErrWeakToken
	}
	return host, port, nil
}

// guard stands between the listener and the routes.
type guard struct {
	next  http.Handler
	host  string // The one that is listened on.
	token string
}

const tokenCookie = "yonder_token"

// knowsHost stops a web page from reaching the inspector by pointing a name of its own at this machine.
func (g *guard) knowsHost(header string) bool {
	host := strings.ToLower((&url.URL{Host: header}).Hostname())
	if isLoopback(g.host) || isLoopback(host) {
		return isLoopback(host)
	}
	_, err := netip.ParseAddr(host)
	machine, _ := os.Hostname() // With no name, only addresses are known.
	return err == nil || host == g.host || host != "" && host == strings.ToLower(machine)
}

func (g *guard) accepts(token string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) == 1
}

func (g *guard) authorised(w http.ResponseWriter, r *http.Request) bool {
	if g.token == "" || g.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
		return true
	}
	escaped := url.QueryEscape(g.token)
	if g.accepts(r.URL.Query().Get("token")) {
		http.SetCookie(w, &http.Cookie{Name: tokenCookie, Value: escaped, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		return true
	}
	cookie, err := r.Cookie(tokenCookie)
	return err == nil && subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(escaped)) == 1
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	site := r.Header.Get("Sec-Fetch-Site")
	switch {
	case !g.knowsHost(r.Host):
		http.Error(w, "The Host header does not name this machine. Use the address that yonder printed.", http.StatusForbidden)
	case (site == "cross-site" || site == "same-site") && r.URL.Path != "/":
		http.Error(w, "Another site may link to the inspector's page, and to nothing else.", http.StatusForbidden)
	case !g.authorised(w, r):
		header.Set("WWW-Authenticate", "Bearer")
		http.Error(w, "Add ?token=TOKEN to the address, or send it as a Bearer token.", http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}
