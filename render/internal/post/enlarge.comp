#version 460
// Scales a finished picture up, blending only across the edges of its pixels, which keeps them crisp.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D small;
layout(binding = 1, rgba8) writeonly uniform image2D picture;
layout(push_constant) uniform Push { uint blocky; };

void main() {
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture), last = imageSize(small) - 1;
    if (any(greaterThanEqual(xy, size))) return;
    vec2 at = (vec2(xy) + 0.5) * vec2(last + 1) / vec2(size) - 0.5, f = fract(at);
    f = mix(smoothstep(0.0, 1.0, f), step(0.5, f), float(blocky));
    ivec2 low = max(ivec2(floor(at)), 0), high = min(ivec2(floor(at)) + 1, last);
    vec4 top = mix(imageLoad(small, low), imageLoad(small, ivec2(high.x, low.y)), f.x);
    vec4 bottom = mix(imageLoad(small, ivec2(low.x, high.y)), imageLoad(small, high), f.x);
    imageStore(picture, xy, mix(top, bottom, f.y));
}
