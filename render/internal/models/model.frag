#version 460
// Keeps what the lighting needs of a model's pixel: see modelSurface in models.glsl.
#include "models/model.glsl"

layout(binding = 4) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec3 previousClip;

layout(location = 0) out vec4 surface;

void main() {
    vec4 texel = textureLod(picture, uv, 0.0);
    vec3 plane = cross(dFdx(position), dFdy(position));
    if (texel.a < 0.5) discard;
    // The side that the eye sees is the one to light.
    vec3 n = dot(normal, normal) > 1e-30 ? normal : plane;
    n *= dot(n, plane) * dot(position, plane) > 0.0 ? -1.0 : 1.0;
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    vec2 folded = n.y >= 0.0 ? n.xz : (1.0 - abs(n.zx)) * (step(0.0, n.xz) * 2.0 - 1.0);
    // A float holds any whole number of 24 bits.
    surface = vec4(packUnorm4x8(vec4(texel.rgb, 0.0)), packSnorm4x8(vec4(folded, 0.0, 0.0)) | draw.surface << 16,
                   previousClip.z > 0.0 ? previousClip.xy / previousClip.z : vec2(-1.0));
}
