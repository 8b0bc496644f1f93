// The depth pyramid holds the farthest solid depth of each square of pixels.
// Its levels follow one another in one buffer; level 0's squares are 4 pixels wide.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

const uint PYRAMID_LEVELS = 5u, PYRAMID_SHIFT = 2u;
const uint PYRAMID_TOP_PIXELS = 1u << (PYRAMID_SHIFT + PYRAMID_LEVELS - 1u);

uint pyramidIndex(uvec2 pictureSize, uint level, uvec2 square) {
    uvec2 top = (pictureSize + PYRAMID_TOP_PIXELS - 1u) / PYRAMID_TOP_PIXELS;
    uint above = PYRAMID_LEVELS - 1u - level;
    return top.x * top.y * (((1u << 2u * above) - 1u) / 3u) + square.y * (top.x << above) + square.x;
}

#endif
