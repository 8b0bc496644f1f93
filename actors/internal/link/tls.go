package link

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"time"

	"github.com/quic-go/quic-go"
)

const protocolName = "yonder"

// NewKey returns a new key pair, for a player or a server.
func NewKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // The system's randomness does not fail.
	return key
}

// SelfSigned returns a certificate for a key. Nobody vouches for it: an invite names the
// server's, and a player is known by the key in theirs.
func SelfSigned(key ed25519.PrivateKey) ([]byte, error) {
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)}
	return x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
}

// ServerTLS returns the settings of a server that asks each player to prove a key.
func ServerTLS(key ed25519.PrivateKey, certificate []byte) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{protocolName}, ClientAuth: tls.RequireAnyClientCert, SessionTicketsDisabled: true,
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
	}
}

// ClientTLS returns the settings of a player who accepts only the certificate with a fingerprint.
func ClientTLS(key ed25519.PrivateKey, fingerprint string) (*tls.Config, error) {
	certificate, err := SelfSigned(key)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{protocolName},
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		// The fingerprint takes the place of an authority. TLS still makes the server prove the certificate's key.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || Fingerprint(state.PeerCertificates[0].Raw) != fingerprint {
				return &Error{WrongCertificate, "the server's certificate is not the one that the invite names"}
			}
			return nil
		},
	}, err
}

// PlayerID names the key that a connection's client has proved.
func PlayerID(conn *quic.Conn) string {
	const idCharacters = 26 // 130 bits.
	return Fingerprint(conn.ConnectionState().TLS.PeerCertificates[0].RawSubjectPublicKeyInfo)[:idCharacters]
}
