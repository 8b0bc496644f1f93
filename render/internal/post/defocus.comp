#version 460
// Depth of field. A pixel gathers, along a spiral, the neighbours whose circle of confusion reaches it.
// The spiral turns from frame to frame, for temporal anti-aliasing to average.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D scene;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D defocused;
layout(push_constant) uniform Lens { float focusBlocks, widestPixels; } lens;

const int MOST_TAPS = 192;
const float GOLDEN_ANGLE = 2.39996323;

// The scene's alpha is the base-2 logarithm of its distance.
float confusionAt(vec4 texel) { return lens.widestPixels * saturate(abs(1.0 - lens.focusBlocks * exp2(-texel.a))); }

void main() {
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy), size = imageSize(defocused);
    if (any(greaterThanEqual(xy, size))) return;
    vec4 centre = texelFetch(scene, xy, 0);
    float own = confusionAt(centre), noise = movingDither(vec2(xy));
    int taps = nonConstant(clamp(int(lens.widestPixels * 6.0), 12, MOST_TAPS));
    vec3 sum = centre.rgb;
    for (int i = 0; i < taps; i++) {
        float radius = lens.widestPixels * sqrt((float(i) + 0.5) / float(taps)), angle = float(i) * GOLDEN_ANGLE + noise * 2.0 * PI;
        vec4 texel = texelFetch(scene, clamp(xy + ivec2(round(radius * vec2(cos(angle), sin(angle)))), ivec2(0), size - 1), 0);
        // What lies behind cannot spread over something sharper in front of it.
        float reach = texel.a > centre.a ? min(confusionAt(texel), own * 2.0) : confusionAt(texel);
        // A tap that does not reach counts as the mean so far, so that every tap has the same weight.
        sum += mix(sum / float(i + 1), texel.rgb, saturate(reach - radius + 0.5));
    }
    imageStore(defocused, xy, vec4(sum / float(taps + 1), centre.a));
}
