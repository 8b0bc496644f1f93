package render

import "github.com/yonder/yonder/render/internal/textures"

// TexturePack is a look for every block. It is immutable, and nil, like the zero value,
// stands for the built-in one.
type TexturePack struct{ loaded *textures.Set }

// LoadTexturePack reads a Minecraft Java resource pack from a folder or a zip,
// for Settings.Textures. A texture that the pack lacks stays built in. So does
// one that is broken or too large, and skipped names each of those. A sharp
// pack takes a second or two, so call it off the main thread.
func LoadTexturePack(path string) (pack *TexturePack, skipped []error, err error) {
	return LoadTexturePacks(path)
}

// LoadTexturePacks is LoadTexturePack for a stack of packs, mod jars and folders
// of jars. The first to have a file supplies it.
func LoadTexturePacks(paths ...string) (pack *TexturePack, skipped []error, err error) {
	set, skipped, err := textures.LoadPack(paths...)
	if err != nil {
		return nil, nil, err
	}
	return &TexturePack{set}, skipped, nil
}

// RegisterPackBlocks gives built-in blocks the models of a stack of packs, and registers
// the blocks of any mods in it, for the life of the program. Call it before opening a
// world. skipped names each block that keeps its built-in or guessed look, and why.
func RegisterPackBlocks(paths ...string) (skipped []error, err error) {
	return textures.RegisterBlocks(paths...)
}

func (p *TexturePack) set() *textures.Set {
	if p == nil || p.loaded == nil {
		return textures.Builtin()
	}
	return p.loaded.Current()
}

// followRegisteredBlocks takes in any blocks that have been registered since the last frame.
func (d *deviceState) followRegisteredBlocks(c *Config) {
	if c.Textures.set() != d.shader.Layers().Set {
		d.configure(c)
		d.shader.FlushTextures()
	}
}
