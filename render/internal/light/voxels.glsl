// The blocks round the eye: whole chunks in a ring, so that moving replaces only some.
#ifndef VOXELS_GLSL
#define VOXELS_GLSL
#include "pass/frame.glsl"

// Two to a word: the block, and above it how light gets through.
layout(binding = 15, std430) readonly buffer Voxels { uint voxels[]; };
const uint VOXEL_BLOCK = 0xfffu, VOXEL_LEAFY = 0x1000u, VOXEL_WALL = 0x2000u, VOXEL_STAINED = 0x8000u;

// The cell counts from the store's origin, and must lie inside it.
uint voxelAt(ivec3 cell) {
    ivec3 chunk = (cell >> 5) + frame.storeTurn, within = cell & 31;
    chunk -= frame.storeChunks * ivec3(greaterThanEqual(chunk, frame.storeChunks));
    int slot = (chunk.z * frame.storeChunks.x + chunk.x) * frame.storeChunks.y + chunk.y;
    return voxels[slot << 14 | within.z << 9 | within.x << 4 | within.y >> 1] >> 16 * (within.y & 1) & 0xffffu;
}

#endif
