#version 460
// Decides what to draw, a thread a chunk, and lists it as spans for each page.
// terrain.cpuLane is its twin without the occlusion test.
#include "terrain/chunk.glsl"
#include "terrain/pyramid.glsl"

layout(local_size_x = 64) in;

// EARLY lists what was seen in the last frame. LATE tests all against the depth
// that this left, and lists the rest, so nothing appears a frame late.
const uint ONLY = 0u, EARLY = 1u, LATE = 2u;
layout(constant_id = 0) const uint phase = ONLY;

const uint MAX_PAGES = 32u;

struct Counts { uint resident, visible, rejected, covered, quads, occludedQuads; };

layout(std430, binding = 0) readonly buffer Views { View view; };
layout(std430, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
layout(std430, binding = 2) readonly buffer Pages { uint firstSpans[MAX_PAGES]; };
layout(std430, binding = 3) readonly buffer Pyramid { uint pyramid[]; };
layout(std430, binding = 4) buffer History { uint seen[]; };
layout(std430, binding = 5) buffer Counters { Counter counters[MAX_PAGES]; };
layout(std430, binding = 6) writeonly buffer Spans { Span spans[]; };
layout(std430, binding = 7) buffer Levels { Counts counts[]; };

layout(push_constant) uniform Push {
    uint slots;
    uint water;
    float reachBlocks;
};

vec3 unpackCells(uint bytes) { return vec3(uvec3(bytes) >> uvec3(0u, 8u, 16u) & 255u); }

// The most that a linear function reaches over a box.
float reach(vec4 f, vec3 low, vec3 high) { return dot(f.xyz, mix(low, high, greaterThan(f.xyz, vec3(0.0)))) + f.w; }

bool inFrustum(View v, vec3 low, vec3 high) {
    vec4 w = isOrthographic(v) ? vec4(0.0, 0.0, 0.0, 1.0) : vec4(v.forward, 0.0);
    return min(min(min(reach(v.toPixelX, low, high), reach(w * float(v.width) - v.toPixelX, low, high)),
                   min(reach(v.toPixelY, low, high), reach(w * float(v.height) - v.toPixelY, low, high))),
               min(reach(w, low, high), reach(vec4(-v.forward, reachBlocks), low, high))) >= 0.0;
}

bool occluded(View v, vec3 low, vec3 high) {
    float nearest = -reach(vec4(-v.forward, 0.0), low, high);
    if (nearest <= NEAR) return false;
    vec4 box = vec4(1e9, 1e9, -1e9, -1e9);
    for (int i = 0; i < 8; i++) {
        vec2 pixel = project(v, mix(low, high, bvec3(i & 1, i & 2, i & 4))).xy;
        box = vec4(min(box.xy, pixel), max(box.zw, pixel));
    }
    uvec2 size = uvec2(v.width, v.height);
    uvec4 pixels = uvec4(clamp(box, vec4(0.0), vec4(size - 1u, size - 1u)));
    // Up to eight squares each way fit the box more tightly than the usual two.
    uint extent = max(pixels.z - pixels.x, pixels.w - pixels.y);
    uint level = uint(clamp(findMSB(extent) - 2 - int(PYRAMID_SHIFT), 0, int(PYRAMID_LEVELS) - 1));
    uvec4 squares = pixels >> (level + PYRAMID_SHIFT);
    uint depth = floatBitsToUint(depthOf(v, nearest) * 1.0001);
    for (uint y = squares.y; y <= squares.w; y++)
        for (uint x = squares.x; x <= squares.z; x++)
            if (pyramid[pyramidIndex(size, level, uvec2(x, y))] <= depth) return false;
    return true;
}

// Returns a bit for each side, and one for the diagonals, that may face the eye from somewhere in a box.
uint facing(View v, vec3 low, vec3 high) {
    if (isOrthographic(v)) low = high = v.forward;
    uvec3 bits = uvec3(lessThan(low, vec3(0.0))) | uvec3(greaterThan(high, vec3(0.0))) << 1;
    return bits.x | bits.y << 2 | bits.z << 4 | 64u;
}

uint groupStart(uint slot, uint group) { return group == 0u ? 0u : chunks[slot].ends[group - 1u]; }

// Lists a chunk's groups if asked to, and returns how many quads they hold.
// Groups that adjoin in one layer share spans, which keeps the rasteriser's threads busy.
uint listGroups(uint slot, uvec2 groups, bool listing) {
    uint page = chunks[slot].page, total = 0u, runStart = 0u, runEnd = 0u, runLayer = OPAQUE;
    for (uint group = 0u; group <= GROUPS; group++) {
        uint start = 0u, end = 0u, layer = group < FIRST_CAP ? group / GROUPS_PER_LAYER : OPAQUE;
        if (group < GROUPS) {
            if (((group < FIRST_CAP ? groups.x >> group : groups.y >> (group - FIRST_CAP)) & 1u) == 0u) continue;
            start = groupStart(slot, group);
            end = chunks[slot].ends[group];
            if (start == end) continue;
            total += end - start;
            if (start == runEnd && layer == runLayer) { runEnd = end; continue; }
        }
        if (listing && runEnd > runStart) {
            uint count = (runEnd - runStart + SPAN_QUADS - 1u) / SPAN_QUADS;
            uint at = atomicAdd(counters[page].count, count);
            atomicMax(counters[page].rounds, roundsFor(at + count));
            at += firstSpans[page];
            for (uint quad = runStart; quad < runEnd; quad += SPAN_QUADS)
                spans[at++] = Span(6u * min(runEnd - quad, SPAN_QUADS), 1u, 0u, 4u * (chunks[slot].firstQuad + quad), slot | runLayer << LAYER_SHIFT);
        }
        runStart = start;
        runEnd = end;
        runLayer = layer;
    }
    return total;
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= slots) return;
    uint flags = chunks[slot].flags, level = chunks[slot].level;
    bool counted = phase == LATE;
    uint one = uint((flags & CONTINUES) == 0u);
    bool drawnEarly = phase != ONLY && seen[slot] != 0u;
    if ((flags & RESIDENT) == 0u || (phase == EARLY && !drawnEarly)) return;
    if (counted) atomicAdd(counts[level].resident, one);
    if ((flags & SHOWN) == 0u) {
        if (counted) atomicAdd(counts[level].covered, one);
        // It is drawn early when it first replaces another level, so that the depth has no hole there.
        if (counted) seen[slot] = 1u;
        return;
    }

    View v = view;
    float cell = float(1u << level);
    bool walled = (flags & 4095u) != 0u;
    vec3 low = fromEye(v, chunks[slot].origin, (walled ? vec3(0.0) : unpackCells(chunks[slot].low)) * cell - cell / 16.0);
    vec3 high = fromEye(v, chunks[slot].origin, (walled ? vec3(32.0) : unpackCells(chunks[slot].high)) * cell + cell / 16.0);
    bool visible = inFrustum(v, low, high);
    bool hidden = visible && phase == LATE && occluded(v, low, high);
    if (phase == LATE) seen[slot] = uint(visible && !hidden);

    uint quads = 0u;
    if (visible) {
        uint sides = facing(v, low, high);
        uint inward = (sides & 0x15u) << 1 | (sides & 0x2au) >> 1;
        uint faces = sides | sides << GROUPS_PER_LAYER | (water != 0u ? 127u << WATER * GROUPS_PER_LAYER : 0u);
        quads = listGroups(slot, uvec2(faces, flags & (sides & 63u | inward << 6)), phase == LATE ? !hidden && !drawnEarly : true);
    }
    if (!counted) return;
    if (visible && (drawnEarly || !hidden)) {
        atomicAdd(counts[level].visible, one);
        atomicAdd(counts[level].quads, quads);
    } else {
        atomicAdd(counts[level].rejected, one);
        atomicAdd(counts[level].occludedQuads, quads);
    }
}
