#define WRITES_PIXELS
#include "terrain/rect.glsl"

layout(location = 0) flat in vec4 bounds;
layout(location = 1) flat in vec4 placing;
layout(location = 2) flat in uvec3 words;
layout(location = 3) flat in mat3 axes;

void main() {
    View v = view;
    Rect r = Rect(placing.x, bounds.xy, bounds.zw, placing.yz, placing.w, words.x, words.y, words.z, axes);
    drawPixel(v, r, raysFor(v, r), r.mask, uvec2(gl_FragCoord.xy));
}
