// Shadows of the key light: cascades near by, and the land's relief out to the horizon.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL
#include "shade/light.glsl"

layout(binding = 13) uniform sampler2DArray cascades;
// The height of any shadow, of the shadow of far land, and of the ground; then the share of open sky.
layout(binding = 14) uniform sampler2DArray relief;

// Compares the four texels round a place with a plane, and blends the answers.
float shadowTap(vec2 at, int layer, vec2 centre, float depth, vec2 slope) {
    vec2 corner = floor(at - 0.5), f = at - 0.5 - corner;
    vec4 stored = textureGather(cascades, vec3((corner + 1.0) / float(textureSize(cascades, 0).x), layer));
    vec4 plane = depth + dot(corner + 0.5 - centre, slope) + vec4(slope.y, slope.x + slope.y, slope.x, 0.0);
    vec4 lit = step(plane, stored);
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
}

// Returns the share of light, and how far that answer holds (0 beyond the last cascade).
vec2 cascadeShadow(Surface s, float noise) {
    int layer = -1;
    float edge = 1.0;
    for (int i = CASCADES - 1; i >= 0; i--) {
        Cascade c = frame.cascades[i];
        vec4 p = vec4(s.position, 1.0);
        // The eye is near each cascade's centre, so distance picks one that holds the position.
        float reach = length(s.position) / max(c.texelBlocks * float(textureSize(cascades, 0).x) * 0.5, 1e-6);
        float away = max(reach * 1.15, 2.04 * max(abs(dot(c.toU, p) - 0.5), abs(dot(c.toV, p) - 0.5)));
        if (i == CASCADES - 1) edge = away;
        if (away < (i == CASCADES - 1 ? 1.0 : 1.0 - 0.15 * noise)) layer = i;
    }
    if (layer < 0) return vec2(1.0, 0.0);

    Cascade c = frame.cascades[layer];
    vec4 p = vec4(s.position + s.facing * (c.texelBlocks * 0.6 + 0.004), 1.0);
    vec2 at = vec2(dot(c.toU, p), dot(c.toV, p)) * float(textureSize(cascades, 0).x);
    vec2 slope = vec2(dot(s.facing, normalize(c.toU.xyz)), dot(s.facing, normalize(c.toV.xyz))) * c.texelBlocks /
                 max(-dot(s.facing, c.toDepth.xyz), 0.06);
    // Light gets a little way into leaves.
    float depth = dot(c.toDepth, p) - c.texelBlocks * 0.6 - (s.foliage ? 0.45 + noise * 0.8 : 0.01);
    if (s.foliage) slope = vec2(0.0);

    // A shadow softens with the distance from what casts it.
    vec2 spoke = vec2(cos(noise * 2.0 * PI), sin(noise * 2.0 * PI));
    float mapSize = float(textureSize(cascades, 0).x);
    vec4 near = min(textureGather(cascades, vec3((at + spoke * 3.0) / mapSize, layer)), textureGather(cascades, vec3((at - spoke * 3.0) / mapSize, layer)));
    float radius = clamp((depth - min(min(near.x, near.y), min(near.z, near.w))) * 0.008 / c.texelBlocks, 0.5, 4.0);
    const int TAPS = 4;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        lit += shadowTap(at + spoke * radius * sqrt((float(i) + 0.5) / TAPS), layer, at, depth, slope);
        spoke = mat2(-0.737, 0.675, -0.675, -0.737) * spoke;
    }
    return vec2(lit / TAPS, 1.0 - smoothstep(0.7, 1.0, edge));
}

struct Relief {
    float sunlit;    // By all the land.
    float farSunlit; // By land beyond the cascades' reach.
    float buried;    // Blocks below the top of the land.
    float openness;
};

// Blends between levels by noise, for temporal anti-aliasing to smooth.
Relief reliefAt(vec3 p, vec3 facing, float noise) {
    int level = -1;
    for (int i = RELIEF_LEVELS - 1; i >= 0; i--) {
        vec2 away = abs(p.xz - frame.relief[i].centre.xz);
        if (max(away.x, away.y) < frame.relief[i].widthBlocks * (0.49 - 0.12 * noise)) level = i;
    }
    if (level < 0) return Relief(1.0, 1.0, 0.0, 1.0);
    ReliefLevel own = frame.relief[level];
    float texelBlocks = own.widthBlocks / float(textureSize(relief, 0).x);
    vec3 at = p + facing * texelBlocks * 0.7 - own.centre;
    vec4 r = textureLod(relief, vec3(at.xz / own.widthBlocks + 0.5, level), 0.0);
    float soft = texelBlocks * 0.6 + 0.5;
    return Relief(smoothstep(-2.0 * soft, 0.0, at.y - r.x), smoothstep(-2.0 * soft - 8.0, 8.0, at.y - r.y),
                  r.z - at.y - texelBlocks * 2.0, r.w);
}

// Shades a surface under every kind of shadow, and gives the local light that it found.
vec3 shadeInShadows(Surface s, float noise, out vec4 local, out float sunlit) {
    Relief land = Relief(1.0, 1.0, 0.0, 1.0);
    float skyBeyond = guessedSky(s.position);
    if (enabled(FAR_SHADOWS)) {
        land = reliefAt(s.position, s.facing, noise);
        skyBeyond = mix(1.0, skyBeyond * mix(0.7, 0.15, saturate(land.buried / 60.0)), saturate(land.buried / 6.0));
    }
    local = localLight(s.position, s.facing, skyBeyond);
    vec2 near = enabled(SHADOWS) ? cascadeShadow(s, noise) : vec2(smoothstep(0.45, 0.95, local.a), volumeWeight(s.position));
    sunlit = mix(land.sunlit, near.x * land.farSunlit, near.y) * smoothstep(0.0, 0.05, local.a);
    if (enabled(FLAT_CLOUDS | VOLUME_CLOUDS)) sunlit *= cloudShadow(s.position);
    vec4 shaded = vec4(local.rgb, local.a * (enabled(OCCLUSION) ? mix(0.35, 1.0, land.openness) : 1.0));
    return shadeSurface(s, shaded, sunlit);
}

#endif
