package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/yonder/yonder/actors/internal/importer"
	"github.com/yonder/yonder/actors/internal/link"
	"github.com/yonder/yonder/actors/internal/wire"
	"github.com/yonder/yonder/world/anvil"
	"github.com/yonder/yonder/world/save"
)

// uploadFile lies beside world.db while an import is sent and read. One that a kill leaves is removed at the next start.
const uploadFile = "upload.zip"

func (s *Server) uploadPath() string { return filepath.Join(s.host.Save().Info().Dir, uploadFile) }

// importUpload brings the zip that follows an owner's request into the running world, and returns the report as JSON.
func (s *Server) importUpload(ctx context.Context, from *peer, request *wire.Import, stream *quic.Stream, rest io.Reader) ([]byte, error) {
	info := s.host.Save().Info()
	switch {
	case from.role != link.Owner:
		return nil, refused("only the owner may import, and this invite is a %v's", from.role)
	case !info.Imported:
		return nil, refused("the server's world has terrain of its own, and was not imported from Minecraft")
	case !s.uploading.TryLock():
		return nil, refused("the server is taking another import")
	}
	defer s.uploading.Unlock()
	defer os.Remove(s.uploadPath())
	if err := receive(s.uploadPath(), stream, rest); err != nil {
		return nil, err
	}
	if err := s.host.OpenCaches(); err != nil {
		return nil, err
	}
	job, err := importer.Start(importer.Config{
		Source: s.uploadPath(), Dimension: request.GetDimension(), WorldDir: info.Dir, Everything: request.GetEverything(),
		Log: s.group.Log, Running: s.host,
	})
	if err != nil {
		return nil, importRefusal(err)
	}
	defer context.AfterFunc(ctx, job.Cancel)()
	report, err := job.Wait()
	if err != nil {
		return nil, err
	}
	return json.Marshal(report)
}

// importRefusal keeps the cause of what is wrong with the source, without the server's paths.
func importRefusal(err error) error {
	if own, ok := errors.AsType[*anvil.Error](err); ok {
		return refused("%s", own.Cause)
	} else if own, ok := errors.AsType[*save.Error](err); ok && own.Code == save.CodeMismatch {
		return refused("%s", own.Cause)
	} else if errors.Is(err, importer.ErrBusy) {
		return refused("%v", err)
	}
	return err
}

// receive stores the rest of a stream, for as long as it keeps coming.
func receive(path string, stream *quic.Stream, rest io.Reader) error {
	const pieceBytes = 1 << 20
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	for total := int64(0); err == nil; total += pieceBytes {
		_ = stream.SetDeadline(time.Now().Add(requestTime)) // It cannot fail.
		if _, err = io.CopyN(file, rest, pieceBytes); err == nil && total >= link.MaxUploadBytes {
			err = refused("an import that is sent may have %d GiB", link.MaxUploadBytes>>30)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return cmp.Or(err, file.Close())
}
