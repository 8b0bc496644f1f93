#version 460
// Keeps a picture for tiles to mirror. Alpha is the base-2 logarithm of the nearest solid face's depth.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D light;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D overview;

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    float depth = uintBitsToFloat(visibility[xy.y * frame.view.width + xy.x].y);
    imageStore(overview, ivec2(xy), vec4(textureLod(light, (vec2(xy) + 0.5) / screenSize(), 0.0).rgb, depth > 0.0 ? log2(depth) : -1000.0));
}
