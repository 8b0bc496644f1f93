#define WRITES_PIXELS
#include "terrain/rect.glsl"

layout(location = 0) flat in vec4 bounds;
layout(location = 1) flat in vec4 placing;
layout(location = 2) flat in uvec2 words;

void main() {
    View v = view;
    Rect r = Rect(placing.x, bounds.xy, bounds.zw, placing.yz, placing.w, words.x, words.y);
    drawPixel(v, r, raysFor(v, r), maskOf(r), uvec2(gl_FragCoord.xy));
}
