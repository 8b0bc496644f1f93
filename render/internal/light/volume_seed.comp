#version 460
// Lights the lamps, and lets sky light fall down each column.
#include "material/surface.glsl"
#include "light/voxels.glsl"
#include "light/volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) writeonly buffer Cells { uint cells[]; };

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.xy);
    float sky = 1.0;
    for (int y = frame.storeChunks.y * 32 - 1 - nonConstant(volume.inStore.y); y >= 0; y--) {
        ivec3 cell = ivec3(column.x, y, column.y);
        uint voxel = voxelAt(cell + volume.inStore), block = voxel & VOXEL_BLOCK;
        bool wall = (voxel & VOXEL_WALL) != 0u;
        sky = wall ? 0.0 : (voxel & VOXEL_LEAFY) != 0u ? min(sky, max(sky * 0.93, 0.68)) : sky;
        if (y >= volume.size.y) continue;
        vec3 emission = materials[block].emission;
        bool shines = brightest(emission) > 0.0;
        // An sRGB colour is close to the root of the linear one.
        uint state = wall && !shines ? materials[block].mean | 0xb0000000u : packUnorm4x8(vec4(sqrt(emission), sky));
        cells[cellIndex(cell)] = state & ~CELL_FLAGS | (wall ? CELL_WALL : 0u) | (shines ? CELL_SHINES : 0u);
    }
}
