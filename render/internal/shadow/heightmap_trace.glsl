// From the heights of the land, finds for each place how high the shadow over it
// reaches and how much of the sky it sees.
#include "pass/frame.glsl"
#include "shadow/heights.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2DArray heights;
layout(binding = OWN + 2) uniform sampler2DArray swept;
// The twin of heightmapData.
layout(push_constant) uniform Job {
    int level;
    float nearBlocks; // Land nearer than this is the cascades' business.
} job;

// Moves level on to a coarser one when the place lies outside it.
float heightAt(vec2 p, inout int level) {
    vec2 uv = (p - frame.heightmap[level].centre.xz) / frame.heightmap[level].widthBlocks + 0.5;
    if (inUnitSquare(uv)) return storedHeight(textureLod(heights, vec3(uv, level), 0.0));
    if (level + 1 < HEIGHTMAP_LEVELS && frame.heightmap[level + 1].widthBlocks > 0.0) level++;
    return NO_HEIGHT;
}

// The share of the sky that is above the skyline, looking a fixed way out so that levels agree.
float openness(vec2 p, float ground, float width) {
    const int BEARINGS = 6, MOST_LOOKS = 5;
    float closed = 0.0;
    for (int i = 0; ground > NO_HEIGHT && i < BEARINGS; i++) {
        float turn = float(i) * (2.0 * PI / BEARINGS), steepest = 0.0;
        int level = nonConstant(job.level);
        float reach = width * 1.5;
        for (int look = 0; look < MOST_LOOKS && (look == 0 || reach < 900.0) && ground > NO_HEIGHT; look++, reach *= 4.0) {
            turn += 0.35;
            steepest = max(steepest, (heightAt(p + vec2(cos(turn), sin(turn)) * reach, level) - ground) / (reach + 5.0));
        }
        closed += square(steepest) / (1.0 + square(steepest));
    }
    return 1.0 - closed / BEARINGS;
}

float texelBlocks() { return frame.heightmap[job.level].widthBlocks / float(textureSize(heights, 0).x); }

float shadowAt(vec2 p) {
    vec2 uv = (p - frame.heightmap[job.level].centre.xz) / frame.heightmap[job.level].widthBlocks + 0.5;
    int level = nonConstant(job.level), next = min(level + 1, HEIGHTMAP_LEVELS - 1);
    if (!inUnitSquare(uv) && frame.heightmap[next].widthBlocks > 0.0) {
        level = next;
        uv = (p - frame.heightmap[next].centre.xz) / frame.heightmap[next].widthBlocks + 0.5;
    }
    return inUnitSquare(uv) ? storedHeight(textureLod(swept, vec3(uv, level), 0.0)) : NO_HEIGHT;
}

// The heights of any shadow, of the shadow of far land and of the ground; then the share of open sky.
vec4 trace(ivec2 texel) {
    HeightmapLevel own = frame.heightmap[job.level];
    float width = texelBlocks();
    vec2 p = own.centre.xz + (vec2(texel) + 0.5) * width - own.widthBlocks * 0.5;
    float ground = storedHeight(texelFetch(heights, ivec3(texel, job.level), 0)), climb = frame.key.y / length(frame.key.xz);
    vec2 bearing = normalize(frame.key.xz);

    float least = ground - width * 4.0 - 40.0, reach = width * 1.5;
    float anyShadow = max(least, shadowAt(p + bearing * reach) - reach * climb);
    reach = max(reach, job.nearBlocks);
    float farShadow = max(least, shadowAt(p + bearing * reach) - reach * climb);
    return vec4(anyShadow, farShadow, ground, openness(p, ground, width));
}
