#version 460
// Marks the pixels of the visibility buffer where a model is nearer than the terrain.
#include "models/pixels.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D depths;
layout(binding = OWN + 1, std430) buffer Merged { uvec2 merged[]; };

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), xy = texel + frame.modelArea.xy;
    if (any(greaterThanEqual(texel, frame.modelArea.zw))) return;
    uint index = xy.y * frame.view.width + xy.x, depth = floatBitsToUint(texelFetch(depths, texel, 0).r);
    if (depth > merged[index].y) merged[index] = uvec2(MODEL_PIXEL, depth);
}
