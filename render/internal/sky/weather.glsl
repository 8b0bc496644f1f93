// Where the clouds are: as a flat layer, and as shadows on the ground.
#ifndef WEATHER_GLSL
#define WEATHER_GLSL
#include "sky/sky.glsl"

// r is cloud cover, gb its slope along x and z, and a plain fractal noise.
layout(binding = 5) uniform sampler2D weather;

// The clouds lie above the highest peaks, so that they never hide a range from below.
const float CLOUD_BASE = 4100.0, CLOUD_THICKNESS = 1900.0;
const float WEATHER_PERIOD = 65536.0;
const float CLOUD_REACH = 150e3;

vec4 weatherAt(vec2 fromEye) { return textureLod(weather, (fromEye + frame.place.xz + frame.wind) / WEATHER_PERIOD, 0.0); }

// Clouds keep the sun for a while after the ground has lost it.
vec3 cloudLight() { return frame.sun * (1.0 - 2.0 * step(frame.sun.y, -0.1)); }

float cloudCover(vec4 w) { return saturate((w.r - 0.515 + frame.cloudier) * 3.2); }

// How much of the key light gets past the clouds to a position.
float cloudShadow(vec3 p) {
    float rise = CLOUD_BASE + 300.0 - frame.place.y - p.y;
    float cover = cloudCover(weatherAt(p.xz + frame.key.xz * (rise / max(frame.key.y, 0.15))));
    return 1.0 - 0.68 * smoothstep(0.25, 0.55, cover) * saturate(rise / 300.0) * smoothstep(0.08, 0.3, frame.key.y);
}

// Turns a cloud's own light, premultiplied by its opacity, into what reaches the eye.
vec4 hazeCloud(vec4 cloud, vec3 p, vec3 glow) {
    float far = 1.0 - smoothstep(0.25, 1.0, length(p.xz) / CLOUD_REACH);
    return vec4(mix(glow * cloud.a, cloud.rgb, airTransmittance(p)), cloud.a) * far;
}

// The flat layer along a ray from the eye, as far as a limit. It is premultiplied.
vec4 flatClouds(vec3 dir, float limit, vec3 glow) {
    float dist = (CLOUD_BASE + 300.0 - frame.place.y) / (abs(dir.y) < 1e-4 ? 1e-4 : dir.y);
    vec3 p = dir * clamp(dist, 0.0, 2.0 * CLOUD_REACH);
    vec4 w = weatherAt(p.xz);
    float cover = cloudCover(w);
    vec2 slope = w.gb * 2.0 - 1.0;
    // An edge that faces the light, or the eye, stands in for a cloud's lit flank.
    float flank = saturate(0.45 - dot(slope, cloudLight().xz * 0.9 + dir.xz * 0.7));
    float lit = dir.y < 0.0 ? 0.6 + 0.3 * flank : mix(0.75, 0.06 + 0.55 * flank * flank, smoothstep(0.15, 0.65, cover));
    lit *= 0.75 + 2.0 * henyeyGreenstein(dot(dir, cloudLight()), 0.55);
    float opacity = dist > 0.0 && dist < limit ? smoothstep(0.17, 0.42, cover) * 0.97 : 0.0;
    return hazeCloud(vec4(environment.directHigh * lit + environment.above * (0.95 - 0.75 * frame.night), 1.0) * opacity, p, glow);
}

vec3 under(vec4 cloud, vec3 light) { return cloud.rgb + light * (1.0 - cloud.a); }

#endif
