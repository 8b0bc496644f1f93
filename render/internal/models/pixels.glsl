// What models leave for the shading: their pixels, their motion and their shadows.
#ifndef MODEL_PIXELS_GLSL
#define MODEL_PIXELS_GLSL
#include "pass/frame.glsl"

// For frame.modelArea: the sRGB colour; the normal, gloss and glow; and the place in the previous picture.
layout(binding = 20) uniform sampler2D modelSurfaces;
layout(binding = 21) uniform sampler2D modelShadows;

// A plant's face at the coarsest level, which no terrain has.
const uint MODEL_PIXEL = (DIAGONAL ^ 5u) << 29 | 15u << 25;
const float MODEL_SHADOW_BLOCKS = 64.0;

bool isModel(uvec2 pixel) { return enabled(MODELS) && pixel.x == MODEL_PIXEL; }

vec4 modelTexel(ivec2 xy) { return texelFetch(modelSurfaces, max(xy - frame.modelArea.xy, 0), 0); }

// previousUV for what a place in the unjittered picture shows at a distance, allowing for a model's own motion.
// mover is the pixel whose motion counts, which may be a neighbour.
vec2 previousUVOf(vec2 pixel, float dist, ivec2 mover) {
    if (!enabled(MODELS) || !isModel(visibility[mover.y * frame.view.width + mover.x])) return previousUV(rayAt(frame.view, pixel - frame.jitter) * dist);
    return modelTexel(mover).zw + (pixel - (vec2(mover) + 0.5 + frame.jitter)) / screenSize();
}

// A position's texel in the models' shadow map, and its distance along the light in blocks.
vec3 inModelShadows(vec3 p) {
    ModelShadows map = frame.modelShadows;
    return vec3(dot(map.toU, vec4(p, 1.0)), dot(map.toV, vec4(p, 1.0)), dot(map.toDepth, vec4(p, 1.0)));
}

// Whether a model's shadow may fall within some blocks of a position.
bool nearModelShadows(vec3 p, float blocks) {
    ModelShadows map = frame.modelShadows;
    vec3 at = inModelShadows(p);
    vec2 outside = (abs(at.xy - map.size * 0.5) - map.size * 0.5 + 1.0) * map.texelBlocks;
    return max(max(outside.x, outside.y), max(-at.z, at.z - map.depthBlocks - MODEL_SHADOW_BLOCKS)) < blocks && map.texelBlocks > 0.0;
}

// The share of the key light that gets past the models.
float modelShadow(vec3 p, vec3 facing) {
    ModelShadows map = frame.modelShadows;
    p += facing * map.texelBlocks * 1.5;
    if (!enabled(MODELS) || !nearModelShadows(p, 0.0)) return 1.0;
    vec3 at = inModelShadows(p);
    vec2 corner = floor(at.xy - 0.5), f = at.xy - 0.5 - corner;
    vec4 stored = textureGather(modelShadows, (corner + 1.0) / vec2(textureSize(modelShadows, 0)));
    vec4 lit = step(stored, vec4(max(1.0 - (at.z - map.texelBlocks) / map.depthBlocks, 0.0)));
    return max(mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y), smoothstep(0.5, 1.0, (at.z - map.depthBlocks) / MODEL_SHADOW_BLOCKS));
}

#endif
