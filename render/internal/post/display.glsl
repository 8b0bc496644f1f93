// From light to the picture's pixels.
#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL
#include "pass/frame.glsl"

// A film-like curve for each channel, so that bright colours run to white. The result is sRGB-encoded.
vec3 toneMap(vec3 light) {
    vec3 x = max(light * adapted.exposure * frame.brightness, 0.0);
    // Eyes lose colour in the dark, and see what is left as blue.
    float grey = luminance(x);
    x = mix(x, grey * vec3(0.75, 0.95, 1.4), frame.night * 0.55 * saturate(1.0 - grey * 7.0));
    x += (brightest(x) - x) * saturate(grey * 0.04);
    vec3 shown = min(x * (x * 2.25 + 0.38) / (x * (x * 2.17 + 0.9) + 0.42), 1.0);
    vec3 root = sqrt(shown), fourth = sqrt(root);
    return min(shown * 12.92, max(0.585122 * root + 0.783140 * fourth - 0.368262 * sqrt(fourth), 0.04));
}

vec4 displayed(vec3 light, vec2 pixel) { return vec4(toneMap(light) + (dither(pixel) - 0.5) / 255.0, 1.0); }

// Draws the edges of the outlined block over the light from position p: dark on a light face, light on a dark one.
vec3 outlined(vec3 light, vec3 p) {
    if (!enabled(OUTLINE)) return light;
    float width = length(p) * frame.view.pixelSize * max(float(frame.view.height) / 400.0, 1.5);
    vec3 inside = min(p - frame.outlineMin, frame.outlineMax - p);
    float nearest = min(inside.x, min(inside.y, inside.z)), farthest = max(inside.x, max(inside.y, inside.z));
    float middle = inside.x + inside.y + inside.z - nearest - farthest;
    float edge = step(-width, nearest) * saturate(2.0 - 2.0 * abs(middle) / width);
    return mix(light, luminance(light) > 0.015 ? light * 0.06 : vec3(0.1), edge);
}

#endif
