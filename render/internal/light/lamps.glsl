// Point lights: the lamps nearest to the eye, with shadows traced through the blocks.
#ifndef LAMPS_GLSL
#define LAMPS_GLSL
#include "light/light.glsl"
#include "light/voxels.glsl"

// The twin of lampData.
struct Lamp {
    vec3 position;
    vec3 colour;
};
layout(binding = 16, std430) readonly buffer Lamps { Lamp lamps[]; };

const int MOST_CELLS = 24; // That a ray of that length can cross.
// Clusters are cubes in a grid that is centred on the eye. Each has a bit for each lamp.
const ivec3 CLUSTERS = ivec3(16, 8, 16);
const float CLUSTER_BLOCKS = 8.0;

int clusterIndex(ivec3 cluster) { return (cluster.z * CLUSTERS.y + cluster.y) * CLUSTERS.x + cluster.x; }

// The share of light that passes between two positions. The cell at the far end does not count.
vec3 passedBetween(vec3 from, vec3 to) {
    vec3 passed = vec3(1.0);
    vec3 start = from - frame.storeOrigin, span = to - from;
    ivec3 cell = ivec3(floor(start)), apart = abs(ivec3(floor(start + span)) - cell), stride = ivec3(sign(span));
    vec3 each = 1.0 / max(abs(span), 1e-6);
    vec3 next = abs(vec3(cell) + step(0.0, span) - start) * each;
    for (int left = min(apart.x + apart.y + apart.z, MOST_CELLS); left > 1; left--) {
        bvec3 axis = next.x <= min(next.y, next.z) ? bvec3(true, false, false) : bvec3(false, next.y <= next.z, next.y > next.z);
        next += each * vec3(axis);
        cell += stride * ivec3(axis);
        uint voxel = voxelAt(clamp(cell, ivec3(0), frame.storeChunks * 32 - 1));
        if ((voxel & VOXEL_WALL) != 0u) return vec3(0.0);
        if ((voxel & VOXEL_STAINED) != 0u) passed = min(passed, unpackUnorm4x8(materials[voxel & VOXEL_BLOCK].passes).rgb);
    }
    return passed;
}

// wobble moves the lamp within its block, which softens its shadows over time.
vec3 lampLight(Surface s, Lamp lamp, vec3 wobble) {
    vec3 toLamp = lamp.position - s.position;
    float dist = length(toLamp);
    if (dist >= POINT_REACH || dot(toLamp, s.facing) <= 0.0) return vec3(0.0);
    vec3 passed = passedBetween(s.position + s.facing * 0.02, lamp.position + wobble);
    return passed * response(s, normalize(-s.position), toLamp / dist) * lamp.colour * pointFalloff(dist);
}

#endif
