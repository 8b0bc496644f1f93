#version 460
// Keeps the distances of an orthographic view, as one layer of a map of numbers from 0 to 1.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, r16) writeonly uniform image2DArray map;
// The twin of offscreen.DepthData.
layout(push_constant) uniform Side {
    int layer;
    float atZero, atOne; // What is stored for a depth of 0 and of 1.
    float missed;        // What is stored where nothing was drawn.
} side;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float depth = uintBitsToFloat(visibility[texel.y * imageSize(map).x + texel.x].y);
    imageStore(map, ivec3(texel, side.layer), vec4(depth > 0.0 ? mix(side.atZero, side.atOne, depth) : side.missed));
}
