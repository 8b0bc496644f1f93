// A texel of the land's heights counts eighths of a block. It is odd for leaves and for a layer of snow, which make no roof.
#ifndef HEIGHTS_GLSL
#define HEIGHTS_GLSL

const float NO_HEIGHT = -3000.0;

vec4 storedHeights(vec4 texels) { return NO_HEIGHT + round(texels * 65535.0) / 8.0; }
float storedHeight(vec4 texel) { return storedHeights(texel).r; }
vec4 heightTexel(float height) { return vec4((height - NO_HEIGHT) * 8.0 / 65535.0); }

#endif
