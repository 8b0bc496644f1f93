#version 460
// Puts the spread light in a texture. A wall takes the least light beside it, so
// that filtering neither darkens open ground nor carries light through to a room.
#include "pass/frame.glsl"
#include "light/volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) readonly buffer Cells { uint cells[]; };
layout(binding = OWN + 1, rgba8) writeonly uniform image3D light;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID.xzy);
    uint state = cells[cellIndex(cell)];
    vec4 least = vec4(2.0);
    for (int side = 0; side < 6; side++) {
        uint other = cells[cellIndex(neighbour(cell, side))];
        if ((other & CELL_WALL) == 0u) least = min(least, unpackUnorm4x8(other));
    }
    bool hollow = (state & CELL_WALL) == 0u;
    imageStore(light, cell, hollow ? unpackUnorm4x8(state) : least.a > 1.0 ? vec4(0.0) : least);
}
