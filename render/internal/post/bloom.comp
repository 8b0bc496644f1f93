#version 460
// One step of the bloom's pyramid: down to a smaller picture, or up again, adding to a larger one.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D source;
layout(binding = OWN + 1, rgba16f) uniform image2D target;
layout(push_constant) uniform Step { float keptShare; } job;

void main() {
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy), size = imageSize(target);
    if (any(greaterThanEqual(xy, size))) return;
    vec2 uv = (vec2(xy) + 0.5) / vec2(size), texel = 1.0 / vec2(min(size, textureSize(source, 0)));
    vec3 sum = textureLod(source, uv, 0.0).rgb;
    for (int i = 0; i < 4; i++) sum += textureLod(source, uv + texel * (vec2(i & 1, i >> 1) - 0.5) * 1.5, 0.0).rgb;
    vec3 kept = nonConstant(floatBitsToUint(job.keptShare)) != 0u ? imageLoad(target, xy).rgb : vec3(0.0);
    imageStore(target, xy, vec4(mix(sum / 5.0, kept, job.keptShare), 1.0));
}
