package photo

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/yonder/yonder/cmd/yonder/internal/problem"
)

const (
	signature = "\x89PNG\r\n\x1a\n"
	// headerBytes covers the signature and the IHDR chunk, which must come first.
	headerBytes = len(signature) + 25
	// Picture viewers show this keyword's text.
	commandKeyword = "Comment"
	// An iTXt chunk's keyword ends with a zero. These four more say: not compressed, and in no language.
	plainText       = "\x00\x00\x00\x00\x00"
	maxCommandBytes = 64 << 10
)

// panoramaXMP is what viewers look for to show a picture as a sphere.
const panoramaXMP = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
	`<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" GPano:ProjectionType="equirectangular"` +
	` GPano:FullPanoWidthPixels="%[1]d" GPano:FullPanoHeightPixels="%[2]d" GPano:CroppedAreaImageWidthPixels="%[1]d"` +
	` GPano:CroppedAreaImageHeightPixels="%[2]d" GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0"/></rdf:RDF></x:xmpmeta>`

// Write writes a PNG that records the command that takes it again.
func Write(path string, picture image.Image, command string, panorama bool) error {
	file, err := os.Create(path)
	if err != nil {
		return problem.Unwritable(path, errors.Unwrap(err))
	}
	if err := errors.Join(encode(file, picture, command, panorama), file.Close()); err != nil {
		failure := problem.Unwritable(path, err)
		failure.BadInput = false // The path was good, and the disk failed.
		return failure
	}
	return nil
}

func encode(w io.Writer, picture image.Image, command string, panorama bool) error {
	var notes []byte
	if command != "" {
		notes = textChunk(commandKeyword, strings.ToValidUTF8(command, "\ufffd"))
	}
	if size := picture.Bounds().Size(); panorama {
		notes = append(notes, textChunk("XML:com.adobe.xmp", fmt.Sprintf(panoramaXMP, size.X, size.Y))...)
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(&inserter{w, headerBytes, notes}, picture)
}

func textChunk(keyword, text string) []byte {
	body := "iTXt" + keyword + plainText + text
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-4)), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// inserter adds extra to what passes through it, after a number of bytes.
type inserter struct {
	w     io.Writer
	after int
	extra []byte
}

func (i *inserter) Write(p []byte) (int, error) {
	if i.extra == nil || len(p) < i.after {
		i.after -= len(p)
		return i.w.Write(p)
	}
	_, err := i.w.Write(bytes.Join([][]byte{p[:i.after], i.extra, p[i.after:]}, nil))
	i.extra = nil
	return len(p), err
}

var (
	errNotPNG    = errors.New("it is not a PNG, or is cut short")
	errNoCommand = errors.New("it records none")
)

// Read returns the command that a PNG records, or an *fs.PathError. It reads no pixels.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	command, err := readCommand(file)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return command, nil
}

func readCommand(file io.Reader) (string, error) {
	r := bufio.NewReader(file)
	if start, _ := r.Peek(len(signature)); string(start) != signature {
		return "", errNotPNG
	}
	for skip := len(signature); ; {
		var chunk struct {
			Bytes int32
			Kind  [4]byte
		}
		if _, err := r.Discard(skip); err != nil || binary.Read(r, binary.BigEndian, &chunk) != nil || chunk.Bytes < 0 {
			return "", errNotPNG
		}
		const checksumBytes = 4
		switch skip = int(chunk.Bytes) + checksumBytes; {
		case string(chunk.Kind[:]) == "IDAT":
			return "", errNoCommand
		case string(chunk.Kind[:]) == "iTXt" && chunk.Bytes <= maxCommandBytes:
			body := make([]byte, chunk.Bytes)
			if _, err := io.ReadFull(r, body); err != nil {
				return "", errNotPNG
			}
			if text, found := strings.CutPrefix(string(body), commandKeyword+plainText); found && isCommand(text) {
				return text, nil
			}
			skip = checksumBytes
		}
	}
}
