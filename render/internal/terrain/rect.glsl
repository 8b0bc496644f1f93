// Turns a quad into a rectangle in space, and finds what a pixel sees of it.
// Every rasteriser decides a pixel with the same exact ray test, which leaves no
// pinhole where quads of different sizes meet.
#ifndef RECT_GLSL
#define RECT_GLSL

#include "terrain/visibility.glsl"
#include "terrain/chunk.glsl"
#include "terrain/motion.glsl"

layout(std430, binding = 0) readonly buffer Views { View view; };

// A rectangle in its own axes: x along its normal, y across and z up or along.
struct Rect {
    float plane;
    vec2 low, high;
    vec2 cellOrigin;
    float perCell;  // 1 / the width of a cell.
    uint hit;       // packHit's result, with the layer in its low bits.
    uint occlusion; // Or the low bits of a model face's number.
    uint mask;      // Where its holes lie in Masks, with flags; 0 for none.
    mat3 axes;      // For a model's face: its own axes, the last two in the units of its texture.
};

// A mask is an address in Masks, a phase and a motion for it; or else what is kept of a layer of glass.
const uint MASK_IS_DENSE = 1u << 31, MASK_IS_GLASS = 1u << 30, MASK_ADDRESS = 0xfffffu, PHASE_SHIFT = 20u, MOTION_SHIFT = 27u;

layout(constant_id = 2) const bool DRAWS_MODEL_FACES = true;

bool isModelFace(Rect r) { return DRAWS_MODEL_FACES && isModelHit(r.hit); }
uint rectFace(Rect r) { return (r.hit >> 29) ^ 5u; }
uint rectLayer(Rect r) { return r.hit & 3u; }

vec3 toFaceAxes(uint face, vec3 p) {
    uint axis = face >> 1;
    float slant = face == DIAGONAL ? p.x - p.z : p.x + p.z;
    return axis == 0u ? p.xzy : axis == 1u ? p.yxz : vec3(axis == 2u ? p.z : slant, p.xy);
}

vec3 toRectAxes(Rect r, vec3 p) { return isModelFace(r) ? p * r.axes : toFaceAxes(rectFace(r), p); }

vec3 fromRectAxes(Rect r, vec3 q) {
    uint face = rectFace(r), axis = face >> 1;
    float slant = face == DIAGONAL ? q.y - q.x : q.x - q.y;
    if (isModelFace(r)) return r.axes * (q / vec3(1.0, dot(r.axes[1], r.axes[1]), dot(r.axes[2], r.axes[2])));
    return axis == 0u ? q.xzy : axis == 1u ? q.yxz : vec3(q.yz, axis == 2u ? q.x : slant);
}

#ifdef DECODES_QUADS
layout(std430, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
// terrain.lookTable describes the layout.
layout(std430, binding = 2) readonly buffer Looks { uint looks[]; };
const uint FIRST_ROW = 1024u, LOOK_WORDS = 8u, FACE_WORDS = 12u;

// The heights of world.Fill's upper eight values, a byte each.
const uvec2 FIXED_HEIGHTS = uvec2(63u | 64u << 8 | 69u << 16 | 83u << 24, 61u | 57u << 8 | 47u << 16 | 23u << 24);

// What a quad needs to know of its chunk. id is Span.owner.
struct Owner {
    ivec3 origin;
    uint level, id;
};

Owner ownerOf(uint id) { return Owner(chunks[id & SLOT_MASK].origin, chunks[id & SLOT_MASK].level, id); }

uint lookOf(uvec2 quad) {
    uint row = looks[FIRST_ROW + (quad.y & 4095u)], variant = quad.y >> 16 & 255u;
    return (row >> 8) + (variant <= (row & 255u) ? variant * LOOK_WORDS : 0u);
}

vec3 vectorAt(uint at) { return uintBitsToFloat(uvec3(looks[at], looks[at + 1u], looks[at + 2u])); }

// Makes the rectangle one face of its look's model. A mesh that outlives a change of model draws what is left of it.
void takeModelFace(inout Rect r, uint look, uint number, vec3 cellCorner) {
    uint faces = looks[look + 7u], at = (faces >> 8) + (min(number, faces & 255u) - 1u) * FACE_WORDS;
    vec3 across = vectorAt(at + 3u), up = vectorAt(at + 6u), extent = vectorAt(at + 9u);
    r.axes = mat3(normalize(cross(up, across)), across, up);
    vec3 corner = (cellCorner + vectorAt(at)) * r.axes;
    r.plane = number <= (faces & 255u) ? corner.x : 0.0;
    r.low = r.cellOrigin = corner.yz;
    r.high = corner.yz + extent.xy;
    r.hit = r.hit & 0x01ffffffu | MODEL_HIT | number >> 5 << 25;
    r.occlusion = number & 31u;
    r.mask = looks[at + 11u];
}

Rect decode(View v, uvec2 quad, Owner owner) {
    ivec3 origin = owner.origin;
    uint level = owner.level;
    uint face = quad.x >> 28 & 7u, axis = face >> 1, fill = quad.y >> 12 & 15u;
    float cell = float(1u << level);

    vec3 base = vec3(uvec3(quad.x) >> uvec3(0u, 6u, 12u) & 63u) - 1.0;
    vec2 size = vec2(uvec2(quad.x) >> uvec2(18u, 23u) & 31u) + 1.0;
    vec3 low = base;
    vec3 high = base + (axis == 0u ? vec3(1.0, size.yx) : axis == 1u ? vec3(size.x, 1.0, size.y) : vec3(size, 1.0));
    if (quad.x >> 31 != 0u) {
        uint box = looks[quad.x >> 18 & 1023u];
        low = base + vec3(uvec3(box) >> uvec3(0u, 5u, 10u) & 31u) / 16.0;
        high = base + vec3(uvec3(box) >> uvec3(15u, 20u, 25u) & 31u) / 16.0;
    } else if (fill >= 8u) {
        uint height = (fill < 12u ? FIXED_HEIGHTS.x : FIXED_HEIGHTS.y) >> (fill & 3u) * 8u & 255u;
        high.y = float(int(height) - origin.y) / cell;
    } else if (fill != 0u) {
        high.y -= 1.0 - float(fill) / 8.0;
    }

    vec3 corner = fromEye(v, origin, base * cell);
    vec3 a = toFaceAxes(face, fromEye(v, origin, low * cell));
    vec3 b = toFaceAxes(face, fromEye(v, origin, high * cell));
    Rect r;
    r.plane = (face & 1u) == 0u ? b.x : a.x;
    if (face >= DIAGONAL) r.plane = toFaceAxes(face, corner).x + (face == DIAGONAL ? 0.0 : cell);
    r.low = a.yz;
    r.high = b.yz;
    r.cellOrigin = toFaceAxes(face, corner).yz;
    r.perCell = 1.0 / cell;
    r.hit = packHit(quad.y & 4095u, quad.y >> 16 & 255u, face, level) | owner.id >> LAYER_SHIFT;
    r.occlusion = quad.y >> 24;
    r.mask = 0u;
    r.axes = mat3(1.0);
    bool modelled = DRAWS_MODEL_FACES && quad.x >> 31 != 0u && r.occlusion != 0u;
    if (modelled || rectLayer(r) == CUTOUT) {
        uint look = lookOf(quad);
        r.mask = looks[look + min(face, DIAGONAL)];
        if (modelled) takeModelFace(r, look, r.occlusion, corner);
        if (r.mask != 0u) r.mask |= windPhase(origin + ivec3(base)) << PHASE_SHIFT;
        // A view with no glass, such as the sun's, is stopped by what is cloudy.
        if (v.hasGlass == 0u && r.mask >= (MASK_IS_DENSE | MASK_IS_GLASS)) r.mask = 0u;
    }
    return r;
}

bool facesAway(View v, Rect r) {
    uint face = rectFace(r);
    float toward = isOrthographic(v) ? toRectAxes(r, v.forward).x : r.plane;
    bool twoSided = face >= DIAGONAL && !isModelFace(r) || rectLayer(r) == WATER;
    return toward == 0.0 || (v.hasGlass == 0u && (r.mask & MASK_IS_GLASS) != 0u) || (!twoSided && (toward > 0.0) == ((face & 1u) == 0u));
}
#endif

#ifdef WRITES_PIXELS
// The holes in cut-out faces, a bit a texel.
layout(std430, binding = 3) readonly buffer Masks { uint masks[]; };

// The twin of terrain.rasterPush.
layout(push_constant) uniform Push {
    uint counter;
    uint firstSpan;
    uint smallPixels;
    uint hitPass;
};

#ifdef TWO_PASSES
layout(std430, binding = 4) buffer Visibility { uint visibility[]; };

// Without 64-bit atomics everything is drawn twice by one pipeline, which therefore finds the same depths.
// The first pass keeps the nearest depth, and the second the greatest hit at that depth.
void keepNearest(uint index, uint hit, uint depth) {
    if (hitPass != 0u) {
        if (visibility[2u * index + 1u] == depth) atomicMax(visibility[2u * index], hit);
    } else if (atomicMax(visibility[2u * index + 1u], depth) < depth) {
        atomicMin(visibility[2u * index], 0u); // An earlier phase of culling may have left a hit that is now hidden.
    }
}
#else
layout(std430, binding = 4) buffer Visibility { uint64_t visibility[]; };

void keepNearest(uint index, uint hit, uint depth) { atomicMax(visibility[index], packUint2x32(uvec2(hit, depth))); }
#endif

// The same buffer, whose planes of glass need only 32-bit atomics.
layout(std430, binding = 9) buffer VisibilityWords { uint visibilityWords[]; };
layout(constant_id = 1) const bool DRAWS_GLASS = true;

// Each place keeps the greater word and hands the lesser on, so the nearest layers end up in
// order, however the threads run. A word that is there already changes nothing.
void keepGlass(uint first, uint word) {
    for (uint i = 0u; i < GLASS_LAYERS && word != 0u; i++) {
        uint held = atomicMax(visibilityWords[first + i], word);
        word = held == word ? 0u : min(held, word);
    }
}

const uint MASK_SIZE = 32u;

// A few units in the last place, for each block of distance.
const float TOLERANCE = 2e-6;

// The view's rays in a rectangle's axes.
struct Rays {
    vec3 corner, stepX, stepY, forward;
};

Rays raysFor(View v, Rect r) { return Rays(toRectAxes(r, v.corner), toRectAxes(r, v.stepX), toRectAxes(r, v.stepY), toRectAxes(r, v.forward)); }

bool isHole(View v, uint mask, uint face, vec2 inCell) {
    vec2 uv = mix(inCell, 1.0 - inCell, bvec2(face == EAST || face == NORTH, face >> 1 != 1u));
    uv.x = min(uv.x, 0.9999) + bend(mask >> MOTION_SHIFT & 7u, mask >> PHASE_SHIFT & 127u, v.seconds, uv.y);
    uvec2 texel = min(uvec2(vec2(fract(uv.x), uv.y) * float(MASK_SIZE)), MASK_SIZE - 1u);
    return (masks[(mask & MASK_ADDRESS) + texel.y] >> texel.x & 1u) == 0u;
}

void drawPixel(View v, Rect r, Rays rays, uint mask, uvec2 pixel) {
    bool ortho = isOrthographic(v);
    vec2 centre = vec2(pixel) + 0.5;
    precise vec3 varying_ = rays.corner + centre.x * rays.stepX + centre.y * rays.stepY;
    vec3 from = ortho ? varying_ : vec3(0.0), along = ortho ? rays.forward : varying_;
    precise float dist = (r.plane - from.x) / along.x;
    precise vec2 at = from.yz + dist * along.yz;
    precise float slack = TOLERANCE * (ortho ? abs(dist) + v.pixelSize * float(v.width) : dist);
    // What lies before an orthographic view's near plane still casts a shadow.
    precise float depth = ortho ? min(1.0 - dist * v.depthScale, 1.0) : NEAR / dist;
    if (!(all(greaterThanEqual(at, r.low - slack)) && all(lessThanEqual(at, r.high + slack)) && depth > 0.0 && depth <= 1.0)) return;

    // Clamped, a hit in the slack does not wrap round to the cell's far side.
    precise vec2 cells = (at - r.cellOrigin) * r.perCell;
    precise vec2 last = (r.high - r.cellOrigin) * r.perCell - 0.001;
    vec2 inCell = fract(clamp(cells, vec2(0.0), last));
    // Holes much smaller than a pixel only sparkle, so a dense mask closes, as it does at coarser levels.
    if (mask != 0u && (mask < MASK_IS_DENSE || (ortho ? v.pixelSize : v.pixelSize * dist) <= CLOSING_BLOCKS_PER_PIXEL)) {
        if (DRAWS_GLASS && (mask & MASK_IS_GLASS) != 0u) {
            keepGlass(GLASS_LAYERS * ((v.height + pixel.y) * v.width + pixel.x), packGlass(depth, mask));
            return;
        }
        if (isHole(v, mask, rectFace(r), inCell)) return;
    }

    vec4 corners = vec4(uvec4(r.occlusion) >> uvec4(0u, 2u, 4u, 6u) & 3u) * (OCCLUSION_STEPS / 3.0);
    precise vec2 rows = corners.xz + (corners.yw - corners.xz) * inCell.x;
    precise float occlusion = rows.x + (rows.y - rows.x) * inCell.y + 0.5;
    uint index = (pixel.y + (rectLayer(r) == WATER ? v.height : 0u)) * v.width + pixel.x;
    keepNearest(index, r.hit & ~31u | (isModelFace(r) ? r.occlusion : uint(occlusion)), floatBitsToUint(depth));
}
#endif

#endif
