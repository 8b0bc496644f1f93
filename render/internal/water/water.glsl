// Water's surface and body.
#ifndef WATER_GLSL
#define WATER_GLSL
#include "light/light.glsl"

// rg is the slope of a tile of waves, and b the light that they focus.
layout(binding = 12) uniform sampler2D waves;

const vec3 ABSORPTION = vec3(0.34, 0.085, 0.06);

// A level position, wrapped to a period that every wave tile divides.
vec2 rippledPlace(vec3 p) { return vec2(frame.view.eyeBlock.xz & 1023) + frame.view.eyeFrac.xz + p.xz; }

// Tiles move by whole periods in the time that the clock takes to wrap.
vec3 waveTile(vec2 at, float periodBlocks, vec2 tilesPerMinute, float size) {
    float lod = log2(size * float(textureSize(waves, 0).x) / periodBlocks);
    return textureLod(waves, at / periodBlocks + tilesPerMinute * (frame.seconds / 60.0), lod).rgb - 0.5;
}

// The surface's normal, on the eye's side. Waves too small to see are left to roughness.
vec3 waterNormal(vec3 p, vec3 facing, bool fine) {
    if (!enabled(WAVES)) return facing;
    vec2 at = rippledPlace(vec3(p.x + p.y * facing.z, 0.0, p.z + p.y * facing.x));
    float size = footprint(frame.view, p, facing);
    // One tile alone would show its repeats from afar, so it is warped, and fades sooner.
    vec2 warp = abs(fract(at.yx / 128.0) - 0.5) * 11.0;
    vec2 slope = waveTile(at + warp, 32.0, vec2(1.1, 0.4), fine ? size : size * 2.0).xy * 0.3;
    if (fine) {
        slope += waveTile(at.yx, 1024.0 / 75.0, vec2(-1.3, 1.7), size).yx * 0.2;
        slope += waveTile(at, 1024.0 / 7.0, vec2(0.3, -0.4), size).xy * 0.14;
        slope += waveTile(at.yx, 1024.0, vec2(0.1, 0.05), size).yx * 0.07;
    }
    return normalize(facing + vec3(slope.x, 0.0, slope.y));
}

// The colour that deep water glows with.
vec3 waterGlow(uint tint, float sky, float sunlit) {
    vec3 light = environment.above * sky + environment.direct * frame.key.y * sunlit * 0.6;
    return tints[TINT_WATER * 256u + tint].rgb * light * vec3(0.07, 0.17, 0.16);
}

// What is left of a bed's light after coming down through one depth and back through a length of water.
vec3 throughWater(vec3 bed, float depthBlocks, float lengthBlocks, vec3 glow) {
    return bed * exp(-ABSORPTION * (depthBlocks + lengthBlocks) - 0.02 * lengthBlocks) + glow * (1.0 - exp(-0.16 * lengthBlocks));
}

bool isRunning(Hit water) { return materials[water.block].motion == FLOW; }

// Only the nearest surface of water is known. Behind a side the water seldom reaches as far as the next solid thing.
float likelyDepth(float depthBlocks, vec3 facing, bool running) { return facing.y > 0.5 ? depthBlocks : min(depthBlocks, running ? 1.0 : 5.0); }

vec3 lightOnWater(float sky, float sunlit) {
    return environment.above * sky + environment.direct * frame.key.y * sunlit * 0.6 + adapted.lamps * (1.0 - sky) + DARKEST;
}

// A shallow pool would be as clear as the sea's edge, and look like a hole in its own stream. So it takes the stream's colour.
vec3 asPool(vec3 light, vec3 p, Hit water, float depthBlocks, float sky, float sunlit) {
    if (water.level > 1u || abs(frame.place.y + p.y - SEA_LEVEL) < 0.6) return light;
    return mix(light, tints[TINT_WATER * 256u + water.tint].rgb * 0.7 * lightOnWater(sky, sunlit), 0.58 * (1.0 - smoothstep(1.0, 5.0, depthBlocks)));
}

// Running water is too shallow to have a colour of its own, and shows by the air that is stirred into it.
vec3 withFoam(vec3 light, vec3 p, vec3 facing, uint tint, float sky, float sunlit, bool fine) {
    vec2 at = rippledPlace(p);
    bool level = abs(facing.y) > 0.5;
    at = level ? at : vec2((at.x + at.y) * 2.0, (frame.place.y + p.y) * 0.25);
    float size = footprint(frame.view, p, facing) * 2.0;
    float foam = fine && enabled(WAVES) ? saturate(waveTile(at, 8.0, level ? vec2(5.0, 3.0) : vec2(0.0, 7.0), size).z * 3.0) : 0.15;
    vec3 lit = lightOnWater(sky, sunlit);
    return mix(light, mix(tints[TINT_WATER * 256u + tint].rgb * 0.7, vec3(0.8), foam * (level ? 0.35 : 0.7)) * lit, 0.65 + 0.1 * foam);
}

// The length of a ray's path down to a depth, once the surface has bent it.
float bentLength(vec3 dir, float depthBlocks) { return depthBlocks * inversesqrt(1.0 - dot(dir.xz, dir.xz) / 1.77); }

// Far waves show the eye mostly their near slopes, so a far sea mirrors higher, darker sky.
vec3 leanToEye(vec3 normal, vec3 p) { return normalize(normal - normalize(p) * 0.11 * smoothstep(20.0, 900.0, length(p))); }

float waterFresnel(vec3 dir, vec3 normal) { return 0.02 + 0.98 * fresnel(saturate(-dot(dir, normal))); }

vec3 skyward(vec3 dir) { return vec3(dir.x, abs(dir.y), dir.z); }

vec3 glitter(vec3 p, vec3 normal) {
    vec3 toEye = normalize(-p);
    float roughness = mix(0.09, 0.27, saturate(log2(length(p) / 12.0) / 7.0));
    float mirrored = waterFresnel(-toEye, normalize(toEye + frame.key));
    return environment.direct * min(highlight(normal, toEye, frame.key, roughness) * mirrored, 14.0);
}

// The colour of open water round the eye, which is brightest towards the surface and the sun.
vec3 underwaterFog(vec3 dir) {
    float depth = clamp(SEA_LEVEL - frame.place.y, 0.0, 60.0), open = sqrt(adapted.sky);
    vec3 glow = waterGlow(frame.eyeTint, open, open) * vec3(2.0, 1.9, 0.85) * exp(-ABSORPTION * depth * 0.25);
    return glow * (1.2 + 0.85 * dir.y + 2.5 * henyeyGreenstein(dot(dir, frame.key), 0.55)) + DARKEST * 0.3;
}

// The eye is in water: light from dist away, along dir. Sight ends about where level 1 starts.
vec3 seenUnderwater(vec3 light, vec3 dir, float dist) {
    float farDepth = clamp(SEA_LEVEL - frame.place.y - dir.y * min(dist, 150.0), 0.0, 60.0);
    return mix(underwaterFog(dir), light * exp(-ABSORPTION * (farDepth * 0.22 + dist * 0.2)), exp(-dist * 0.016 - square(dist * 0.014)));
}

// From below, the world shows through a round window; outside it the surface mirrors the deep.
vec3 surfaceFromBelow(vec3 above, vec3 dir, vec3 normal) {
    vec3 steep = normalize(normal * vec3(2.5, 1.0, 2.5));
    float facing = -dot(dir, steep);
    return mix(underwaterFog(dir) * (0.6 + 3.2 * square(saturate(facing + 0.25))), above * 1.5 + environment.above * adapted.sky * 0.6, smoothstep(0.5, 0.72, facing));
}

#endif
