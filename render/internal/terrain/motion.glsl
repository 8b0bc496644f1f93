// How blocks move. No quad does: a texture is shifted across its face, alike where its holes
// are cut and where it is shaded. So motion opens no crack, and shadows need not be redrawn.
#ifndef MOTION_GLSL
#define MOTION_GLSL

// The twins of textures.Motion.
const uint SWAY = 1u, RUSTLE = 2u, FLICKER = 3u, FLOW = 4u, SWIRL = 5u, SWAY_ON_STALK = 6u;
const float MOTION_PERIOD = 1200.0;

// Nearly a sine, of whole turns.
float wave(float turns) {
    float x = fract(turns) - 0.5;
    return x * (8.0 - 16.0 * abs(x));
}

// Everything is at rest as the clock wraps, and so in a still picture.
float liveliness(float seconds) { return min(min(seconds, MOTION_PERIOD - seconds), 1.0); }

// Where a block stands in the gusts that cross the land, in 128ths of a turn.
uint windPhase(ivec3 block) { return uint(block.x * 9 + block.z * 5) & 127u; }

// Returns how far a texture is shifted sideways at v, which is 0 at its top.
float bend(uint motion, uint phase, float seconds, float v) {
    // The shift at the foot, what the top adds, the waves from top to foot, and the turns a second.
    vec4 shape = motion == SWAY ? vec4(0.0, 0.08, 0.0, 0.4) : motion == SWAY_ON_STALK ? vec4(0.08, 0.1, 0.0, 0.4) :
                 motion == RUSTLE ? vec4(0.028, 0.0, 1.0, 0.45) : motion == FLICKER ? vec4(0.01, 0.12, 2.0, 2.1) : vec4(0.0);
    // Leaves merge into one quad, which has but one phase.
    float turns = seconds * shape.w + (motion == RUSTLE ? 0.0 : float(phase) / 128.0);
    shape.xy *= liveliness(seconds);
    return (shape.x + shape.y * (1.0 - v)) * wave(turns + shape.z * v);
}

// Returns how far a fluid's texture is shifted at a place, which may be wrapped to 16 blocks.
vec3 drift(uint motion, vec3 place, float seconds) {
    if (motion != FLOW && motion != SWIRL) return vec3(0.0);
    vec3 turns = (place.yzx + place.zxy) * 0.25 + seconds * (motion == FLOW ? vec3(0.09, 0.07, 0.11) : vec3(0.3, -0.25, 0.35));
    vec3 eddy = vec3(wave(turns.x), wave(turns.y), wave(turns.z)) * (motion == FLOW ? 0.14 : 0.3) * liveliness(seconds);
    return eddy + seconds * (motion == FLOW ? vec3(0.02, 0.25, 0.015) : vec3(0.0, -0.1, 0.0));
}

#endif
