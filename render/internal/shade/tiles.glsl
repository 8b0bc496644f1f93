// The picture in square tiles, sorted by what they show. The twins of tileKind's constants.
const uint TILE_SKY = 0u, TILE_DISTANT = 1u, TILE_FAR = 2u, TILE_NEAR = 3u, TILE_FAR_WATER = 4u, TILE_MIXED = 5u, TILE_FULL = 6u, TILE_KINDS = 7u;
const uint TILE_SIDE = 8u, TILES_PER_GROUP = 8u, GROUPS_ACROSS = 4u;

// An indirect dispatch over one kind's tiles, and how many of them there are.
struct TileList {
    uint groupsAcross, groupRows, one, count;
};

uvec2 tileGrid() { return (uvec2(frame.view.width, frame.view.height) + TILE_SIDE - 1u) / TILE_SIDE; }
uint listStart(uint kind) { return kind * tileGrid().x * tileGrid().y; }
