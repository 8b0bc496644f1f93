// The twin of daylightData: what a lighting environment is built from.
layout(push_constant) uniform Daylight {
    vec3 moonlight;
    float sunSine;
    vec3 keyLight; // Above the air.
    float keySine;
    float sunlight;
} daylight;
