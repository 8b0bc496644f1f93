// How light falls on a surface: the parts that need no shadow map.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL
#include "material/surface.glsl"
#include "light/far.glsl"

// The roots of lamp light (rgb) and of the share of the sky's light (a).
layout(binding = 10) uniform sampler3D lightVolume;
// rgb is the picture that the hand-held lamp projects, and a is its beam's profile.
layout(binding = 11) uniform sampler2D lampCookie;

const vec3 DARKEST = vec3(0.013, 0.015, 0.02);

// 1 well inside the light volume, falling to 0 before its nearest possible edge.
float volumeWeight(vec3 p) {
    if (!enabled(LIGHT_VOLUME)) return 0.0;
    vec3 inside = min(frame.volumeSize * 0.5 - 4.0 - abs(p), min(p - frame.volumeOrigin, frame.volumeOrigin + frame.volumeSize - p));
    return saturate(min(inside.x, min(inside.y, inside.z)) / 8.0);
}

// Lamp light and the share of sky light at a surface. far and skyBeyond stand in outside the volume.
vec4 localLight(vec3 p, vec3 facing, FarLight far, float skyBeyond) {
    // A lit cavern stays faintly lit all through, farther than light is spread.
    vec3 fill = adapted.lamps * 0.1 * smoothstep(10.0, 28.0, length(p));
    vec4 beyond = vec4(far.spread + far.points + fill * (1.0 - skyBeyond), skyBeyond);
    if (!enabled(LIGHT_VOLUME)) return beyond;
    // Sampling the middle of the cell in front of the face keeps out light from behind it.
    vec3 at = p - frame.volumeOrigin;
    at = mix(at, floor(at + facing * 0.55) + 0.5, step(0.999, abs(facing)));
    vec4 root = textureLod(lightVolume, at / frame.volumeSize, 0.0);
    return mix(beyond, vec4(square(root.rgb) * LAMP_LIGHT + far.points + fill * (1.0 - square(root.a)), square(root.a)), volumeWeight(p));
}

// With nothing better to go by, what lies just beyond the volume is as dark as the eye's own place.
float guessedSky(vec3 p) {
    return mix(smoothstep(0.0, 0.03, adapted.sky), 1.0, smoothstep(150.0, 300.0, length(p)));
}

// With no shadow map, the key light reaches what lies under the open sky.
float sunlitUnder(float sky) { return smoothstep(0.45, 0.95, sky); }

float valleyLight(float openness) { return mix(0.38, 1.03, openness); }

vec3 keyLight(vec3 p) {
    float high = saturate((frame.place.y + p.y) / 4000.0) * step(0.0, frame.sun.y);
    return mix(environment.direct, environment.directHigh, high * saturate(frame.key.y * 30.0 - 1.0));
}

vec3 ambientLight(vec3 n) {
    vec3 upright = mix(environment.leeward, environment.sunward, 0.5 + 0.5 * dot(n.xz, frame.sunBearing));
    return mix(upright, n.y > 0.0 ? environment.above : environment.leeward * 0.55, n.y * n.y);
}

float fresnel(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

// The GGX lobe with Smith's masking, times pi and the cosine.
float highlight(vec3 n, vec3 toEye, vec3 toLight, float roughness) {
    float a = max(square(roughness), 0.004), nl = max(dot(n, toLight), 0.0), nv = max(dot(n, toEye), 0.02);
    float d = square(a / (square(max(dot(n, normalize(toEye + toLight)), 0.0)) * (a * a - 1.0) + 1.0));
    return d * nl * 0.5 / mix(2.0 * nl * nv + 1e-4, nl + nv, a);
}

// What a surface sends to the eye, for each unit of light from one direction.
vec3 response(Surface s, vec3 toEye, vec3 toLight) {
    float cosine = max(dot(s.normal, toLight), 0.0);
    vec3 tint = mix(vec3(0.04), s.albedo, s.metal);
    tint += (1.0 - tint) * fresnel(saturate(dot(toEye, normalize(toEye + toLight)))) * (1.0 - s.roughness);
    vec3 gloss = tint * highlight(s.normal, toEye, toLight, max(s.roughness, 0.2)) * step(1e-4, cosine);
    if (!s.foliage) return s.albedo * cosine * (1.0 - 0.7 * s.metal) + gloss;
    // Leaves face every way within their block, and glow when lit from behind.
    float through = square(square(max(dot(-toEye, toLight), 0.0)));
    return s.albedo * (0.13 + 0.68 * cosine + vec3(0.4, 0.42, 0.1) * through) + gloss * 0.3;
}

// The hand-held lamp's light at a position, and the way back to the lamp.
vec3 handLamp(vec3 p, out vec3 toLamp) {
    const float SPREAD = 0.62, REACH = 64.0;
    vec3 right = normalize(frame.view.stepX), down = normalize(frame.view.stepY);
    vec3 from = p - (right * 0.22 + down * 0.18);
    float dist = length(from), ahead = max(dot(from, frame.view.forward), 1e-3);
    toLamp = -from / dist;
    vec4 beam = textureLod(lampCookie, vec2(dot(from, right), dot(from, down)) / (2.0 * SPREAD * ahead) + 0.5, 0.0);
    float falloff = square(saturate(1.0 - dist / REACH)) / (1.0 + square(dist / 13.0));
    return vec3(1.0, 0.9, 0.74) * (square(beam.rgb * beam.a) * 2.4 + 0.04) * falloff;
}

// Lamps would be lost in real daylight; here they only give way to it.
float lampShare(float sky) { return enabled(SUNLESS) ? 1.0 : 1.0 - 0.8 * saturate(luminance(environment.above) * 3.0) * sky; }

// All the light that leaves a surface, apart from point lights. sunlit is the share of the key light.
vec3 shadeSurface(Surface s, vec4 local, float sunlit) {
    if (enabled(SUNLESS)) local.a = max(local.a, frame.leastSky);
    vec3 toEye = normalize(-s.position), ambient = ambientLight(s.normal) * local.a;
    vec3 lamps = local.rgb * lampShare(local.a) * (0.9 + 0.1 * s.normal.y);
    vec3 light = s.albedo * (ambient + lamps + DARKEST) * s.openness + s.emission;
    light += response(s, toEye, frame.key) * keyLight(s.position) * sunlit * mix(s.openness, 1.0, 0.55);
    if (enabled(HAND_LAMP)) {
        vec3 toLamp, beam = handLamp(s.position, toLamp);
        light += s.albedo * beam * (0.15 + 0.85 * abs(dot(s.normal, toLamp)));
    }
    return light;
}

#endif
