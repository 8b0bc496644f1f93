// The visibility buffer: a uvec2 a pixel, row by row, for the nearest solid
// surface, and then as many again for the nearest water surface. y holds the
// bits of the depth and x what was hit. The rasteriser keeps the 64-bit maximum,
// so the picture cannot depend on the order of drawing. If the view has glass, each
// pixel then has a word for each of its nearest layers of that, nearest first.
#ifndef VISIBILITY_GLSL
#define VISIBILITY_GLSL

const uint EAST = 0u, WEST = 1u, UP = 2u, DOWN = 3u, SOUTH = 4u, NORTH = 5u, DIAGONAL = 6u, ANTI_DIAGONAL = 7u;

struct Hit {
    float depth;     // 0 where nothing was drawn.
    uint block;
    uint tint;
    uint face;       // Water and diagonals are also hit from behind.
    uint level;
    float occlusion; // 0 open to 1 closed.
    uint modelFace;  // Which face of the look's model it is, from 1, or 0.
};

// The face is highest, so that of two at one depth a cap's upright side loses to a top.
uint packHit(uint block, uint tint, uint face, uint level) {
    return (face ^ 5u) << 29 | level << 25 | block << 13 | tint << 5;
}

// A diagonal has no level and no occlusion, so their bits can number a model's face.
const uint MODEL_BITS = 0xf0000000u, MODEL_HIT = (ANTI_DIAGONAL ^ 5u) << 29 | 8u << 25;

bool isModelHit(uint hit) { return (hit & MODEL_BITS) == MODEL_HIT; }

const float OCCLUSION_STEPS = 31.0;

Hit unpackHit(uvec2 pixel) {
    uint w = pixel.x;
    bool model = isModelHit(w);
    return Hit(uintBitsToFloat(pixel.y), w >> 13 & 4095u, w >> 5 & 255u, (w >> 29) ^ 5u, model ? 0u : w >> 25 & 15u,
               model ? 0.0 : float(w & 31u) / OCCLUSION_STEPS, model ? w >> 20 & 0xe0u | w & 31u : 0u);
}

// Water behind a solid surface may or may not have been culled, so read it only through this.
Hit unpackWater(uvec2 water, uvec2 solid) { return unpackHit(water.y > solid.y ? water : uvec2(0u)); }

// From here on leaves have no holes, and ice is opaque.
const float CLOSING_BLOCKS_PER_PIXEL = 0.15;

// A layer of glass is 19 bits of its depth, the axis that it faces along, and 11 bits of texture layer.
// Cutting the depth short moves it back, so a solid face in the same plane hides it.
const uint GLASS_LAYERS = 4u, LEAST_DEPTH_BITS = 96u << 23;

uint packGlass(float depth, uint axisAndLayer) { return floatBitsToUint(depth) - LEAST_DEPTH_BITS >> 9 << 13 | axisAndLayer & 0x1fffu; }
float glassDepth(uint word) { return word == 0u ? 0.0 : uintBitsToFloat((word >> 13 << 9) + LEAST_DEPTH_BITS); }

vec3 faceNormal(uint face) {
    if (face >= DIAGONAL) return vec3(0.70710678, 0.0, face == DIAGONAL ? -0.70710678 : 0.70710678);
    return vec3(equal(uvec3(face >> 1), uvec3(0u, 1u, 2u))) * ((face & 1u) == 0u ? 1.0 : -1.0);
}

// Texture coordinates, with v = 0 at the top of an upright face. It is linear in p, a position
// from any block's corner; its fraction is the texel that the rasteriser tests for a cut-out.
vec2 faceUV(uint face, vec3 p) {
    uint axis = face >> 1;
    return axis == 1u ? p.xz : vec2((axis == 0u ? p.z : p.x) * (face == EAST || face == NORTH ? -1.0 : 1.0), -p.y);
}

#endif
