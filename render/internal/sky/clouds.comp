#version 460
// Marches through the clouds. The result is premultiplied and hazed.
#include "sky/weather.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler3D shapes;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D clouds;

const float EXTINCTION = 0.014;
const int MOST_STEPS = 128;

float heightInLayer(vec3 p) { return (frame.place.y + p.y - CLOUD_BASE) / CLOUD_THICKNESS; }

// The most that there can be of a cloud. Bases are flat, and the thicker the cover the higher it heaps up.
float massAt(vec3 p) {
    float h = heightInLayer(p);
    return cloudCover(weatherAt(p.xz)) * smoothstep(-0.04, 0.15, h) - h * h * 0.4 - h * 0.42;
}

float hollowAt(vec3 p, float repeats) {
    vec3 at = p + frame.place + vec3(frame.wind.x, 0.0, frame.wind.y);
    return 1.0 - textureLod(shapes, at * (repeats / WEATHER_PERIOD), 0.0).r;
}

// Thin cover is carved less deeply, or only specks of it would be left.
float carvedAt(vec3 p) {
    float mass = massAt(p);
    return mass - 0.13 - hollowAt(p, 17.0) * (0.1 + 0.75 * saturate(mass));
}

vec3 lightInside(vec3 p, float density, float phase, float noise) {
    float depth = density * 25.0 * EXTINCTION, stride = 60.0;
    for (int i = 0; i < 4; i++, stride *= 2.3) {
        vec3 at = p + cloudLight() * stride * (1.0 + noise * 0.7);
        depth += saturate((carvedAt(at) - (i < 2 ? hollowAt(at, 73.0) : 0.4) * 0.2) * 8.0) * stride * EXTINCTION;
    }
    // The later terms stand for light that has been scattered many times, and so gets farther in.
    float direct = exp(-depth) * phase + 0.4 * exp(-depth * 0.28) + 0.09 * exp(-depth * 0.06);
    return environment.directHigh * direct + environment.above * (1.0 - 0.8 * frame.night) * mix(0.52, 1.15, saturate(heightInLayer(p) * 2.0));
}

vec4 march(vec3 dir, float noise) {
    float rise = abs(dir.y) < 1e-4 ? 1e-4 : dir.y;
    vec2 bounds = (CLOUD_BASE + vec2(0.0, CLOUD_THICKNESS) - frame.place.y) / rise;
    float start = max(min(bounds.x, bounds.y), 0.0), end = min(max(bounds.x, bounds.y), min(start + 45e3, CLOUD_REACH));
    if (end <= start) return vec4(0.0);

    // Steps lengthen with distance, so that a cloud close by is as finely drawn as a far one.
    const float NEAREST = 1500.0;
    float growth = pow((end + NEAREST) / (start + NEAREST), 1.0 / float(frame.cloudSteps));
    float dist = (start + NEAREST) * pow(growth, noise) - NEAREST, meanDistance = 0.0;
    float cosine = dot(dir, cloudLight()), phase = 0.28 + 1.3 * henyeyGreenstein(cosine, 0.7) + 1.2 * henyeyGreenstein(cosine, -0.25);
    vec4 cloud = vec4(0.0);
    int steps = min(nonConstant(int(frame.cloudSteps)), MOST_STEPS);
    for (int i = 0; i < steps && cloud.a < 0.985; i++) {
        // Crossing clear air in a loop of its own keeps neighbouring rays from waiting on each other's lighting.
        float carved = 0.0;
        for (; i < steps && (carved = carvedAt(dir * dist)) <= 0.04; i++) dist = (dist + NEAREST) * growth - NEAREST;
        if (i >= steps) break;
        vec3 p = dir * dist;
        float density = saturate((carved - hollowAt(p, 73.0) * 0.2 - (hollowAt(p, 281.0) - 0.35) * 0.09) * 6.0) * saturate(carved * 25.0 - 1.0);
        float stride = (dist + NEAREST) * (growth - 1.0), share = (1.0 - cloud.a) * (1.0 - exp(-density * stride * EXTINCTION));
        cloud += vec4(lightInside(p, density, phase, noise), 1.0) * share;
        meanDistance += dist * share;
        dist += stride;
    }
    if (cloud.a < 1e-4) return vec4(0.0);
    return hazeCloud(cloud / max(cloud.a, 0.985), dir * meanDistance / cloud.a, airGlow(dir));
}

// Clouds lie above all terrain, so from beneath them a ray that meets any needs no march.
bool hidden(vec2 pixel) {
    bool solid = frame.place.y < CLOUD_BASE;
    for (int i = 0; i < 4; i++) {
        uvec2 xy = uvec2(clamp(pixel + vec2(i & 1, i >> 1) * 6.0 - 3.0, vec2(0.0), screenSize() - 1.0));
        solid = visibility[xy.y * frame.view.width + xy.x].y != 0u && solid;
    }
    return solid;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(clouds);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 pixel = (vec2(texel) + 0.5) / vec2(size) * screenSize();
    imageStore(clouds, texel, hidden(pixel) ? vec4(0.0) : march(normalize(rayAt(frame.view, pixel)), movingDither(vec2(texel))));
}
