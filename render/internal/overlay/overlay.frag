#version 460

layout(binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 colour;

layout(location = 0) out vec4 result;

// The target is already sRGB-encoded, and interfaces are designed to blend that way.
void main() { result = colour * textureLod(picture, uv, 0.0); }
