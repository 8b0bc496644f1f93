#version 460
// Marches through the clouds, at half the picture's size. The result is premultiplied and hazed.
#include "shade/weather.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler3D shapes;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D clouds;

const float EXTINCTION = 0.011;

float heightInLayer(vec3 p) { return (frame.place.y + p.y - CLOUD_BASE) / CLOUD_THICKNESS; }

// Bases are flat, and the thicker the cover the higher a cloud heaps up.
float densityAt(vec3 p, bool fine) {
    float h = heightInLayer(p);
    float mass = cloudCover(weatherAt(p.xz)) * smoothstep(0.0, 0.07, h) - h * h * 0.55 - h * 0.3;
    if (mass <= 0.0) return 0.0;
    vec3 at = p + frame.place + vec3(frame.wind.x, 0.0, frame.wind.y);
    mass -= (1.0 - textureLod(shapes, at / 4096.0, 0.0).r) * 0.46;
    if (fine && mass > 0.0) mass -= (1.0 - textureLod(shapes, at.zxy * (67.0 / WEATHER_PERIOD), 0.0).r) * 0.15;
    return saturate(mass * 7.0);
}

vec3 lightInside(vec3 p, float phase, float noise) {
    float depth = 0.0, stride = 70.0;
    for (int i = 0; i < 4; i++, stride *= 2.1) depth += densityAt(p + frame.key * stride * (1.0 + noise * 0.6), false) * stride * EXTINCTION;
    // The later terms stand for light that has been scattered many times, and so gets farther in.
    float direct = exp(-depth) * phase + 0.42 * exp(-depth * 0.25) + 0.1 * exp(-depth * 0.06);
    return environment.directHigh * direct + environment.above * mix(0.62, 1.25, saturate(heightInLayer(p) * 1.8));
}

vec4 march(vec3 dir, float noise) {
    float rise = abs(dir.y) < 1e-4 ? 1e-4 : dir.y;
    vec2 bounds = (CLOUD_BASE + vec2(0.0, CLOUD_THICKNESS) - frame.place.y) / rise;
    float start = max(min(bounds.x, bounds.y), 0.0), end = min(max(bounds.x, bounds.y), start + 14e3);
    if (end <= start || start > CLOUD_REACH) return vec4(0.0);

    float cosine = dot(dir, frame.key), stride = (end - start) / float(frame.cloudSteps);
    float phase = 0.2 + 2.0 * henyeyGreenstein(cosine, 0.65) + 1.5 * henyeyGreenstein(cosine, -0.25);
    vec4 cloud = vec4(0.0);
    float meanDistance = 0.0;
    for (float dist = start + stride * noise; dist < end && cloud.a < 0.985; dist += stride) {
        float density = densityAt(dir * dist, true);
        if (density == 0.0) continue;
        float share = (1.0 - cloud.a) * (1.0 - exp(-density * stride * EXTINCTION));
        cloud += vec4(lightInside(dir * dist, phase, noise), 1.0) * share;
        meanDistance += dist * share;
    }
    if (cloud.a < 1e-4) return vec4(0.0);
    return hazeCloud(cloud / max(cloud.a, 0.985), dir * meanDistance / cloud.a, airGlow(dir));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(clouds);
    if (any(greaterThanEqual(texel, size))) return;
    vec3 dir = normalize(rayAt(frame.view, (vec2(texel) + 0.5) / vec2(size) * screenSize()));
    imageStore(clouds, texel, march(dir, movingDither(vec2(texel))));
}
