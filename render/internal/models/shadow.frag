#version 460
// Lets light through a model's holes.

layout(binding = 4) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec3 previousClip;

void main() {
    if (textureLod(picture, uv, 0.0).a < 0.5) discard;
}
