#version 460
// Spreads light by one cell. Walls give a cell back its own light, in their colour,
// and stained glass passes on its own colour of the lamps' light.
#include "material/surface.glsl"
#include "light/voxels.glsl"
#include "light/volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) readonly buffer Before { uint before[]; };
layout(binding = OWN + 1, std430) writeonly buffer After { uint after[]; };

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID.xzy);
    uint state = before[cellIndex(cell)];
    vec4 own = unpackUnorm4x8(state), best = vec4(0.0), sum = vec4(0.0);
    for (int side = 0; side < 6; side++) {
        uint other = before[cellIndex(neighbour(cell, side))];
        vec4 light = unpackUnorm4x8(other & ~CELL_FLAGS) * ((other & CELL_FLAGS) == CELL_WALL ? own : vec4(1.0));
        best = max(best, light);
        sum += light;
    }
    vec4 arrived = mix(sum / 6.0, best, 0.78) * vec4(0.94, 0.94, 0.94, 0.96) - 0.003;
    uint voxel = voxelAt(clamp(cell + volume.inStore, ivec3(0), frame.storeChunks * 32 - 1));
    if ((voxel & VOXEL_STAINED) != 0u) arrived.rgb *= sqrt(unpackUnorm4x8(materials[voxel & VOXEL_BLOCK].passes).rgb);
    after[cellIndex(cell)] = (state & CELL_WALL) != 0u ? state : packUnorm4x8(max(own, arrived)) & ~CELL_FLAGS;
}
