#version 460
// Takes away from lit surfaces the part of the key light that stained glass has stopped.
#include "shadow/shadows.glsl"
#include "light/voxels.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, rgba16f) uniform image2D lit;
layout(push_constant) uniform Stained { vec4 low, high; } stained; // From the eye.

const int MOST_CELLS = 64;

// Returns the mean colour of the glass between a position and the key light, by the length of ray in each cell.
vec3 passedTo(vec3 p) {
    vec3 each = 1.0 / max(abs(frame.key), 1e-6), sense = step(0.0, frame.key) * 2.0 - 1.0;
    vec3 a = (stained.low.xyz - p) * each * sense, b = (stained.high.xyz - p) * each * sense, nearer = min(a, b), farther = max(a, b);
    float entered = max(brightest(nearer), 0.0) + 1e-3, reach = min(farther.x, min(farther.y, farther.z)) - entered, gone = 0.0;
    vec3 start = p + frame.key * entered - frame.storeOrigin, next = abs(floor(start) + step(0.0, frame.key) - start) * each;
    ivec3 cell = ivec3(floor(start));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < MOST_CELLS && gone < reach; i++) {
        uint voxel = voxelAt(clamp(cell, ivec3(0), frame.storeChunks * 32 - 1));
        float leaves = min(next.x, min(next.y, next.z));
        if ((voxel & VOXEL_STAINED) != 0u) sum += unpackUnorm4x8(materials[voxel & VOXEL_BLOCK].passes) * (leaves - gone);
        vec3 axis = step(next, vec3(leaves));
        next += each * axis;
        cell += ivec3(sense * axis);
        gone = leaves;
    }
    return mix(vec3(1.0), sum.rgb / max(sum.a, 1e-6), saturate(sum.a * 8.0));
}

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    Hit hit = unpackHit(visibility[xy.y * frame.view.width + xy.x]);
    vec2 pixel = vec2(xy) + 0.5;
    vec3 p = seenAt(frame.view, pixel, max(hit.depth, 1e-8));
    float weight = volumeWeight(p);
    if (weight == 0.0) return;
    // The eye is adapted to the room, where a patch of sun would burn out to white unless it were deepened.
    vec3 passed = passedTo(p * 0.999), stopped = (1.0 - square(passed) * mix(0.55, 1.0, min(passed.r, min(passed.g, passed.b)))) * weight;
    if (passed == vec3(1.0)) return;

    Surface s = surfaceAt(frame.view, p, hit, true);
    vec4 local, texel = imageLoad(lit, ivec2(xy));
    float sunlit;
    shadeInShadows(s, levelOf(hit), movingDither(pixel), local, sunlit);
    vec3 keyed = response(s, normalize(-p), frame.key) * keyLight(p) * sunlit * mix(s.openness, 1.0, 0.55);
    imageStore(lit, ivec2(xy), vec4(max(texel.rgb - keyed * stopped, texel.rgb * 0.03), texel.a));
}
