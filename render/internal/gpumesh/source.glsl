// Reads a chunk as mesh.Pack lays it out. A cell is addressed from -1 to 32 along each axis.

layout(std430, binding = 0) readonly buffer Sources { uvec2 words[]; };

const int SIDE = 34;
const uint HEADER_WORDS = 4, KIND_WORDS = 3;
// The twins of class in world/mesh.
const uint SOLID = 1, FULL = 2, CUTOUT = 4, WET = 8, SHAPED = 16, SHADING = 32, FLOWING = 64, FLOODED = 128;
const uint FILL_BITS = 15 << 12, FILL_SEA = 8 << 12;

uint sourceAt, runsAt, kindsAt;
uint level, classes, plugCell;
int seaRow, seaHeight, cellHeight; // Heights are in eighths of a block.

void openSource(uint at) {
    sourceAt = at;
    level = words[at].x;
    seaRow = int(words[at].y);
    classes = words[at + 1].x;
    seaHeight = int(words[at + 1].y);
    runsAt = at + words[at + 2].x;
    kindsAt = at + words[at + 2].y;
    plugCell = words[at + 3].x;
    cellHeight = 8 << level;
}

uvec2 columnAt(ivec3 p) { return words[sourceAt + HEADER_WORDS + (p.z + 1) * SIDE + p.x + 1]; }

// A kind is the address of a palette entry.
uint kindOfRun(uint run) {
    uvec2 four = words[runsAt + run / 4];
    return kindsAt + KIND_WORDS * (((run & 2) == 0 ? four.x : four.y) >> (16 * (run & 1)) & 0xffff);
}

uint kindAt(ivec3 p) {
    uvec2 column = columnAt(p);
    int bit = p.y + 1;
    int runs = bitCount(column.x << (31 - min(bit, 31))) + bitCount(column.y & ((1u << max(bit - 31, 0)) - 1));
    return kindOfRun((column.y >> 16) + runs - 1);
}

bool is(uint kind, uint anyOf) { return (words[kind].x & anyOf) != 0; }
int heightOf(uint kind) { return int(words[kind].y); }
uint lookOf(uint kind) { return words[kind + 1].x; }

bool floodedToSea(uint kind, int y) { return is(kind, FLOODED) && y == seaRow; }
uint waterOf(uint kind, int y) { return words[kind + 1].y | (floodedToSea(kind, y) ? FILL_SEA : 0); }
int waterHeightOf(uint kind, int y) { return floodedToSea(kind, y) ? seaHeight : int(words[kind + 2].x); }

// Returns a bit for each of the 32 cells from p up, set where the cell has one of the classes.
uint cellsOf(ivec3 p, uint anyOf) {
    if ((classes & anyOf) == 0) return 0;
    uvec2 column = columnAt(p);
    uint run = column.y >> 16, cells = 0;
    for (uvec2 starts = uvec2(column.x, column.y & 3); starts != uvec2(0); run++) {
        int start = (starts.x != 0 ? findLSB(starts.x) : 32 + findLSB(starts.y)) - (p.y + 1);
        starts &= starts - (starts.x != 0 ? uvec2(1, 0) : uvec2(0, 1));
        uint fromStart = start > 31 ? 0 : ~0u << max(start, 0);
        cells = is(kindOfRun(run), anyOf) ? cells | fromStart : cells & ~fromStart;
    }
    return cells;
}
