// Lamp light at any distance, from the pages of lamps.
#ifndef FAR_GLSL
#define FAR_GLSL
#include "pass/frame.glsl"
#include "light/far_page.glsl"

layout(binding = 26, std430) readonly buffer LampPages { uvec2 lampWords[]; };
layout(binding = 27, std430) readonly buffer LampDirectory { ivec4 lampDirectory[]; };

const uint PROBES = 12u;
const float LAMP_LIGHT = 2.0, POINT_REACH = 11.0;

// How a point light falls off with distance.
float pointFalloff(float dist) { return square(max(1.0 - dist / POINT_REACH, 0.0)) * 2.6 / (1.0 + dist * dist * 0.12); }

// Returns a chunk's page plus one, or 0.
uint findPage(ivec3 chunk, uint level) {
    uint first = hash(uvec3(chunk.x, uint(chunk.y) << 4 | level, chunk.z)), page = 0u;
    for (uint i = 0u; i < PROBES; i++) {
        ivec4 entry = lampDirectory[first + i & frame.lampDirectoryMask];
        if (entry.xyz == chunk && (entry.w & 15) == level) page = uint(entry.w) >> 4;
        if (entry.w == 0 || page != 0u) break;
    }
    return page;
}

// The lamps that count most at a place.
struct LampList {
    uvec2 numbers; // 0 if there are none.
    uint first;    // The word of the page's first lamp.
    vec3 place;    // From the chunk's origin.
};

// facing leads out of the surface at p, which belongs to the cell behind it.
LampList lampsAt(vec3 p, vec3 facing, uint level) {
    vec3 local = p + frame.view.eyeFrac, inside = local - facing * (0.02 * float(1u << level) + length(p) * 1e-5);
    ivec3 block = ivec3(floor(inside)) + frame.view.eyeBlock, chunk = block >> 5 + level;
    uint page = findPage(chunk, level);
    ivec3 grid = gridSize(level), cell = (block >> level & 31) * grid >> 5;
    uvec2 numbers = page == 0u ? uvec2(0u) : lampWords[page - 1u + (cell.y * grid.z + cell.z) * grid.x + cell.x];
    return LampList(numbers, page - 1u + gridCells(level), local - vec3((chunk << 5 + level) - frame.view.eyeBlock));
}

// The level of the chunk that a hit lies in. Plants and models use those bits for other things.
uint levelOf(Hit hit) { return hit.face >= DIAGONAL ? 0u : hit.level; }

struct FarLight {
    vec3 spread; // What the light volume would hold here.
    vec3 points; // What point lights would add, were their lamps nearer to the eye.
    vec3 glow;   // The lamps themselves, where no cell shows them, as a share of a lamp's own brightness.
};

const FarLight NO_FAR_LIGHT = FarLight(vec3(0.0), vec3(0.0), vec3(0.0));

// A lamp is drawn on the surface behind or beneath it, at least a pixel wide, and dimmed to keep its light the same.
float lampGlow(FarLamp lamp, vec3 place, vec3 p, vec3 facing, float cell) {
    vec3 dir = normalize(p), way = wayTo(lamp, place), size = max(lamp.high - lamp.low - 1.0, 0.0);
    way.y -= clamp(way.y, -1.0, facing.y > 0.5 ? 6.0 : 1.0);
    float along = dot(way, dir), blur = max(0.4, 0.6 * length(p) * frame.view.pixelSize);
    float area = 2.0 * PI * blur * blur + 2.0 * blur * length(size) + dot(size.yzx * size.zxy, abs(dir));
    return min(lamp.glowArea / area, 1.0) * exp(-0.5 * (dot(way, way) - along * along) / (blur * blur)) * step(along, max(2.0 * cell, 6.0 * blur));
}

FarLight farLight(vec3 p, vec3 facing, uint level) {
    FarLight light = NO_FAR_LIGHT;
    if (!enabled(FAR_LAMPS)) return light;
    LampList list = lampsAt(p, facing, level);
    float cell = float(1u << level);
    vec3 front = list.place + facing * 0.5;
    for (uint i = 0u; i < 4u && list.numbers.x != 0u; i++) {
        uint at = list.first + 4u * ((list.numbers.x & 0xffffu) - 1u);
        FarLamp lamp = unpackLamp(lampWords[at], lampWords[at + 1u], lampWords[at + 2u], lampWords[at + 3u], cell);
        vec3 inRoom = min(front - lamp.litLow, lamp.litHigh - front), way = wayTo(lamp, front);
        float lit = step(-0.01, min(inRoom.x, min(inRoom.y, inRoom.z))), steps = stepsAlong(way);
        float kept = min(exp2(LOG_KEPT_PER_STEP * steps), lamp.coverage * exp2(LOG_KEPT_PER_STEP * abs(way.y)));
        // Some light gets round to a wall that faces away, but none to the roof above a lamp.
        float behind = dot(list.place - mix(lamp.low, lamp.high, step(0.0, facing)), facing) - (cell - 1.0);
        kept *= lit * (1.0 - smoothstep(10.0, LAMP_STEPS, steps)) * mix(1.0, facing.y > 0.5 ? 0.0 : 0.45, saturate(behind));
        light.spread = max(light.spread, lamp.root * kept);

        vec3 toLamp = way + facing * 0.5 + vec3(0.0, 0.1, 0.0), colour = square(lamp.root) * lit;
        float dist = length(toLamp) + 1e-3, faded = smoothstep(frame.pointRange * 0.7 - 1.0, frame.pointRange - 1.0, length((p + toLamp) * vec3(1.0, 2.0, 1.0)));
        if (lamp.point && frame.pointRange > 0.0) light.points += colour * max(dot(toLamp, facing), 0.0) / dist * pointFalloff(dist) * faded * square(square(lamp.coverage));
        light.glow = max(light.glow, colour * lampGlow(lamp, list.place, p, facing, cell));

        list.numbers = uvec2(list.numbers.x >> 16 | list.numbers.y << 16, list.numbers.y >> 16);
        if (list.numbers.x == 0u) break;
    }
    light.spread = square(light.spread) * LAMP_LIGHT;
    // By day the screen clips a lamp to little more than the ground beside it, but would not clip its light spread over a spot.
    light.glow *= enabled(SUNLESS) ? 1.0 : mix(0.15, 1.0, frame.night);
    return light;
}

#endif
