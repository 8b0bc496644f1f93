#version 460
// Marks the lamps that reach each cluster.
#include "light/lamps.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) writeonly buffer Clusters { uint clusters[]; };

void main() {
    ivec3 cluster = ivec3(gl_GlobalInvocationID);
    vec3 centre = (vec3(cluster - CLUSTERS / 2) + 0.5) * CLUSTER_BLOCKS;
    for (uint word = 0u; word < 4u; word++) {
        uint bits = 0u;
        for (uint i = word * 32u; i < min(word * 32u + 32u, nonConstant(frame.lampCount)); i++) {
            vec3 gap = max(abs(lamps[i].position - centre) - CLUSTER_BLOCKS * 0.5, 0.0);
            if (length(gap) < POINT_REACH + 0.01) bits |= 1u << (i & 31u);
        }
        clusters[clusterIndex(cluster) * 4 + int(word)] = bits;
    }
}
