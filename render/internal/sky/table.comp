#version 460
// The colour that the air glows with in each direction, for one height of the sun.
// Sky and haze both come from it, so the horizon cannot show a seam.
#include "pass/frame.glsl"
#include "sky/planet.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D transmittance;
layout(binding = OWN + 1) uniform sampler2D scattering;
layout(binding = OWN + 2, rgba16f) writeonly uniform image2D table;

// An eye sees the sky as brighter and richer, beside sunlit ground, than a camera does.
const float SKY_GAIN = 1.7, SKY_SATURATION = 1.22;
// The moon lights the land more brightly than it could without drowning the stars.
const float MOONLIT_SKY = 0.5;

vec3 scatteredFrom(vec3 light, Air air, vec3 p, vec3 dir) {
    float cosine = dot(dir, light);
    vec2 uv = airCoordinates(length(p) - PLANET_RADIUS, dot(normalize(p), light));
    vec3 once = air.rayleigh * (3.0 / (16.0 * PI)) * (1.0 + cosine * cosine) + air.mie * henyeyGreenstein(cosine, 0.72);
    return once * textureLod(transmittance, uv, 0.0).rgb + (air.rayleigh + air.mie) * square(textureLod(scattering, uv, 0.0).rgb);
}

void main() {
    const int STEPS = 20;
    vec3 dir = tableDirection((vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(table)));
    vec3 sun = vec3(sqrt(1.0 - square(daylight.sunSine)), daylight.sunSine, 0.0);
    // Haze below the horizon takes the colour of the air just above it. Lifting the
    // lowest rays keeps out the brown band that a flat world's horizon should not have.
    float sine = sqrt(square(max(dir.y, 0.0)) * 0.999 + 0.001);
    vec3 path = vec3(normalize(dir.xz) * sqrt(1.0 - sine * sine), sine).xzy;
    float span = distanceToSpace(TABLE_ALTITUDE, sine);
    vec3 glow = vec3(0.0), through = vec3(1.0);
    for (int i = 0; i < STEPS; i++) {
        float along = (float(i) + 0.5) / STEPS;
        vec3 p = vec3(0.0, PLANET_RADIUS + TABLE_ALTITUDE, 0.0) + path * span * along * along;
        Air air = airAt(length(p) - PLANET_RADIUS);
        vec3 kept = exp(-air.extinction * (2.0 * along * span / STEPS));
        vec3 source = scatteredFrom(sun, air, p, dir) * daylight.sunlight + scatteredFrom(-sun, air, p, dir) * daylight.moonlight * MOONLIT_SKY;
        glow += through * source * (1.0 - kept) / air.extinction;
        through *= kept;
    }
    glow *= SKY_GAIN / (1.0 - exp(-depthToSpace(TABLE_ALTITUDE, dir.y)));
    glow *= mix(vec3(1.0), goldenHour() * vec3(1.0, 0.9, 1.0), exp(-sine * 4.0) * (0.75 + 0.35 * dir.x) * (1.0 - smoothstep(0.05, 0.4, daylight.sunSine)));
    // By day the horizon would be a pale green, where the air has let the most blue go.
    glow *= mix(vec3(1.0), vec3(0.97, 0.98, 1.16), exp(-sine * 7.0) * smoothstep(0.1, 0.45, daylight.sunSine));
    glow = max(mix(vec3(luminance(glow)), glow, glow.b > glow.g ? SKY_SATURATION : mix(0.85, SKY_SATURATION, square(glow.b / max(glow.g, 1e-9)))), 0.0);
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(sqrt(glow), 1.0));
}
