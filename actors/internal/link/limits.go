package link

import (
	"strings"
	"time"
	"unicode"

	"github.com/quic-go/quic-go"
)

// Version is the protocol's. A server speaks every version that has been released.
const Version = 1

// The limits that both sides know. docs/sharing.md lists them.
const (
	// MaxMessageBytes bounds every message, before compression.
	MaxMessageBytes = 8 << 20
	MaxSkinBytes    = 64 << 10
	MaxHelloBytes   = MaxSkinBytes + 1<<10
	MaxRequestBytes = 4 << 10
	// MaxUploadBytes bounds the Minecraft save that an owner sends.
	MaxUploadBytes int64 = 256 << 30
	// MaxDatagramBytes fits in any QUIC packet, beside an acknowledgement.
	MaxDatagramBytes = 1100

	MaxNameRunes = 32
	MaxChatRunes = 256

	// BatchWindow is how many of a client's batches may be on their way to the server's disk.
	BatchWindow = 64
	// MaxRegions is how many regions a client may watch.
	MaxRegions = 8192
	// MaxRequests is how many requests a client may have open, and MaxGroundChunks how many chunks each may ask for.
	MaxRequests     = 20
	MaxGroundChunks = 32
	// MaxPlayers bounds a server's own limit, and what a client keeps track of.
	MaxPlayers = 4096
)

// The first stream goes ahead of the requests, which are answered in order.
const (
	ControlUrgency = 0
	RequestUrgency = 5
)

// QUICConfig returns the settings of a connection whose peer may open so many streams.
func QUICConfig(peerStreams int64) *quic.Config {
	return &quic.Config{
		HandshakeIdleTimeout: 5 * time.Second, MaxIdleTimeout: 15 * time.Second, KeepAlivePeriod: 2 * time.Second,
		MaxIncomingStreams: peerStreams, MaxIncomingUniStreams: -1, EnableDatagrams: true,
		MaxStreamReceiveWindow: 2 << 20, MaxConnectionReceiveWindow: 4 << 20,
	}
}

// Clean returns a peer's text as one line of at most so many characters, none of which can
// drive a terminal, turn the writing round or hide.
func Clean(text string, mostRunes int) string {
	kept := make([]rune, 0, min(len(text), mostRunes))
	for _, r := range text {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if len(kept) == mostRunes {
			break
		}
		if unicode.IsPrint(r) {
			kept = append(kept, r)
		}
	}
	return strings.TrimSpace(string(kept))
}
