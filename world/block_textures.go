package world

import (
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	"slices"
	"strings"
)

// RegisteredTexture returns the image behind a name in a registered block's
// Textures or Pictures, or nil. Do not change it.
func RegisteredTexture(name string) *image.NRGBA {
	found, _ := blockTable.registry.textures.Load(name)
	picture, _ := found.(*image.NRGBA)
	return picture
}

// addPicture copies an image into textures. Its name follows from its content and
// from how the block shades it, so that blocks share the ones that they can.
func (info *BlockInfo) addPicture(source image.Image, textures map[string]*image.NRGBA) *BlockError {
	if source == nil {
		return refusal("an image in Side, and in each place of More", "a texture is missing")
	}
	size := source.Bounds().Size()
	if size.X < 1 || size.X > MaxTextureWidth || size.Y < size.X || size.Y%size.X != 0 || size.Y/size.X > MaxTextureFrames {
		return refusal(fmt.Sprintf("a square, or a strip of up to %d squares, at most %d wide", MaxTextureFrames, MaxTextureWidth),
			"a texture is %dx%d", size.X, size.Y)
	}
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	draw.Draw(picture, picture.Rect, source, source.Bounds().Min, draw.Src)
	sum := sha256.Sum256(picture.Pix)
	name := fmt.Sprintf("#%d-%x-%v", size.X, sum[:10], [...]bool{info.Tinted != TintNone, info.Translucent, info.Cloudy, info.Emission != RGB{}})
	textures[name], info.Pictures = picture, append(info.Pictures, name)
	return nil
}

// roomForTextures returns the names of the registered textures that the looks are the first to show.
func (t *table) roomForTextures(looks []*BlockInfo) (unmet []string, err *BlockError) {
	for _, info := range looks {
		for _, name := range slices.Concat(info.Textures[:], info.Pictures) {
			if strings.HasPrefix(name, "#") && !t.registry.inUse[name] && !slices.Contains(unmet, name) {
				unmet = append(unmet, name)
			}
		}
	}
	if len(t.registry.inUse)+len(unmet) > MaxTextures {
		return nil, refusal(fmt.Sprintf("at most %d different ones in all registered blocks", MaxTextures), "there is no room for its textures")
	}
	return unmet, nil
}

func (r *registry) keep(textures map[string]*image.NRGBA, unmet []string) {
	for name, picture := range textures {
		r.textures.LoadOrStore(name, picture)
	}
	if r.inUse == nil {
		r.inUse = map[string]bool{}
	}
	for _, name := range unmet {
		r.inUse[name] = true
	}
}
