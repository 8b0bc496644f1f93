// A page holds the lamps that reach one chunk. It starts with a grid that has a word for each
// cell: four lamps' numbers from 1, and then 0. Four words for each lamp follow.
#ifndef FAR_PAGE_GLSL
#define FAR_PAGE_GLSL

// The light volume's light falls by about this much of its root for each step along an axis, and ends after so many.
const float LOG_KEPT_PER_STEP = -0.1633, LAMP_STEPS = 18.0;

// A coarse chunk's grid is finer, as more lamps lie in each of its cells.
ivec3 gridSize(uint level) { return level == 0u ? ivec3(8) : ivec3(16, 8, 16); }
uint gridCells(uint level) { return level == 0u ? 512u : 2048u; }

// Places are in blocks from the chunk's origin. See farLampData.
struct FarLamp {
    vec3 low, high, litLow, litHigh;
    vec3 root; // Of its light.
    float coverage, glowArea;
    bool point, roofed;
};

FarLamp unpackLamp(uvec2 a, uvec2 b, uvec2 c, uvec2 d, float cell) {
    float step = cell / 512.0, start = -48.0 * cell;
    vec4 light = unpackUnorm4x8(d.x);
    return FarLamp(vec3(a.x & 0xffffu, a.x >> 16, a.y & 0xffffu) * step + start, vec3(a.y >> 16, b.x & 0xffffu, b.x >> 16) * step + start,
                   vec3(b.y & 0xffffu, b.y >> 16, c.x & 0xffffu) * step + start, vec3(c.x >> 16, c.y & 0xffffu, c.y >> 16) * step + start,
                   light.rgb, light.a, uintBitsToFloat(d.y & ~3u), (d.y & 1u) != 0u, (d.y & 2u) != 0u);
}

// The way from a place to the middle of the nearest of a lamp's blocks.
vec3 wayTo(FarLamp lamp, vec3 from) { return clamp(from, lamp.low + 0.5, max(lamp.high - 0.5, lamp.low + 0.5)) - from; }

// Light spreads along the axes, and rounds its corners a little.
float stepsAlong(vec3 way) { return dot(abs(way), vec3(0.76)) + 0.26 * length(way); }

#endif
