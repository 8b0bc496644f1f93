#version 460
// Pulls a quad from its page. The fixed-function rasteriser only finds the
// pixels that may be covered, so the quad is grown a little; quad.frag decides.
#define DECODES_QUADS
#include "terrain/rect.glsl"

layout(std430, binding = 5) readonly buffer Quads { uvec2 quads[]; };

layout(location = 0) flat out vec4 bounds;
layout(location = 1) flat out vec4 placing;
layout(location = 2) flat out uvec3 words;
layout(location = 3) flat out mat3 axes;

void main() {
    View v = view;
    Rect r = decode(v, quads[gl_VertexIndex >> 2], ownerOf(uint(gl_InstanceIndex)));
    bounds = vec4(r.low, r.high);
    placing = vec4(r.plane, r.cellOrigin, r.perCell);
    words = uvec3(r.hit, r.occlusion, r.mask);
    axes = r.axes;

    bool ortho = isOrthographic(v);
    bvec2 upper = bvec2(gl_VertexIndex & 1, gl_VertexIndex & 2);
    vec3 corner = vec3(r.plane, mix(r.low, r.high, upper));
    // The more aslant the quad, the farther it must grow to gain the same part of a pixel.
    float dist = length(corner);
    float grow = 0.03 * v.pixelSize * (ortho ? 1.0 / abs(toRectAxes(r, v.forward).x) : dist * dist / abs(r.plane));
    corner.yz += mix(vec2(-1.0), vec2(1.0), upper) * min(grow, ortho ? 4.0 * v.pixelSize : 0.1 * dist);

    vec3 clip = toClip(v, fromRectAxes(r, corner));
    float w = ortho ? 1.0 : clip.z;
    gl_Position = facesAway(v, r) ? vec4(0.0, 0.0, -1.0, 1.0)
                                  : vec4(clip.xy * 2.0 / vec2(v.width, v.height) - w, NEAR * 0.99, w);
}
