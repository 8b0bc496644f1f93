// The surface that a model's pixel shows.
#ifndef MODELS_GLSL
#define MODELS_GLSL
#include "material/surface.glsl"
#include "models/pixels.glsl"

// Replaces the terrain's surface s, if a model is in front at this pixel.
Surface modelSurface(Surface s, uvec2 xy, uvec2 pixel) {
    if (!isModel(pixel)) return s;
    uvec2 bits = uvec2(modelTexel(ivec2(xy)).xy);
    vec2 folded = unpackSnorm4x8(bits.y).xy;
    vec3 n = vec3(folded.x, 1.0 - abs(folded.x) - abs(folded.y), folded.y);
    if (n.y < 0.0) n.xz = (1.0 - abs(n.zx)) * (step(0.0, n.xz) * 2.0 - 1.0);
    vec3 colour = pow(unpackUnorm4x8(bits.x).rgb, vec3(2.2));
    float glow = float(bits.y >> 20) / 15.0;
    s.facing = s.normal = normalize(n);
    s.albedo = min(colour, 0.9) * (1.0 - 0.9 * glow);
    s.emission = colour * glow * GLOW;
    s.roughness = 1.0 - 0.9 * float(bits.y >> 16 & 15u) / 15.0;
    s.metal = s.smallness = 0.0;
    s.openness = 1.0;
    s.foliage = false;
    return s;
}

#endif
