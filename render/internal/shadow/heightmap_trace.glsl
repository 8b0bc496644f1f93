// From the heights of the land, finds for each place how high the shadow over it
// reaches and how much of the sky it sees.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2DArray heights; // See storedHeight.
// The twin of heightmapData.
layout(push_constant) uniform Job {
    int level;
    int steps;
    float nearBlocks; // Land nearer than this is the cascades' business.
} job;

const float HIGHEST = 4096.0, NO_LAND = -3000.0;

float storedHeight(vec4 texel) { return NO_LAND + round(texel.r * 65535.0) / 8.0; }

// Moves level on to a coarser one when the place lies outside it.
float heightAt(vec2 p, inout int level) {
    vec2 uv = (p - frame.heightmap[level].centre.xz) / frame.heightmap[level].widthBlocks + 0.5;
    if (inUnitSquare(uv)) return storedHeight(textureLod(heights, vec3(uv, level), 0.0));
    if (level + 1 < HEIGHTMAP_LEVELS && frame.heightmap[level + 1].widthBlocks > 0.0) level++;
    return NO_LAND;
}

// The share of the sky that is above the skyline, looking a fixed way out so that levels agree.
float openness(vec2 p, float ground, float width) {
    const int BEARINGS = 6, MOST_LOOKS = 5;
    float closed = 0.0;
    for (int i = 0; ground > NO_LAND && i < BEARINGS; i++) {
        float turn = float(i) * (2.0 * PI / BEARINGS), steepest = 0.0;
        int level = nonConstant(job.level);
        float reach = width * 1.5;
        for (int look = 0; look < MOST_LOOKS && (look == 0 || reach < 900.0) && ground > NO_LAND; look++, reach *= 4.0) {
            turn += 0.35;
            steepest = max(steepest, (heightAt(p + vec2(cos(turn), sin(turn)) * reach, level) - ground) / (reach + 5.0));
        }
        closed += square(steepest) / (1.0 + square(steepest));
    }
    return 1.0 - closed / BEARINGS;
}

float texelBlocks() { return frame.heightmap[job.level].widthBlocks / float(textureSize(heights, 0).x); }

// The heights of any shadow, of the shadow of far land and of the ground; then the share of open sky.
vec4 trace(ivec2 texel) {
    HeightmapLevel own = frame.heightmap[job.level];
    float width = texelBlocks();
    vec2 p = own.centre.xz + (vec2(texel) + 0.5) * width - own.widthBlocks * 0.5;
    float ground = storedHeight(texelFetch(heights, ivec3(texel, job.level), 0)), climb = frame.key.y / length(frame.key.xz);
    vec2 bearing = normalize(frame.key.xz);

    float reach = width * 1.5, growth = pow(max(min(HIGHEST / climb, 60e3) / reach, 4.0), 1.0 / float(job.steps));
    float anyShadow = ground - width * 4.0 - 40.0, farShadow = anyShadow;
    int level = nonConstant(job.level);
    for (int i = 0; ground > NO_LAND && i < nonConstant(job.steps); i++) {
        float shadow = heightAt(p + bearing * reach, level) - reach * climb;
        anyShadow = max(anyShadow, shadow);
        farShadow = reach > job.nearBlocks ? max(farShadow, shadow) : farShadow;
        reach = max(reach * growth, reach + width * 0.7);
    }
    return vec4(anyShadow, farShadow, ground, openness(p, ground, width));
}
