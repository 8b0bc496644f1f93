#version 460
// Finds how high the shadow reaches over every texel of one level. A workgroup takes one line of texels that runs
// away from the light, and keeps a running maximum along it, so no caster is stepped over, however thin or far.
#include "pass/frame.glsl"
#include "shadow/heights.glsl"

const int THREADS = 64;
layout(local_size_x = THREADS) in;
layout(binding = OWN) uniform sampler2DArray heights;
layout(binding = OWN + 1, r16) uniform image2DArray swept; // The higher of the ground and its shadow.
layout(push_constant) uniform Job { int level; } job;

const float NOTHING = -1e9;
shared float highest[THREADS];

// The shadow that comes in at a place on the level's edge, from the next level.
float fromBeyond(vec2 p, vec2 bearing, float climb, int side) {
    int next = min(job.level + 1, HEIGHTMAP_LEVELS - 1);
    float width = max(frame.heightmap[next].widthBlocks, 1.0), reach = 1.5 * width / float(side);
    vec2 uv = (p + bearing * reach - frame.heightmap[next].centre.xz) / width + 0.5;
    return next > job.level && inUnitSquare(uv) ? storedHeight(imageLoad(swept, ivec3(min(ivec2(uv * float(side)), side - 1), next))) - reach * climb : NOTHING;
}

void main() {
    HeightmapLevel own = frame.heightmap[job.level];
    int side = textureSize(heights, 0).x, each = nonConstant(side / THREADS), thread = int(gl_LocalInvocationID.x);
    vec2 bearing = normalize(frame.key.xz);
    bool turned = abs(bearing.y) > abs(bearing.x);
    vec2 away = turned ? -bearing.yx : -bearing;
    float width = own.widthBlocks / float(side), climb = frame.key.y / length(frame.key.xz), fall = width * climb / abs(away.x);

    // The first turn finds each thread's highest, and the second stores, starting from those of the threads before.
    float best = NOTHING;
    for (int turn = 0; turn < 2; turn++) {
        for (int i = thread * each; i < (thread + 1) * each; i++) {
            ivec2 along = ivec2(i, int(gl_WorkGroupID.x) - side + int(float(i) * abs(away.y / away.x) + 0.5));
            if (along.y < 0 || along.y >= side) continue;
            ivec2 texel = mix(along, side - 1 - along, lessThan(away, vec2(0.0)));
            texel = turned ? texel.yx : texel;
            float height = storedHeight(texelFetch(heights, ivec3(texel, job.level), 0));
            if (along.x == 0 || along.y == 0 && away.y != 0.0) {
                height = max(height, fromBeyond(own.centre.xz + (vec2(texel) + 0.5) * width - own.widthBlocks * 0.5, bearing, climb, side));
            }
            best = max(best, height + float(i) * fall);
            if (turn == 1) imageStore(swept, ivec3(texel, job.level), heightTexel(best - float(i) * fall));
        }
        if (turn == 0) highest[thread] = best;
        barrier();
        best = NOTHING;
        for (int before = 0; turn == 0 && before < thread; before++) best = max(best, highest[before]);
    }
}
