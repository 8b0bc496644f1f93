// The sky, and the haze between the eye and anything else.
#ifndef SKY_GLSL
#define SKY_GLSL
#include "pass/frame.glsl"
#include "sky/air.glsl"

layout(binding = 4) uniform sampler2D skyTable;

// Mist lies low, so that ranges stand out of it and one ridge parts from the next.
const vec3 MIST = vec3(0.55, 0.82, 1.35) * 2.6e-5;
const float MIST_HEIGHT = 700.0;

// The colour of endless air in a direction.
vec3 airGlow(vec3 dir) { return square(textureLod(skyTable, tableCoordinates(dir, frame.sunBearing), 0.0).rgb); }

// From higher up the sky is darker. It keeps its hue, since thinning red the most would turn a sunset green.
vec3 skyOpacity(vec3 dir) {
    if (enabled(SUNLESS)) return vec3(1.0);
    vec3 opacity = 1.0 - exp(-depthToSpace(TABLE_ALTITUDE, dir.y));
    return opacity * (1.0 - exp(-depthToSpace(frame.place.y, dir.y).g)) / opacity.g;
}

vec3 clearSky(vec3 dir) { return airGlow(dir) * skyOpacity(dir); }

// How much of the light from a position reaches the eye.
vec3 airTransmittance(vec3 p) {
    if (!enabled(HAZE)) return vec3(1.0);
    if (enabled(SUNLESS)) return vec3(exp(-frame.fogPerBlock * length(p)));
    const vec2 HEIGHTS = vec2(RAYLEIGH_HEIGHT, MIST_HEIGHT);
    vec2 climb = max(abs(p.y), 8.0) / HEIGHTS;
    vec2 density = exp(-max(frame.place.y + min(p.y, 0.0), 0.0) / HEIGHTS) * (1.0 - exp(-climb)) / climb;
    // Far air counts for less than near air. That gives depth to the next hill and
    // still leaves a range at 100 km in sight.
    float dist = length(p);
    dist *= inversesqrt(1.0 + dist / 45000.0);
    vec3 depth = (RAYLEIGH * (0.8 * density.x) + MIST * density.y) * (dist + dist * frame.hazier);
    // Blue air in golden light would be green, so under a low sun the haze is more like dust.
    return exp(-mix(depth, depth.ggg, 0.9 - 0.9 * smoothstep(0.12, 0.42, abs(frame.sun.y))));
}

// 1 near by, and 0 from just short of the edge of the world's cover.
float edgeFade(vec3 p) { return square(1.0 - square(smoothstep(0.3, 0.97, length(p.xz) / frame.horizonBlocks))); }

// Near air is lit less by a low sun than the far air that the table mostly holds, and so is bluer.
vec3 hazeColour(vec3 glow, vec3 clear) {
    if (enabled(SUNLESS)) return glow;
    return mix(environment.above * vec3(1.3, 1.8, 1.8) * (1.0 - 0.8 * frame.night), glow, saturate(1.35 - 1.5 * clear.g) * 0.8 + 0.2);
}

// Lays haze over the light from a position. behind is the sky that it would fade into.
vec3 throughHaze(vec3 light, vec3 p, vec3 glow, vec3 behind) {
    // Air in a cave is not lit.
    float lit = mix(adapted.sky, 1.0, saturate(dot(p, p) / square(300.0)));
    vec3 clear = airTransmittance(p);
    return mix(behind, mix(hazeColour(glow, clear) * lit, light, clear), edgeFade(p));
}

vec3 stars(vec3 dir) {
    // The heavens turn about a pole that stands 40 degrees high in the north.
    const vec3 POLE = vec3(0.0, 0.643, -0.766), MERIDIAN = vec3(0.0, 0.766, 0.643);
    float c = cos(frame.starAngle), s = sin(frame.starAngle), along = dot(dir, MERIDIAN);
    vec3 fixedDir = vec3(c * dir.x + s * along, c * along - s * dir.x, dot(dir, POLE));
    const float CELLS = 70.0;
    vec3 cell = floor(fixedDir * CELLS);
    vec4 random = unpackUnorm4x8(hash(uvec3(cell + CELLS)));
    vec3 star = cell + 0.25 + 0.5 * random.xyz;
    float radius = max(frame.view.pixelSize * 0.62, 0.0006);
    vec3 off = (normalize(star) - fixedDir) / radius;
    float galaxy = exp(-square(dot(fixedDir, vec3(0.62, 0.33, 0.71)) * 5.0));
    float magnitude = (0.05 + pow(random.w, 24.0)) * random.w * step(abs(length(star) - CELLS), 0.2 + 0.15 * galaxy);
    vec3 colour = mix(vec3(1.0, 0.8, 0.6), vec3(0.65, 0.8, 1.0), fract(random.x * 37.0));
    return colour * magnitude * exp(-dot(off, off)) * min(0.0017 / radius, 2.2) + vec3(0.005, 0.0055, 0.008) * galaxy;
}

vec3 moon(vec3 dir) {
    const float RADIUS = 0.028;
    vec3 off = (dir + frame.sun) / RADIUS;
    vec3 right = normalize(vec3(-frame.sun.z, 0.0, frame.sun.x));
    vec2 at = vec2(dot(off, right), dot(off, cross(right, frame.sun)));
    vec2 ragged = at + 0.09 * sin(at.yx * 9.0 + 1.0);
    float seas = 3.0 - smoothstep(0.2, 0.5, distance(ragged, vec2(-0.3, 0.25))) - smoothstep(0.15, 0.36, distance(ragged, vec2(0.35, 0.3))) -
                 smoothstep(0.1, 0.3, distance(ragged, vec2(0.1, -0.35)));
    float r = length(off);
    return vec3(0.9, 0.95, 1.0) * (1.0 - smoothstep(0.94, 1.0, r)) * (2.0 - 1.1 * saturate(seas)) + vec3(0.07, 0.09, 0.13) / (1.0 + r * r * 0.35);
}

// The sun, the moon and the stars, as they come through the air.
vec3 celestialLight(vec3 dir) {
    if (enabled(SUNLESS)) return enabled(NIGHT_SKY) ? stars(dir) * vec3(0.55, 0.35, 0.7) : vec3(0.0);
    const float SUN_RADIUS = 0.016;
    float r = distance(dir, frame.sun) / SUN_RADIUS;
    vec3 light = environment.sunDisc * ((1.0 - smoothstep(0.85, 1.0, r)) * 9.0 + 0.35 / (1.0 + r * r * 0.6)) * (1.0 - frame.night);
    if (enabled(NIGHT_SKY)) {
        float besideMoon = smoothstep(0.03, 0.08, distance(dir, -frame.sun));
        light += moon(dir) * saturate(frame.night * 3.0) + stars(dir) * square(frame.night) * besideMoon * smoothstep(0.0, 0.25, dir.y);
    }
    return light * smoothstep(0.0, 0.012, dir.y);
}

#endif
