#version 460
// Sums a sky table into the light that falls on the ground.
#include "pass/frame.glsl"
#include "sky/planet.glsl"
#include "sky/daylight.glsl"

layout(local_size_x = 1) in;
layout(binding = OWN) uniform sampler2D transmittance;
layout(binding = OWN + 1) uniform sampler2D table;
layout(binding = OWN + 2, std140) writeonly buffer Result { Environment result; };

// Clouds and land, which the table lacks, add to the sky's light and whiten it.
vec3 withClouds(vec3 sky) { return mix(sky, vec3(luminance(sky)), 0.38) * 1.75; }

void main() {
    const int RAYS = 48;
    const vec3 GROUND_ALBEDO = vec3(0.2, 0.21, 0.14);
    vec3 above = vec3(0.0), sunward = vec3(0.0), leeward = vec3(0.0);
    for (int ray = 0; ray < RAYS; ray++) {
        float y = (float(ray) + 0.5) / RAYS, turn = float(ray) * 2.399963;
        vec3 dir = vec3(cos(turn), 0.0, sin(turn)) * sqrt(1.0 - y * y) + vec3(0.0, y, 0.0);
        vec3 sky = square(textureLod(table, tableCoordinates(dir, vec2(1.0, 0.0)), 0.0).rgb);
        sky *= (1.0 - exp(-depthToSpace(TABLE_ALTITUDE, y))) * (2.0 / RAYS);
        above += sky * y;
        sunward += sky * max(dir.x, 0.0);
        leeward += sky * max(-dir.x, 0.0);
    }
    // A sun on the horizon is really too dim and too red to show the land by.
    float lifted = max(daylight.keySine, 0.0) + 0.025;
    vec3 direct = textureLod(transmittance, airCoordinates(TABLE_ALTITUDE, lifted), 0.0).rgb * daylight.keyLight / PI;
    direct *= mix(vec3(1.0), goldenHour(), step(0.0, daylight.sunSine * daylight.keySine));
    vec3 bounce = GROUND_ALBEDO * (direct * max(daylight.keySine, 0.0) + above) * 0.5;
    // The afterglow on the clouds is drawn out, since a day here passes in minutes.
    float afterglow = exp2(min(daylight.sunSine, 0.0) * 75.0) * smoothstep(-0.11, -0.05, daylight.sunSine);
    vec3 high = textureLod(transmittance, airCoordinates(4000.0, max(daylight.sunSine, daylight.sunSine * 0.2) + 0.004), 0.0).rgb;
    high *= daylight.sunlight * goldenHour() * afterglow;
    // Nights are brighter than the moon would make them, so that one can find the way.
    vec3 nightGlow = daylight.moonlight * 0.2;
    result = Environment(direct, (high + daylight.moonlight * 0.3) / PI, withClouds(above) + nightGlow,
                         withClouds(sunward) * 1.05 + bounce * 0.8 + nightGlow * 0.7, withClouds(leeward) * 0.75 + bounce + nightGlow * 0.7,
                         textureLod(transmittance, airCoordinates(TABLE_ALTITUDE, max(daylight.sunSine, 0.01)), 0.0).rgb * daylight.sunlight);
}
