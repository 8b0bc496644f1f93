// The twin of daylightData: what a lighting environment is built from.
layout(push_constant) uniform Daylight {
    vec3 moonlight;
    float sunSine;
    vec3 keyLight; // Above the air.
    float keySine;
    float sunlight;
} daylight;

// Dust, which the model of the air leaves out, turns a low sun to gold.
vec3 goldenHour() {
    float low = (1.0 - smoothstep(0.02, 0.55, daylight.sunSine)) * smoothstep(-0.17, -0.07, daylight.sunSine);
    return mix(vec3(1.0), vec3(1.27, 0.86, 0.6), low);
}
