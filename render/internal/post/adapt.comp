#version 460
// Moves the eye's adaptation towards what surrounds it. One workgroup sums in a
// fixed order, so the result is the same every time.
#include "light/light.glsl"

const int SIDE = 8;
layout(local_size_x = SIDE, local_size_y = SIDE) in;
layout(binding = OWN) uniform sampler2D scene;
layout(binding = OWN + 1, std140) buffer Result { Adapted result; };

shared float sums[SIDE * SIDE];

void main() {
    // A still is metered once, and a film's stills must not flicker. Other frames are averaged over time.
    int taps = nonConstant(frame.age) == 0u ? 16 : 4;
    float sum = 0.0;
    for (int first = 0; enabled(AUTO_EXPOSURE) && first < taps * taps; first += 16) {
        for (int each = 0; each < 16; each++) {
            int i = first + each;
            vec2 uv = (vec2(gl_LocalInvocationID.xy * taps) + vec2(i & taps - 1, i >> findLSB(taps)) + 0.5) / float(SIDE * taps);
            sum += sqrt(min(luminance(textureLod(scene, uv, 0.0).rgb), 3.0));
        }
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;

    vec4 root = enabled(LIGHT_VOLUME) ? textureLod(lightVolume, -frame.volumeOrigin / frame.volumeSize, 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
    float sky = max(square(root.a), frame.leastSky);
    vec3 lamps = root.rgb * (1.0 - smoothstep(0.0, 0.03, sky));
    float exposure = mix(1.6, 1.0, sqrt(sky) * smoothstep(-0.1, 0.25, frame.sun.y));
    if (frame.leastSky > 0.0) exposure = 1.7; // A dimension with no sun is dim all through.
    if (enabled(AUTO_EXPOSURE)) {
        sum = 0.0;
        for (int i = 0; i < SIDE * SIDE; i++) sum += sums[i];
        // The eye makes up for only part of a change, so that night and caves still look dark.
        float mean = square(sum / float(SIDE * SIDE * taps * taps));
        exposure = clamp(pow(0.34 / (mean + 1e-3), 0.45), 0.62, mix(2.2, 1.6, frame.night));
    }
    if (nonConstant(frame.age) > 0u) {
        lamps = mix(result.lamps, lamps, frame.adaptation);
        sky = mix(result.sky, sky, frame.adaptation);
        exposure = mix(result.exposure, exposure, frame.adaptation);
    }
    result = Adapted(lamps, sky, exposure);
}
