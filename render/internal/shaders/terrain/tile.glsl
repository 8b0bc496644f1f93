// A quad too large for one thread is cut into tiles, each drawn by a workgroup.
#ifndef TILE_GLSL
#define TILE_GLSL

const uvec2 TILE = uvec2(64u, 32u);
const uint MOST_TILES_ACROSS = 16u;

struct Tile {
    uvec2 quad;
    uint owner;
    uint corner; // x and y of its first pixel, 16 bits each.
    uint size;   // Its width and height, likewise.
    uint padding;
};

#endif
