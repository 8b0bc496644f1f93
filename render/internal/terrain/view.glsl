// A perspective or orthographic view: the twin of terrain.ViewData.
// Every position is in blocks, relative to the eye. Pixel (0, 0) is the top left
// corner of the picture, so a pixel's centre is at +0.5.
#ifndef VIEW_GLSL
#define VIEW_GLSL

const float NEAR = 0.1;

struct View {
    vec3 corner;    // The ray, or for an orthographic view its origin, at pixel (0, 0).
    float depthScale; // 1 / the depth range of an orthographic view; 0 for perspective.
    vec3 stepX;     // What one pixel to the right adds to corner.
    float pixelSize; // The width of a pixel: at distance 1, or in blocks if orthographic.
    vec3 stepY;
    uint width;
    vec3 forward;
    uint height;
    vec4 toPixelX;  // dot(toPixelX, vec4(p, 1)) / w is the pixel; w is the distance, or 1.
    vec4 toPixelY;
    ivec3 eyeBlock;
    uint hasGlass;  // 1 if the visibility buffer has planes for it.
    vec3 eyeFrac;
    float seconds;  // What textures move by.
};

bool isOrthographic(View v) { return v.depthScale != 0.0; }

// The perspective ray through a pixel, scaled to advance 1 along forward.
vec3 rayAt(View v, vec2 pixel) { return v.corner + pixel.x * v.stepX + pixel.y * v.stepY; }

// Depth is reversed: 1 is nearest and 0 is nothing at all. A distance is measured along forward.
float depthOf(View v, float dist) { return isOrthographic(v) ? 1.0 - dist * v.depthScale : NEAR / dist; }
float distanceOf(View v, float depth) { return isOrthographic(v) ? (1.0 - depth) / v.depthScale : NEAR / depth; }

vec3 positionAt(View v, vec2 pixel, float depth) {
    float dist = distanceOf(v, depth);
    return isOrthographic(v) ? rayAt(v, pixel) + v.forward * dist : rayAt(v, pixel) * dist;
}

// Returns (pixel.x * w, pixel.y * w, distance), which is linear in p.
vec3 toClip(View v, vec3 p) {
    return vec3(dot(v.toPixelX.xyz, p) + v.toPixelX.w, dot(v.toPixelY.xyz, p) + v.toPixelY.w, dot(v.forward, p));
}

// Returns (pixel, distance). The pixel means nothing behind a perspective eye.
vec3 project(View v, vec3 p) {
    vec3 c = toClip(v, p);
    return vec3(isOrthographic(v) ? c.xy : c.xy / c.z, c.z);
}

#endif
