// Sky light beyond the light volume: what lies under rock or a roof is dark, the more so the farther in.
#ifndef ROOFS_GLSL
#define ROOFS_GLSL
#include "pass/frame.glsl"
#include "shadow/heights.glsl"

layout(binding = 28) uniform sampler2DArray landHeights;

// How far a position lies below the land, less what a coarser level of terrain may be out by. It goes by the
// lowest of four texels, so that no open slope counts as covered. Leaves cover only what is below the tallest tree.
float belowRoof(vec3 p, int level) {
    const float TREE_BLOCKS = 32.0;
    vec4 heights = textureGather(landHeights, vec3((p.xz - frame.heightmap[level].centre.xz) / frame.heightmap[level].widthBlocks + 0.5, level));
    heights = storedHeights(heights);
    heights -= vec4(ivec4(heights * 8.0) & 1) * TREE_BLOCKS;
    return min(min(heights.x, heights.y), min(heights.z, heights.w)) - frame.place.y - p.y - 0.5 - length(p) * 0.008;
}

// The eye sees a place through some opening, so the way towards the eye tells how far in it is.
float skyUnderRoofs(vec3 p, vec3 facing, int level) {
    const vec4 BLOCKS = vec4(0.0, 2.5, 6.0, 14.0), SKY = vec4(0.55, 0.25, 0.08, 0.015);
    vec3 toEye = normalize(-p);
    float sky = 1.0, covered = 1.0;
    for (int i = 0; i < 4 && covered > 0.0; i++) {
        covered *= saturate(belowRoof(p + facing * 0.6 + toEye * BLOCKS[i], level));
        sky = mix(sky, SKY[i], covered);
    }
    return sky;
}

// The same from one look, which takes a thick roof for a deep cave. It looks from beyond any eaves.
float roughSkyUnderRoofs(vec3 p, vec3 facing, int level) {
    float below = belowRoof(p + facing * 0.6 - normalize(p) * 3.0, level);
    return mix(1.0, mix(0.2, 0.04, saturate(below / 24.0)), saturate(below));
}

#endif
