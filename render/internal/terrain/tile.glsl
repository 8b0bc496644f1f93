// A quad too large for one thread is cut into tiles, each drawn by a workgroup.
#ifndef TILE_GLSL
#define TILE_GLSL

const ivec2 TILE_BITS = ivec2(6, 5);
const int MOST_TILES_ACROSS_BITS = 4;
// The second half of the list is used once the first is full, and its tiles are far larger.
const ivec2 COARSE_TILE_BITS = ivec2(10, 9);

// The twin of terrain.tileHeader.
struct TileHeader {
    Counter fine;
    uint coarseCount;
    uint overflowed; // Set once the first half has been full, which makes the renderer enlarge the list.
};

struct Tile {
    uvec2 quad;
    uint owner;
    uint corner; // x and y of its first pixel, 16 bits each.
    uint size;   // Its width and height, likewise.
    uint padding;
};

#endif
