#version 460
// Fills a repeating volume with the billows that clouds are carved from.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, rgba8) writeonly uniform image3D shapes;

// 1 at a scattered point, falling with the distance from the nearest one.
float billow(vec3 uvw, int cells) {
    vec3 p = uvw * float(cells);
    ivec3 corner = ivec3(floor(p - 0.5));
    float nearest = 1.0;
    for (int i = 0; i < 8; i++) {
        ivec3 cell = corner + (ivec3(i, i >> 1, i >> 2) & 1);
        vec3 off = vec3(cell) + 0.15 + 0.7 * unpackUnorm4x8(hash(uvec3((cell + cells) % cells + cells))).xyz - p;
        nearest = min(nearest, dot(off, off) * 1.5);
    }
    return 1.0 - nearest;
}

void main() {
    vec3 uvw = (vec3(gl_GlobalInvocationID) + 0.5) / vec3(imageSize(shapes));
    float sum = 0.0, weight = 0.56;
    for (int cells = 4; cells < 20; cells = cells * 2 + 1, weight *= 0.52) sum += billow(uvw, cells) * weight;
    imageStore(shapes, ivec3(gl_GlobalInvocationID), vec4(sum));
}
