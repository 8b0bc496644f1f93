#version 460
// Blends glass into a floating-point picture, in place.
#include "water/reflections.glsl"
#include "shadow/shadows.glsl"
#include "glass/glass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, rgba16f) uniform image2D picture;
layout(constant_id = 1) const bool BEHIND_WATER = false;

vec3 shadeGlass(Surface s, out float sky, out float sunlit) {
    vec4 local;
    vec3 light = shadeInShadows(s, 0u, movingDither(vec2(gl_GlobalInvocationID.xy)), local, sunlit);
    sky = local.a;
    return light;
}

vec3 mirroredInGlass(vec3 p, vec3 dir, float sky) {
    vec3 around = mix(fallbackReflection(p, dir, sky), ambientLight(dir) * sky * 0.6, saturate(-dir.y * 6.0));
    return enabled(REFLECTIONS) && !BEHIND_WATER ? under(screenReflection(p, dir, movingDither(vec2(gl_GlobalInvocationID.yx))), around) : around;
}

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy) || !showsGlass(xy)) return;
    vec3 dir = normalize(rayAt(frame.view, vec2(xy) + 0.5)), glow = airGlow(dir);
    vec4 texel = imageLoad(picture, ivec2(xy));
    float frameDepth;
    texel.rgb = min(throughGlass(texel.rgb, xy, BEHIND_WATER, glow, glow * skyOpacity(dir), frameDepth), 200.0);
    // Anti-aliasing must follow a window's frame, and not what is seen beside it.
    if (!BEHIND_WATER && frameDepth > 0.0) texel.a = log2(NEAR / frameDepth);
    imageStore(picture, ivec2(xy), texel);
}
