#ifndef GLASS_LAYERS_GLSL
#define GLASS_LAYERS_GLSL
#include "pass/frame.glsl"

// Returns a pixel's layers of glass, nearest first. The view must have planes for them.
uvec4 glassAt(uvec2 xy) {
    uint first = 2u * ((frame.view.height + xy.y) * frame.view.width + xy.x);
    return uvec4(visibility[first], visibility[first + 1u]);
}

bool showsGlass(uvec2 xy) { return glassDepth(glassAt(xy).x) > uintBitsToFloat(visibility[xy.y * frame.view.width + xy.x].y); }

#endif
