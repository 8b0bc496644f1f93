#version 460
// Traces one level of the heightmap.
#include "shadow/heightmap_trace.glsl"

layout(binding = OWN + 1, rgba16f) writeonly uniform image2DArray heightmap;

void main() {
    // Half floats are precise enough only near zero, so heights count from the level's own centre.
    float base = frame.heightmap[job.level].centre.y + frame.place.y;
    imageStore(heightmap, ivec3(gl_GlobalInvocationID.xy, job.level), trace(ivec2(gl_GlobalInvocationID.xy)) - vec4(vec3(base), 0.0));
}
