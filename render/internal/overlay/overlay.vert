#version 460

layout(push_constant) uniform Push { vec2 pixelsToClip; };

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 cornerUV;
layout(location = 2) in vec4 cornerColour;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 colour;

void main() {
    uv = cornerUV;
    colour = cornerColour;
    gl_Position = vec4(pixel * pixelsToClip - 1.0, 0.0, 1.0);
}
