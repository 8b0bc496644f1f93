#version 460
layout(push_constant) uniform Push { float depth; };
layout(location = 0) in vec2 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 shade;

void main() {
    shade = colour;
    gl_Position = vec4(position, depth, 1);
}
