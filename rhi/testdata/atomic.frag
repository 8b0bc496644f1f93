#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(location = 0) flat in uint instance;
layout(binding = 0) buffer Pixels { uint64_t pixels[]; };

void main() { atomicAdd(pixels[int(gl_FragCoord.y) * 2 + int(gl_FragCoord.x)], uint64_t(instance) << 32); }
