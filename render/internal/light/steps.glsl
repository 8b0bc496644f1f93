// From uphill, a step's riser and the shade at its foot are hidden, and the tops on both sides of it look alike.
// So the ground is darkened where it goes out of sight behind a higher top.
#ifndef STEPS_GLSL
#define STEPS_GLSL
#include "material/surface.glsl"

// 1 if the pixel at an offset shows a top that is a step or a few above position p.
float stepAt(vec2 pixel, vec2 offset, vec3 p) {
    uvec2 xy = uvec2(clamp(pixel + offset, vec2(0.0), screenSize() - 1.0));
    Hit other = unpackHit(visibility[xy.y * frame.view.width + xy.x]);
    float rise = seenAt(frame.view, vec2(xy) + 0.5, max(other.depth, 1e-8)).y - p.y;
    return float(other.face == UP && rise > 0.4 && rise < 4.2);
}

// fine takes more looks, and spreads them by noise for temporal anti-aliasing to smooth.
Surface withSteps(Surface s, Hit hit, vec2 pixel, bool fine, float noise) {
    if (!enabled(OCCLUSION) || fine && (hit.level > 0u || length(s.position) * frame.view.pixelSize > 1.0 / 3.0)) return s;
    float blockPixels = 1.0 / (length(s.position) * frame.view.pixelSize), reach = clamp(0.3 * blockPixels, 1.0, float(frame.view.height) / 40.0);
    float behind = 0.0;
    if (fine) {
        for (int i = 0; i < 4; i++) behind += stepAt(pixel, vec2(i % 2 == 0 ? -0.7 : 0.7, 1.0) * max(reach * 0.42 * (float(i) + noise), 1.0), s.position) * 0.25;
    } else {
        behind = stepAt(pixel, vec2(0.0, max(reach * 0.5, 1.0)), s.position) * 0.7;
    }
    // A sliver of a shaded riser would be a black speck in the turf, so those are lightened.
    bool shadedRiser = s.facing.y == 0.0 && (materials[hit.block].bits & LOOSE) != 0u && dot(s.facing, frame.key) < 0.15;
    float change = hit.face == UP && !s.foliage ? -0.62 * behind : shadedRiser ? 0.8 * (1.0 - luminance(s.albedo) * 2.0) : 0.0;
    // Both fade out before coarser levels start, which have neither.
    s.albedo *= 1.0 + (shadedRiser ? max(change, 0.0) : change) * float(hit.level == 0u) * smoothstep(3.0, 7.0, blockPixels);
    return s;
}

#endif
