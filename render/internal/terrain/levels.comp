#version 460
// Paints each level one flat colour that is never black, and all else black.
#include "terrain/visibility.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Visibility { uvec2 visibility[]; };
layout(binding = 1, rgba8) writeonly uniform image2D picture;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy, size = uvec2(imageSize(picture));
    if (any(greaterThanEqual(pixel, size))) return;
    uint index = pixel.y * size.x + pixel.x;
    uvec2 solid = visibility[index], water = visibility[index + size.x * size.y];
    Hit hit = unpackHit(water.y > solid.y ? water : solid);
    // Steps of the golden ratio round the hue circle keep neighbouring levels far apart.
    vec3 colour = 0.6 + 0.4 * cos(6.2831853 * (float(hit.level) * 0.618034 + vec3(0.0, 0.333, 0.667)));
    imageStore(picture, ivec2(pixel), vec4(hit.depth > 0.0 ? colour : vec3(0.0), 1.0));
}
