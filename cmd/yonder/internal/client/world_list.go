package client

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/image/draw"

	"github.com/yonder/yonder/cmd/yonder/internal/photo"
	"github.com/yonder/yonder/cmd/yonder/internal/problem"
	"github.com/yonder/yonder/cmd/yonder/internal/settings"
	"github.com/yonder/yonder/cmd/yonder/internal/ui"
	"github.com/yonder/yonder/world/save"
	"github.com/yonder/yonder/world/surround"
)

var thumbnailSize = image.Pt(320, 180)

// thumbnailFile goes by the folder's name, as a world's ID comes from a file that anyone may have written.
func thumbnailFile(dir string) string {
	return filepath.Join(settings.DataDir(), "thumbnails", filepath.Base(dir)+".png")
}

func isListed(dir string) bool { return filepath.Dir(dir) == settings.WorldsDir() }

// writeThumbnail keeps the middle of a picture for the list of worlds.
func writeThumbnail(dir string, picture image.Image) error {
	whole := picture.Bounds()
	part := image.Pt(min(whole.Dx(), whole.Dy()*thumbnailSize.X/thumbnailSize.Y), min(whole.Dy(), whole.Dx()*thumbnailSize.Y/thumbnailSize.X))
	small := image.NewNRGBA(image.Rectangle{Max: thumbnailSize})
	draw.BiLinear.Scale(small, small.Rect, picture, image.Rectangle{Max: part}.Add(whole.Size().Sub(part).Div(2)), draw.Src, nil)
	path := thumbnailFile(dir)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return problem.Unwritable(path, err)
	}
	return photo.Write(path, small, "", false)
}

// keepThumbnail draws the view once more, with no interface. A world that is left with nothing to show keeps its old picture.
func (c *client) keepThumbnail() {
	s := c.session.World.Save
	if s == nil || !isListed(s.Info().Dir) || c.size == (image.Point{}) || c.hidden || c.model.Curtain > 0 {
		return
	}
	view := c.view
	if view.Outlined = false; c.session.Frame(view) != nil {
		return
	}
	if picture, err := c.session.Screen().Capture(); err == nil {
		c.complain(writeThumbnail(s.Info().Dir, picture))
	}
}

func readThumbnail(dir string) *image.NRGBA {
	file, err := os.Open(thumbnailFile(dir))
	if err != nil {
		return nil
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		return nil
	}
	small := image.NewNRGBA(image.Rectangle{Max: thumbnailSize})
	draw.Draw(small, small.Rect, picture, image.Point{}, draw.Src)
	return small
}

func detailsOf(worlds []save.Info) map[string]ui.WorldDetail {
	details := map[string]ui.WorldDetail{}
	for _, info := range worlds {
		detail := ui.WorldDetail{Thumbnail: readThumbnail(info.Dir)}
		if _, err := surround.Parse(string(surround.Natural), info.Dimension); info.Imported && err == nil {
			// Opening the world will say what is wrong, if anything is.
			_ = withSave(info.Dir, save.Options{ReadOnly: true}, func(s *save.Save) (err error) {
				detail.Surround, err = surround.KindOf(s)
				return err
			})
		}
		details[info.Dir] = detail
	}
	return details
}

func withSave(dir string, options save.Options, use func(*save.Save) error) error {
	s, err := save.Open(dir, options)
	if err != nil {
		return err
	}
	return cmp.Or(use(s), s.Close())
}

// besideWorld holds the files that are kept under a listed world's name.
var besideWorld = []func(dir string) string{thumbnailFile, sourceNote}

func deleteWorld(dir string) error {
	if err := save.Delete(dir); err != nil {
		return err
	}
	for _, file := range besideWorld {
		_ = os.Remove(file(dir)) // Most worlds have only some of them.
	}
	return nil
}

func renameWorld(dir, name string) error {
	to, err := save.FolderFor(filepath.Dir(dir), name)
	if err != nil {
		return err
	}
	// Opening it to write refuses a world that is being played.
	if err := withSave(dir, save.Options{}, func(*save.Save) error { return nil }); err != nil {
		return err
	}
	if err := os.Rename(dir, to); err != nil {
		return problem.Unwritable(to, errors.Unwrap(err))
	}
	for _, file := range besideWorld {
		if moved := os.Rename(file(dir), file(to)); !errors.Is(moved, fs.ErrNotExist) {
			err = errors.Join(err, moved)
		}
	}
	return err
}

// backUpWorld copies a world to one beside it, so that restoring it is only opening it.
func backUpWorld(dir string, now time.Time) (to string, err error) {
	first := fmt.Sprintf("%s, %s", dir, now.Format("2 Jan 2006"))
	to = first
	for number := 2; exists(to); number++ {
		to = fmt.Sprintf("%s (%d)", first, number)
	}
	return to, withSave(dir, save.Options{ReadOnly: true}, func(s *save.Save) error {
		if err := s.Backup(to); err != nil {
			return err
		}
		// Continue opens the world that was written last, which must not be the copy.
		files, err := os.ReadDir(to)
		for _, file := range files {
			err = errors.Join(err, os.Chtimes(filepath.Join(to, file.Name()), time.Time{}, s.Info().Played.Add(-time.Second)))
		}
		if picture := readThumbnail(dir); picture != nil {
			err = errors.Join(err, writeThumbnail(to, picture))
		}
		return err
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// serveWorldList does what has been asked of a world on the start screen.
func (c *client) serveWorldList(request ui.Request) {
	switch r := request.(type) {
	case ui.Delete:
		c.awaitChores() // One may be copying it.
		c.complain(deleteWorld(r.Dir))
		c.listWorlds()
	case ui.Rename:
		c.awaitChores()
		err := renameWorld(r.Dir, r.Name)
		if c.complain(err); err == nil {
			c.ui.Show(ui.Start)
		}
		c.listWorlds()
	case ui.BackUp:
		c.inBackground(func() func() {
			to, err := backUpWorld(r.Dir, time.Now())
			return func() {
				if c.complain(err); err == nil {
					c.tell(fmt.Sprintf("Backed up as %q.", filepath.Base(to)))
				}
				c.listWorlds()
			}
		})
	case ui.Surround:
		c.complain(withSave(r.Dir, save.Options{}, func(s *save.Save) error { return surround.Choose(s, r.Kind) }))
		c.listWorlds()
	}
}
