// A cell of the light volume while light spreads: the roots of red, green, blue
// and sky light, a byte each. A wall that does not shine holds its colour instead.
const uint CELL_WALL = 1u, CELL_SHINES = 0x100u, CELL_FLAGS = CELL_WALL | CELL_SHINES;

// The twin of volumeData.
layout(push_constant) uniform Volume {
    ivec3 size;
    ivec3 inStore; // Its lowest cell.
} volume;

int cellIndex(ivec3 cell) { return (cell.y * volume.size.z + cell.z) * volume.size.x + cell.x; }

ivec3 neighbour(ivec3 cell, int side) {
    ivec3 step = ivec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * (1 - 2 * (side & 1));
    return clamp(cell + step, ivec3(0), volume.size - 1);
}
