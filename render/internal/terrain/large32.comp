#version 460
#define TWO_PASSES
#include "terrain/large.glsl"
