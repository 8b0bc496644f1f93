// The world is flat, but its sky is worked out over a round planet, which is what
// gives sunsets their colours. The method is Hillaire's (2020).
#ifndef PLANET_GLSL
#define PLANET_GLSL
#include "sky/air.glsl"

const float PLANET_RADIUS = 6360e3, AIR_THICKNESS = 80e3;
const vec3 OZONE = vec3(1.9e-6, 2.1e-6, 0.08e-6);

struct Air {
    vec3 rayleigh;
    float mie;
    vec3 extinction;
};

Air airAt(float altitude) {
    altitude = max(altitude, 0.0);
    vec3 rayleigh = RAYLEIGH * exp(-altitude / RAYLEIGH_HEIGHT);
    float mie = MIE * exp(-altitude / MIE_HEIGHT);
    return Air(rayleigh, mie, rayleigh + mie * 1.1 + OZONE * max(1.0 - abs(altitude - 25e3) / 15e3, 0.0));
}

// The length of a ray from a height to the top of the air.
float distanceToSpace(float altitude, float sine) {
    float r = PLANET_RADIUS + altitude, top = PLANET_RADIUS + AIR_THICKNESS;
    return sqrt(max(r * r * sine * sine + (top - r) * (top + r), 0.0)) - r * sine;
}

// The sine below which a ray from a height meets the ground.
float groundSine(float altitude) { return -sqrt(2.0 * max(altitude, 0.0) / PLANET_RADIUS); }

// Both of the air's tables are laid out by the light's sine and by height.
vec2 airCoordinates(float altitude, float sine) {
    return vec2(0.5 + 0.5 * sign(sine) * sqrt(abs(sine)), sqrt(max(altitude, 0.0) / AIR_THICKNESS));
}

void airPlace(vec2 uv, out float altitude, out float sine) {
    float root = uv.x * 2.0 - 1.0;
    sine = root * abs(root);
    altitude = uv.y * uv.y * AIR_THICKNESS;
}

#endif
