// From a pixel of the visibility buffer to the material that it shows.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL
#include "sky/weather.glsl"
#include "terrain/motion.glsl"

// The twin of textures.materialRow, which describes the fields.
struct Material {
    uint layers[3];
    uint bits;
    vec3 emission;
    uint mean;
    uint variants, firstFace, passes, motion;
};

// The twin of textures.layerRow.
struct LayerInfo {
    uint firstLater, frames;
    float framesPerSecond;
    uint motionAndCloudy;
};

// The twin of textures.faceRow.
struct ModelFace {
    vec3 centre;
    uint layer;
    vec4 toU, toV;
    vec3 normal;
};
const uint FOLIAGE = 1u << 24, LOOSE = 1u << 25, SNOWY_TREES = 1u << 26;
const uint TINT_GRASS = 1u, TINT_WATER = 3u, TINT_CLASSES = 6u, MILD_TINT = 0x87u;

layout(binding = 6, std430) readonly buffer Materials { Material materials[]; };
layout(binding = 7, std430) readonly buffer Details {
    vec4 tints[TINT_CLASSES * 256u];
    LayerInfo layerInfos[2048];
    ModelFace modelFaces[];
};
layout(binding = 8) uniform sampler2DArray colourLayers;
layout(binding = 9) uniform sampler2DArray surfaceLayers;

const float GLOW = 2.4;

struct Surface {
    vec3 position;
    vec3 facing; // The face's own normal, on the eye's side.
    vec3 normal; // With the texture's bumps.
    vec3 albedo;
    vec3 emission;
    float roughness, metal;
    float openness; // 1 less the ambient occlusion.
    float smallness; // 0 where a block is large on the screen, and 1 where it is a few pixels.
    bool foliage;
};

// A lamp is far brighter than what it lights. Near by that would burn out its texture, so it shows only once the lamp is small.
float lampDazzle(Surface s) { return 1.0 + 4.0 * frame.night * s.smallness; }

uint layerOf(uint block, uint face) {
    face = face >= DIAGONAL ? EAST : face;
    return materials[block].layers[face >> 1] >> 16u * (face & 1u) & 0xffffu;
}

// Returns the layer that shows an animated one at this moment.
uint frameOf(uint layer, float seconds) {
    if (layerInfos[layer].frames < 2u) return layer;
    uint shown = uint(fract(seconds * layerInfos[layer].framesPerSecond / float(layerInfos[layer].frames)) * float(layerInfos[layer].frames));
    return shown == 0u ? layer : layerInfos[layer].firstLater + shown - 1u;
}

// The ways that u and v run across a face, such that no side is mirrored.
void faceAxes(uint face, out vec3 u, out vec3 v) {
    bool level = face >> 1 == 1u;
    u = face >> 1 == 0u ? vec3(0.0, 0.0, face == EAST ? -1.0 : 1.0) : vec3(face == NORTH ? -1.0 : 1.0, 0.0, 0.0);
    v = level ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
}

// How many blocks of a face one pixel covers. Long thin footprints count as
// somewhat less than their length, which keeps the ground sharp.
float footprint(View view, vec3 p, vec3 facing) {
    float dist = length(p);
    return dist * view.pixelSize * inversesqrt(max(abs(dot(p, facing)) / dist, 0.01));
}

// Patches of lighter and darker ground, about 0. They depend on place alone, so every level shows the same.
// Unless it is fine, it costs one unfiltered texel.
float mottle(ivec3 block, vec3 p, float size, bool fine) {
    const int SIDE = 1024, LAST_MIP = 10;
    if (!fine) {
        int mip = clamp(int(log2(size)), 0, LAST_MIP);
        return (texelFetch(weather, (block.xz + block.y >> 1 & SIDE - 1) >> mip, mip).a - 0.5) * 1.15;
    }
    const vec3 TEXEL_BLOCKS = vec3(0.25, 2.0, 16.0);
    vec3 at = frame.place + p;
    float sum = 0.0;
    for (int i = 0; i < 3; i++) sum += textureLod(weather, (at.xz + at.y) / (TEXEL_BLOCKS[i] * SIDE), log2(size / TEXEL_BLOCKS[i])).a - 0.5;
    return sum * 0.8;
}

// Returns the hit with the material of its exact look. A row that has variants is hit with one in place of a tint.
Hit exactHit(Hit hit) {
    uint variants = materials[hit.block].variants;
    if (hit.tint - 1u < (variants & 255u)) {
        hit.block = (variants >> 8) + hit.tint - 1u;
        hit.tint = MILD_TINT;
    }
    return hit;
}

// Picks the value for level 1, 2, 3 or any coarser.
float byLevel(vec4 values, uint level) { return level < 3u ? (level < 2u ? values.x : values.y) : (level < 4u ? values.z : values.w); }

// Above 0 where the eye sees the lit flanks of trees, and below where it sees the shaded ones.
float litFlanks(vec3 p) { return -dot(normalize(p).xz, frame.key.xz); }

// Cells wider than a tree lose its flanks, which are most of what a forest shows from the side, and narrower
// ones lose the snow on its boughs. So specks of each stand in the other's place. Returns the side to show.
uint snowOrLeaves(Hit hit, ivec3 block, vec3 p) {
    // A narrow cell has sides of its own, which make up for some of that at a slant and against the light.
    float slant = length(p.xz) / max(abs(p.y) + length(p.xz) * byLevel(vec4(1.3, 1.3, 0.6, 0.4), hit.level), 1e-3);
    float lostFlanks = slant * byLevel(vec4(0.24, 1.05, 1.5, 1.8), hit.level) * max(1.0 + byLevel(vec4(1.0, 0.4, 0.2, 0.0), hit.level) * litFlanks(p), 0.0);
    float snow = hit.face == UP ? exp(-lostFlanks) : hit.level == 1u ? 0.21 : 0.0;
    return float(hash(uvec3(block >> max(hit.level, 2u) - 2u) & 255u) & 255u) < snow * 256.0 ? UP : EAST;
}

// Coarse crowns hide the browner trunks and ground between them. Wider ones lose their own shade too.
vec3 crownShade(uint level, vec3 p) {
    vec3 brown = vec3(byLevel(vec4(1.03, 1.07, 1.15, 1.15), level), 1.0, level < 3u ? 1.05 : 1.09);
    return brown * byLevel(vec4(1.04, 1.025, 1.0, 0.94), level) * (1.0 + byLevel(vec4(0.0, 0.06, 0.2, 0.36), level) * litFlanks(p));
}

Surface surfaceAt(View view, vec3 p, Hit hit, bool fine) {
    hit = exactHit(hit);
    bool modelled = compiled(MODEL_FACES) && hit.modelFace != 0u;
    ModelFace model;
    if (modelled) model = modelFaces[materials[hit.block].firstFace + hit.modelFace - 1u];
    Surface s;
    s.position = p;
    s.facing = modelled ? model.normal : faceNormal(hit.face);
    s.facing *= dot(s.facing, p) > 0.0 ? -1.0 : 1.0;
    uint bits = materials[hit.block].bits, tintClass = bits & 255u;
    float size = enabled(TEXTURES) ? footprint(view, p, s.facing) : 16.0;

    vec3 local = p + view.eyeFrac, uAxis, vAxis;
    faceAxes(hit.face, uAxis, vAxis);
    ivec3 block = ivec3(floor(local - s.facing * 0.01)) + view.eyeBlock;
    uint random = hash(uvec3(block) & 255u);
    if (hit.face == UP && (bits & LOOSE) != 0u) {
        uAxis = vec3((random & 1u) == 0u ? vec2(1.0, 0.0) : vec2(0.0, 1.0), 0.0).xzy * ((random & 2u) == 0u ? 1.0 : -1.0);
        vAxis = vec3(-uAxis.z, 0.0, uAxis.x);
    }
    uint motion = compiled(MOVING_TEXTURES) ? materials[hit.block].motion : 0u;
    vec3 flowed = local + drift(motion, local + vec3(view.eyeBlock & 15), view.seconds);
    vec2 uv = vec2(dot(flowed, uAxis), dot(flowed, vAxis));
    if (compiled(SWAYING)) uv.x += bend(motion, windPhase(block), view.seconds, fract(uv.y));

    // From afar a slope of turf or snow shows its cover, not stripes of the soil beneath.
    bool covered = (bits & LOOSE) != 0u && (hit.level > 0u || length(p) > 36.0 + float(random >> 8 & 255u) * 0.3);
    uint shown = covered ? UP : hit.face;
    if ((bits & SNOWY_TREES) != 0u) shown = snowOrLeaves(hit, block, p);
    float layer = float(layerOf(hit.block, shown));
    if (modelled) {
        // A face spans at most one block, so the nearest copy of its centre is its own.
        vec3 off = local - model.centre;
        vec4 at = vec4(off - round(off), 1.0);
        uv = vec2(dot(model.toU, at), dot(model.toV, at));
        uAxis = model.toU.xyz / max(length(model.toU.xyz), 1e-6);
        vAxis = model.toV.xyz / max(length(model.toV.xyz), 1e-6);
        layer = float(model.layer);
    }
    if (compiled(MOVING_TEXTURES)) layer = float(frameOf(uint(layer), view.seconds));
    // The mips reach the mean colour by the time a block is three pixels wide, which is before level 1 starts.
    float lod = log2(size * float(textureSize(colourLayers, 0).x) * (0.8 + size * 4.0));
    vec3 colour;
    vec4 detail;
    if (fine) {
        colour = textureLod(colourLayers, vec3(fract(uv), layer), lod).rgb;
        detail = textureLod(surfaceLayers, vec3(fract(uv), layer), lod);
    } else {
        // One texel costs software less than a blend of two mips. Each block changes mip at its own distance, which hides the step.
        int side = textureSize(colourLayers, 0).x, mip = clamp(int(lod + float(random >> 2 & 63u) / 64.0), 0, findMSB(side));
        ivec3 texel = ivec3((ivec2(floor(uv * float(side))) & side - 1) >> mip, layer);
        if (!compiled(TEXELS)) {
            mip = findMSB(side);
            texel.xy = ivec2(0);
        }
        colour = texelFetch(colourLayers, texel, mip).rgb;
        detail = texelFetch(surfaceLayers, texel, mip);
    }

    s.albedo = colour + detail.r * tints[tintClass * 256u + hit.tint].rgb;
    // A flank gets less light than a top.
    if ((bits & SNOWY_TREES) != 0u && shown != UP && hit.face == UP) s.albedo *= 0.45 + 0.25 * litFlanks(p);
    if ((bits & FOLIAGE) != 0u && hit.level > 0u && hit.face < DIAGONAL) s.albedo = min(s.albedo * crownShade(hit.level, p), 0.95);
    s.emission = detail.g > 0.0 ? s.albedo * detail.g * brightest(materials[hit.block].emission) * GLOW : vec3(0.0);
    s.albedo *= 1.0 - 0.97 * saturate(detail.g * 2.0);
    if (enabled(TEXTURES) && (bits & (LOOSE | FOLIAGE)) != 0u) {
        s.albedo *= 1.0 + (float(random >> 16) / 65536.0 - 0.5) * (tintClass != 0u ? 0.2 : 0.06) * saturate(1.0 - size * 1.5);
        float patches = clamp(mottle(block, p, size, fine), -0.6, 0.6);
        s.albedo = min(s.albedo * (tintClass != 0u ? 0.88 + patches * vec3(1.0, 0.52, 0.15) : 1.0 + patches * vec3(0.3, 0.28, 0.25)), 0.95);
        // Lava glows less than a lamp, which keeps its colour, and has a darker crust in places.
        s.emission *= max(vec3(0.27, 0.15, 0.1) + patches * vec3(0.6, 0.5, 0.4), vec3(0.04, 0.008, 0.005));
    }
    s.smallness = smoothstep(0.02, 0.22, length(p) * view.pixelSize);
    if ((bits & (LOOSE | FOLIAGE)) == 0u) s.emission *= lampDazzle(s);
    vec2 bump = (detail.ba * 2.0 - 1.0) * saturate(1.0 - size * 8.0);
    s.normal = compiled(TEXELS) ? normalize(s.facing + uAxis * bump.x + vAxis * bump.y) : s.facing;
    // Steps in a far slope would show as stripes, so their risers lean back.
    if ((bits & LOOSE) != 0u && hit.face != DOWN) s.normal = normalize(s.normal + vec3(0.0, 0.25 + 0.75 * s.smallness, 0.0));
    s.roughness = float(bits >> 8 & 255u) / 255.0;
    s.metal = float(bits >> 16 & 255u) / 255.0;
    s.foliage = (bits & FOLIAGE) != 0u;
    s.openness = enabled(OCCLUSION) ? 1.0 - 0.72 * hit.occlusion : 1.0;
    if (hit.face >= DIAGONAL && !modelled) {
        // A plant is lit like the ground that it stands on, and darker at its foot.
        s.normal = s.facing = vec3(0.0, 1.0, 0.0);
        s.albedo = min(s.albedo * 1.2, 0.95);
        s.openness = 0.7 + 0.3 * fract(local.y);
    }
    return s;
}

#endif
