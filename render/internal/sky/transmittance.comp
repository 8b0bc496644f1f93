#version 460
// How much of the sun's light reaches each height, for each height of the sun.
#include "pass/frame.glsl"
#include "sky/planet.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, rgba16f) writeonly uniform image2D table;

void main() {
    const int STEPS = 40;
    float altitude, sine;
    airPlace((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(table)), altitude, sine);
    vec2 start = vec2(0.0, PLANET_RADIUS + altitude), dir = vec2(sqrt(1.0 - sine * sine), sine);
    float span = distanceToSpace(altitude, sine);
    vec3 depth = vec3(0.0);
    for (int i = 0; i < STEPS; i++) {
        float along = (float(i) + 0.5) / STEPS;
        depth += airAt(length(start + dir * span * along * along) - PLANET_RADIUS).extinction * (2.0 * along * span / STEPS);
    }
    float risen = smoothstep(-0.012, 0.006, sine - groundSine(altitude));
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(exp(-depth) * risen, 1.0));
}
