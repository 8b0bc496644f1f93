// The air's make-up, and the layout of the sky table. A block is a metre.
#ifndef AIR_GLSL
#define AIR_GLSL

const vec3 RAYLEIGH = vec3(5.8e-6, 13.5e-6, 33.1e-6);
const float RAYLEIGH_HEIGHT = 8000.0;
const float MIE = 7e-6;
const float MIE_HEIGHT = 1200.0;
const float TABLE_ALTITUDE = 300.0;

// How much air lies between a height and space, along a ray that climbs at a sine.
vec3 depthToSpace(float altitude, float sine) {
    vec2 column = exp(-max(altitude, 0.0) / vec2(RAYLEIGH_HEIGHT, MIE_HEIGHT)) * vec2(RAYLEIGH_HEIGHT, MIE_HEIGHT);
    return (RAYLEIGH * column.x + MIE * column.y) / max(sine, 1e-4);
}

// The table is densest near the horizon and the sun's bearing, where the sky changes fastest.
const float TABLE_HORIZON = 0.25;

vec2 tableCoordinates(vec3 dir, vec2 sunBearing) {
    float cosine = dot(dir.xz, sunBearing) * inversesqrt(max(dot(dir.xz, dir.xz), 1e-9));
    float rise = sqrt(abs(dir.y)) * (dir.y > 0.0 ? 1.0 - TABLE_HORIZON : -TABLE_HORIZON);
    return vec2(sqrt(max(0.5 - 0.5 * cosine, 0.0)), TABLE_HORIZON + rise);
}

// The inverse, for a sun that bears along +x.
vec3 tableDirection(vec2 uv) {
    float rise = (uv.y - TABLE_HORIZON) / (uv.y > TABLE_HORIZON ? 1.0 - TABLE_HORIZON : TABLE_HORIZON);
    float y = rise * abs(rise), cosine = 1.0 - 2.0 * uv.x * uv.x;
    vec2 level = vec2(cosine, sqrt(max(1.0 - cosine * cosine, 0.0))) * sqrt(1.0 - y * y);
    return vec3(level.x, y, level.y);
}

float henyeyGreenstein(float cosine, float g) {
    float d = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (12.5663706 * d * sqrt(d));
}

#endif
