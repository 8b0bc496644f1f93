// A quad too large for one thread is cut into tiles, each drawn by a workgroup.
#ifndef TILE_GLSL
#define TILE_GLSL

const ivec2 TILE_BITS = ivec2(6, 5);
const int MOST_TILES_ACROSS_BITS = 4;

struct Tile {
    uvec2 quad;
    uint owner;
    uint corner; // x and y of its first pixel, 16 bits each.
    uint size;   // Its width and height, likewise.
    uint padding;
};

#endif
