package node

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"net"

	"google.golang.org/grpc/credentials"

	"github.com/yonder/yonder/actors/internal/link"
)

// mutualTLS returns the settings of both ends, each of which accepts only a peer that proves the same key.
func mutualTLS(key ed25519.PrivateKey) (*tls.Config, error) {
	certificate, err := link.SelfSigned(key)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, ClientAuth: tls.RequireAnyClientCert, SessionTicketsDisabled: true,
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		// The key takes the place of an authority and of a name. TLS still makes the peer prove its certificate's key.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !key.Public().(ed25519.PublicKey).Equal(state.PeerCertificates[0].PublicKey) {
				return ErrWrongKey
			}
			return nil
		},
	}, err
}

// reportingTLS tells of failed handshakes, of which remote says only that the connection has ended.
type reportingTLS struct {
	credentials.TransportCredentials
	report func(address string, err error)
}

// ClientHandshake implements credentials.TransportCredentials.
func (r reportingTLS) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	secure, info, err := r.TransportCredentials.ClientHandshake(ctx, authority, conn)
	if err != nil {
		r.report(authority, err)
	}
	return secure, info, err
}

// Clone implements credentials.TransportCredentials.
func (r reportingTLS) Clone() credentials.TransportCredentials {
	return reportingTLS{r.TransportCredentials.Clone(), r.report}
}
