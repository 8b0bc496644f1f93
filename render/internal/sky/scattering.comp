#version 460
// The light that has been scattered more than once, for each height and height of the sun.
#include "pass/frame.glsl"
#include "sky/planet.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D transmittance;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D table;

void main() {
    const int RAYS = 32, STEPS = 12;
    const float GROUND_ALBEDO = 0.2;
    float altitude, sunSine;
    airPlace((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(table)), altitude, sunSine);
    vec3 sun = vec3(sqrt(1.0 - sunSine * sunSine), sunSine, 0.0), start = vec3(0.0, PLANET_RADIUS + altitude, 0.0);
    vec3 once = vec3(0.0), passedOn = vec3(0.0);
    for (int ray = 0; ray < RAYS; ray++) {
        float y = 1.0 - (2.0 * float(ray) + 1.0) / RAYS, turn = float(ray) * 2.399963;
        vec3 dir = vec3(cos(turn), 0.0, sin(turn)) * sqrt(1.0 - y * y) + vec3(0.0, y, 0.0);
        bool grounded = y < groundSine(altitude);
        float span = grounded ? altitude / -y : distanceToSpace(altitude, y);
        vec3 through = vec3(1.0), sunlight;
        for (int i = 0; i < STEPS; i++) {
            float along = (float(i) + 0.5) / STEPS;
            vec3 p = start + dir * span * along * along;
            Air air = airAt(length(p) - PLANET_RADIUS);
            vec3 kept = exp(-air.extinction * (2.0 * along * span / STEPS));
            vec3 scattered = through * (1.0 - kept) * (air.rayleigh + air.mie) / air.extinction;
            sunlight = textureLod(transmittance, airCoordinates(length(p) - PLANET_RADIUS, dot(normalize(p), sun)), 0.0).rgb;
            once += scattered * sunlight / (4.0 * PI);
            passedOn += scattered;
            through *= kept;
        }
        if (grounded) once += through * sunlight * max(sunSine, 0.0) * GROUND_ALBEDO / PI;
    }
    // The root keeps twilight within a half float's range.
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(sqrt(once / (RAYS - passedOn)), 1.0));
}
