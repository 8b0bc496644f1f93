#version 460
// Lights every solid surface. Alpha keeps the share of sky light there, for the water above it.
#include "shadow/shadows.glsl"
#include "water/reflections.glsl"
#include "light/lamps.glsl"
#include "light/steps.glsl"
#include "models/models.glsl"
#include "post/display.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 17, std430) readonly buffer Clusters { uint clusters[]; };
layout(binding = OWN, rgba16f) writeonly uniform image2D lit;

// Both lanes add the lamps in one order, and so give the same sum.
vec3 pointLights(Surface s, vec2 pixel) {
    ivec3 cluster = ivec3(floor(s.position / CLUSTER_BLOCKS)) + CLUSTERS / 2;
    if (cluster != clamp(cluster, ivec3(0), CLUSTERS - 1)) return vec3(0.0);
    vec3 wobble = (unpackUnorm4x8(hash(uvec3(pixel, frame.age))).xyz - 0.5) * 0.3, light = vec3(0.0);
    for (uint first = 0u; first < nonConstant(frame.lampCount); first += 32u) {
        uint bits = enabled(CLUSTERED) ? clusters[clusterIndex(cluster) * 4 + int(first >> 5)] : ~0u >> 32u - min(nonConstant(frame.lampCount) - first, 32u);
        for (; bits != 0u; bits &= bits - 1u) light += lampLight(s, lamps[first + uint(findLSB(bits))], wobble);
    }
    return light;
}

// What a smooth surface mirrors: the sky, and if it is polished whatever the screen shows.
vec3 shine(Surface s, float sky, vec2 pixel) {
    vec3 dir = normalize(s.position), mirrored = reflect(dir, s.normal);
    vec3 around = mix(clearSky(mirrored), ambientLight(mirrored), saturate(s.roughness * 1.5 - mirrored.y * 2.0 * step(mirrored.y, 0.0))) * sky;
    if (enabled(REFLECTIONS) && s.roughness < 0.3) {
        vec3 blur = (unpackUnorm4x8(hash(uvec3(pixel, frame.age))).xyz - 0.5) * square(s.roughness);
        around = under(screenReflection(s.position, reflect(dir, normalize(mix(s.facing, s.normal, 0.15) + blur)), movingDither(pixel.yx)), around);
    }
    vec3 share = mix(vec3(0.04 + 0.5 * fresnel(saturate(-dot(dir, s.normal)))), s.albedo * 0.5, s.metal);
    return around * share * s.openness * (1.0 - s.roughness / 0.6) * (s.roughness < 0.3 ? 1.5 : 1.0);
}

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    uvec2 bits = visibility[xy.y * frame.view.width + xy.x];
    Hit hit = unpackHit(bits);
    if (hit.depth == 0.0) {
        imageStore(lit, ivec2(xy), vec4(0.0, 0.0, 0.0, 1.0));
        return;
    }
    vec2 pixel = vec2(xy) + 0.5;
    Surface s = modelSurface(surfaceAt(frame.view, seenAt(frame.view, pixel, hit.depth), hit, true), xy, bits);
    s = withSteps(s, hit, pixel, true, movingDither(pixel));
    vec4 local;
    float sunlit;
    vec3 light = shadeInShadows(s, levelOf(hit), movingDither(pixel), local, sunlit);
    if (s.roughness < 0.6) light += shine(s, local.a, pixel);
    if (nonConstant(frame.lampCount) > 0u) light += pointLights(s, pixel) * lampShare(local.a);
    imageStore(lit, ivec2(xy), vec4(outlined(light, s.position), local.a));
}
