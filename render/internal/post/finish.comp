#version 460
// Motion blur, sharpening, bloom and tone mapping.
#include "post/display.glsl"
#include "models/pixels.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D scene;
layout(binding = OWN + 1) uniform sampler2D bloom;
layout(binding = OWN + 2, rgba8) writeonly uniform image2D picture;

// Gives back the edge that anti-aliasing takes off, without overshooting the neighbours.
vec3 sharpened(vec3 centre, ivec2 xy) {
    vec3 sum = vec3(0.0), least = centre, most = centre;
    for (int i = 0; i < 4; i++) {
        ivec2 offset = ivec2(i & 1, ~i & 1) * ((i & 2) - 1);
        vec3 c = texelFetch(scene, clamp(xy + offset, ivec2(0), textureSize(scene, 0) - 1), 0).rgb;
        sum += c;
        least = min(least, c);
        most = max(most, c);
    }
    return clamp(centre + (centre - sum * 0.25) * 0.55, least, most);
}

vec3 smeared(vec3 centre, vec2 pixel, vec2 uv, float dist) {
    const int TAPS = 8;
    const float SHUTTER = 0.5, LONGEST = 0.03;
    vec2 past = previousUVOf(uv * screenSize(), dist, ivec2(uv * screenSize()));
    vec2 path = (past - uv) * SHUTTER;
    if (nonConstant(frame.age) == 0u || past.x == -1.0 || length(path * screenSize()) < 0.5) return centre;
    path *= min(1.0, LONGEST / length(path));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) sum += textureLod(scene, uv + path * ((float(i) + dither(pixel)) / TAPS - 0.5), 0.0).rgb;
    return sum / TAPS;
}

void main() {
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(xy, imageSize(picture)))) return;
    vec2 pixel = vec2(xy) + 0.5, uv = pixel / vec2(imageSize(picture));
    vec4 centre = texelFetch(scene, xy, 0);
    vec3 light = enabled(TAA) ? sharpened(centre.rgb, xy) : centre.rgb;
    if (enabled(MOTION_BLUR)) light = smeared(light, pixel, uv, exp2(centre.a));
    if (enabled(BLOOM)) light = mix(light, textureLod(bloom, uv, 0.0).rgb, mix(0.06, 0.11, frame.night));
    imageStore(picture, xy, displayed(light, pixel));
}
