// The picture in square tiles, sorted by what they show. The twins of tileKind's constants.
const uint TILE_SKY = 0u, TILE_FAR = 1u, TILE_NEAR = 2u, TILE_FAR_WATER = 3u, TILE_MIXED = 4u, TILE_FULL = 5u, TILE_KINDS = 6u;
const uint TILE_SIDE = 8u, TILES_PER_GROUP = 8u, GROUPS_ACROSS = 4u;

// An indirect dispatch over one kind's tiles, and how many of them there are.
struct TileList {
    uint groupsAcross, groupRows, one, count;
};

uvec2 tileGrid() { return (uvec2(frame.view.width, frame.view.height) + TILE_SIDE - 1u) / TILE_SIDE; }
uint listStart(uint kind) { return kind * tileGrid().x * tileGrid().y; }
