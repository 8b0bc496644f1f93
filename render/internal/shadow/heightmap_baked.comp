#version 460
// Traces one level of the heightmap, and keeps only what holds on the ground itself, which
// fits four bytes: the slope's normal along x and z, the share of the key light, and of the sky.
// The first level has the height in place of the last, to tell what lies under a tree.
#include "shadow/heightmap_trace.glsl"

layout(binding = OWN + 1, rgba8) writeonly uniform image2DArray heightmap;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 traced = trace(texel);
    float width = texelBlocks();
    vec3 normal = vec3(0.0, 6.0 * width, 0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        float height = storedHeight(texelFetch(heights, ivec3(clamp(texel + offset, ivec2(0), imageSize(heightmap).xy - 1), job.level), 0));
        float rise = clamp((height - traced.z) / width, -4.0, 4.0);
        // Near by, what stands up sharply is a tree or a wall, not a slope.
        bool slope = height > NO_HEIGHT && rise < (nonConstant(job.level) == 0 ? 2.2 : 5.0);
        normal.xz -= slope ? vec2(offset) * rise * width : vec2(0.0);
    }
    float sunlit = smoothstep(-width * 1.2, width * 0.2, traced.z - traced.x);
    float height = (traced.z - frame.heightmap[0].centre.y - frame.place.y) / 255.0 + 0.5;
    imageStore(heightmap, ivec3(texel, job.level), vec4(normalize(normal).xz * 0.5 + 0.5, sunlit, nonConstant(job.level) == 0 ? height : traced.w));
}
