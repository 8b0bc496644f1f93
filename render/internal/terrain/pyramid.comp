#version 460
// Builds every level of the depth pyramid at once: a workgroup owns one square of the top level.
#include "terrain/pyramid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(std430, binding = 0) readonly buffer Visibility { uvec2 visibility[]; };
layout(std430, binding = 1) writeonly buffer Pyramid { uint pyramid[]; };
layout(push_constant) uniform Push { uvec2 size; };

// Depths are positive, so their bits order as they do.
shared uint farthest[16][16];

void main() {
    uvec2 local = gl_LocalInvocationID.xy, square = gl_GlobalInvocationID.xy;
    uint depth = 0xffffffffu;
    for (uint i = 0u; i < 16u; i++) {
        uvec2 pixel = min(square * 4u + uvec2(i & 3u, i >> 2), size - 1u);
        depth = min(depth, visibility[pixel.y * size.x + pixel.x].y);
    }
    farthest[local.y][local.x] = depth;
    pyramid[pyramidIndex(size, 0u, square)] = depth;

    for (uint level = 1u; level < PYRAMID_LEVELS; level++) {
        barrier();
        uint step_ = 1u << (level - 1u);
        if (((local.x | local.y) & (2u * step_ - 1u)) == 0u) {
            depth = min(min(depth, farthest[local.y][local.x + step_]),
                        min(farthest[local.y + step_][local.x], farthest[local.y + step_][local.x + step_]));
            farthest[local.y][local.x] = depth;
            pyramid[pyramidIndex(size, level, square >> level)] = depth;
        }
    }
}
