// What water mirrors: the screen where it can, then the probe, the sky, and at the least a neutral light.
#ifndef REFLECTIONS_GLSL
#define REFLECTIONS_GLSL
#include "water/water.glsl"

layout(binding = 18) uniform sampler2DArray probe;
layout(binding = 19) uniform sampler2D history;

// The twin of probeAxes.
vec3 probeCoordinates(vec3 dir) {
    vec3 size = abs(dir);
    uint axis = size.x >= max(size.y, size.z) ? 0u : size.y >= size.z ? 1u : 2u;
    uint face = axis * 2u + (dir[axis] < 0.0 ? 1u : 0u);
    vec3 forward = faceNormal(face), up = axis == 1u ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    return vec3(vec2(dot(dir, cross(forward, up)), -dot(dir, up)) / size[axis] * 0.5 + 0.5, face);
}

vec3 fallbackReflection(vec3 p, vec3 dir, float sky) {
    vec3 light = environment.above;
    if (enabled(SKYLIGHT)) {
        vec3 glow = airGlow(dir);
        light = glow * skyOpacity(dir);
        // The ray starts at the eye, so the layer would vanish from the water all at once as the eye rose through it.
        float below = smoothstep(0.0, 2000.0, CLOUD_BASE + 300.0 - frame.place.y);
        if (enabled(FLAT_CLOUDS | VOLUME_CLOUDS)) light = under(flatClouds(dir, 1e9, glow) * below, light);
    }
    light = light * sky + DARKEST;
    if (!enabled(PROBE)) return light;
    // The probe holds only for water near where it was taken.
    vec4 seen = textureLod(probe, probeCoordinates(dir), 0.0);
    return under(seen * (1.0 - smoothstep(24.0, 96.0, distance(p, frame.probeCentre))), light);
}

float solidDepth(vec2 pixel) {
    uvec2 xy = uvec2(clamp(pixel, vec2(0.0), screenSize() - 1.0));
    return uintBitsToFloat(visibility[xy.y * frame.view.width + xy.x].y);
}

// Reflections are traced through the eye's own view, or for a tile through the overview, which is bound as the history.
bool mirrorsOverview() { return nonConstant(frame.mirrorsOverview) != 0u; }
vec2 mirroredSize() { return vec2(frame.mirrored.width, frame.mirrored.height); }

vec3 onMirrored(vec3 p) {
    vec3 c = toClip(frame.mirrored, p);
    return vec3(c.xy / c.z, c.z);
}

float mirroredDepth(vec2 pixel) {
    return mirrorsOverview() ? exp2(texelFetch(history, ivec2(clamp(pixel, vec2(0.0), mirroredSize() - 1.0)), 0).a) : solidDepth(pixel);
}

// Follows a ray across the screen towards its vanishing point, along which depth falls in a
// straight line to 0. The result is premultiplied by how far it can be trusted.
vec4 screenReflection(vec3 p, vec3 dir, float noise) {
    const int STEPS = 28, HALVINGS = 5;
    if (dot(dir, frame.mirrored.forward) < 0.05) return vec4(0.0);
    vec3 from = onMirrored(p);
    vec2 span = onMirrored(dir).xy - from.xy;
    // A ray that leaves by a side carries on along it, which shows less than a gap would.
    float toEdge = abs(step(0.0, span.y) * mirroredSize().y - from.y) / max(abs(span.y), 1e-3);
    float limit = min(toEdge, 1.0), startDepth = NEAR / from.z, before = 0.0;
    vec3 found = dir * 1e7;
    vec2 pixel = from.xy + span;
    bool hit = false;
    for (int i = 0; i < STEPS && !hit; i++) {
        float along = i == STEPS - 1 ? limit : limit * pow((float(i) + noise) / (STEPS - 1), 1.4), after = along;
        if (mirroredDepth(from.xy + span * along) > startDepth * (1.0 - along)) {
            for (int j = 0; j < HALVINGS; j++) {
                float middle = (before + after) * 0.5;
                if (mirroredDepth(from.xy + span * middle) > startDepth * (1.0 - middle)) after = middle;
                else before = middle;
            }
            float depth = mirroredDepth(from.xy + span * after);
            // What is much nearer than the ray only stands in front of it.
            hit = NEAR / depth > from.z / max(1.0 - before, 1e-6) * 0.7 - 1.0 && depth < startDepth * 1.1;
            if (hit) found = seenAt(frame.mirrored, pixel = from.xy + span * after, depth);
        }
        before = along;
    }
    if (!hit && (limit < 1.0 || mirroredDepth(pixel) > 0.0)) return vec4(0.0);
    vec2 uv = mirrorsOverview() ? pixel / mirroredSize() : previousUV(found);
    // Far water is too rough to hold a picture of the sky.
    float trust = saturate(min(uv.y, 1.0 - uv.y) * 12.0) * (hit ? 1.0 : 1.0 - 0.7 * smoothstep(100.0, 2000.0, length(p)));
    return vec4(min(textureLod(history, uv, 0.0).rgb, 4.0), 1.0) * trust;
}

#endif
