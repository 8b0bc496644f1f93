#version 460
// Lists, for each cell of a page's grid, the four lamps that count most there.
#include "light/far_page.glsl"

layout(local_size_x = 64) in;

// The twin of pageJob.
struct Job { uint page, level, lampCount; };
layout(binding = 0, std430) readonly buffer Jobs { Job jobs[]; };
layout(binding = 1, std430) buffer Pages { uvec2 words[]; };

struct Best {
    vec4 scores;
    uvec4 numbers;
};

// A lamp goes in before the first that it beats, and those move down.
Best with(Best best, float score, uint number) {
    bvec4 beaten = greaterThan(vec4(score), best.scores), moves = bvec4(false, beaten.xyz);
    return Best(mix(mix(best.scores, vec4(score), beaten), best.scores.xxyz, moves), mix(mix(best.numbers, uvec4(number), beaten), best.numbers.xxyz, moves));
}

void main() {
    Job job = jobs[gl_WorkGroupID.y];
    uint index = gl_GlobalInvocationID.x, first = job.page + gridCells(job.level);
    uint count = index < gridCells(job.level) ? job.lampCount : 0u;
    float cell = float(1u << job.level);
    uint bits = job.level == 0u ? 3u : 4u, last = (1u << bits) - 1u;
    vec3 size = 32.0 * cell / vec3(gridSize(job.level)), low = vec3(index & last, index >> 2u * bits, index >> bits & last) * size;
    vec3 centre = low + size * 0.5;

    Best open = Best(vec4(-1e30), uvec4(0u)), roofed = open;
    for (uint i = 0u; i < count; i++) {
        uint at = first + 4u * i;
        FarLamp lamp = unpackLamp(words[at], words[at + 1u], words[at + 2u], words[at + 3u], cell);
        vec3 way = wayTo(lamp, centre);
        float nearest = stepsAlong(max(abs(way) - size * 0.5, 0.0));
        bool reaches = nearest < LAMP_STEPS && all(lessThanEqual(lamp.litLow, low + size)) && all(greaterThanEqual(lamp.litHigh, low));
        float strength = log2(max(max(lamp.root.r, lamp.root.g), max(lamp.root.b, 1e-3)) * sqrt(lamp.coverage + 1e-3));
        float score = reaches ? strength + LOG_KEPT_PER_STEP * mix(nearest, stepsAlong(way), 0.5 / max(cell / 4.0, 1.0)) : -1e30;
        open = with(open, lamp.roofed ? -1e30 : score, i + 1u);
        roofed = with(roofed, lamp.roofed ? score : -1e30, i + 1u);
    }
    // A wall may run through the cell, so the lamps on each side of it keep two places, if they need them.
    int fromOpen = int(dot(vec4(min(open.numbers, 1u)), vec4(1.0))), fromRoofed = int(dot(vec4(min(roofed.numbers, 1u)), vec4(1.0)));
    fromOpen = min(fromOpen, max(4 - fromRoofed, 2));
    uvec4 chosen;
    for (int i = 0; i < 4; i++) chosen[i] = i < fromOpen ? open.numbers[i] : roofed.numbers[i - fromOpen];
    if (count > 0u) words[job.page + index] = chosen.xz | chosen.yw << 16;
}
