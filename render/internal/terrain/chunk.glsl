// The chunk table and the list of spans to draw: twins of terrain.record and terrain.span.
#ifndef CHUNK_GLSL
#define CHUNK_GLSL

#include "terrain/view.glsl"

const uint GROUPS = 33u, GROUPS_PER_LAYER = 7u, FIRST_CAP = 21u, FIRST_PLUG = 27u;
const uint OPAQUE = 0u, CUTOUT = 1u, WATER = 2u;
const uint RESIDENT = 1u << 12, SHOWN = 1u << 13, CONTINUES = 1u << 14;
const uint SPAN_QUADS = 64u;

struct Chunk {
    ivec3 origin;
    uint level;
    uint page;
    uint firstQuad;
    uint flags;  // Bits 0-5 the caps to draw, 6-11 the plugs, then RESIDENT, SHOWN and CONTINUES.
    uint low;    // Bounds in cells, a byte an axis.
    uint high;
    uint ends[GROUPS];
    uint padding[2];
};

// Up to SPAN_QUADS quads of one layer. It is an indexed indirect draw, so both rasterisers read one list.
struct Span {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    uint firstVertex; // Four a quad.
    uint owner;       // The chunk's slot, and above bit 28 the layer.
};

const uint LAYER_SHIFT = 28u, SLOT_MASK = (1u << LAYER_SHIFT) - 1u;

// A count of work items that is also the arguments of the dispatch that consumes them, a workgroup an item.
struct Counter {
    uint run, rounds, hands;
    uint count;
};

// Items are dealt out like cards, a run at a time. Software Vulkan gives each of its threads
// an equal range of workgroups, and so a few whole hands, which take about equally long.
const uint RUN = 32u, HANDS = 8u, MAX_ROUNDS = 65535u;

uint roundsFor(uint count) { return min((count + RUN * HANDS - 1u) / (RUN * HANDS), MAX_ROUNDS); }

// In the last round this may be past the count.
uint itemOf(uvec3 group) { return (group.y * HANDS + group.z) * RUN + group.x; }

// The eye's fraction comes off last, so two chunks agree to the bit on a plane that they share.
vec3 fromEye(View v, ivec3 origin, vec3 blocks) {
    precise vec3 p = (vec3(origin - v.eyeBlock) + blocks) - v.eyeFrac;
    return p;
}

#endif
