#version 460
// Keeps the distances of an orthographic view, as one layer of a map of numbers from 0 to 1.
#include "material/surface.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, r16) writeonly uniform image2DArray map;
// The twin of offscreen.DepthData.
layout(push_constant) uniform Side {
    int layer;
    float atZero, atOne; // What is stored for a depth of 0 and of 1.
    float missed;        // What is stored where nothing was drawn.
    uint markLeaves;     // If 1, leaves set the lowest bit of what is stored.
} side;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    Hit hit = unpackHit(visibility[texel.y * imageSize(map).x + texel.x]);
    float stored = hit.depth > 0.0 ? mix(side.atZero, side.atOne, hit.depth) : side.missed;
    uint leaves = side.markLeaves & uint((materials[hit.block].bits & FOLIAGE) != 0u);
    imageStore(map, ivec3(texel, side.layer), vec4(float(uint(stored * 65535.0 + 0.5) | leaves) / 65535.0));
}
