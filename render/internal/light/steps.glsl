// From uphill, a step's riser and the shade at its foot are hidden, and the tops on both sides of it look alike.
// So the ground is darkened where it goes out of sight behind a higher top.
#ifndef STEPS_GLSL
#define STEPS_GLSL
#include "material/surface.glsl"

// 1 if the pixel at an offset shows a top that is above position p, by at least so much and at most a few steps.
float stepAt(vec2 pixel, vec2 offset, vec3 p, float least) {
    uvec2 xy = uvec2(clamp(pixel + offset, vec2(0.0), screenSize() - 1.0));
    Hit other = unpackHit(visibility[xy.y * frame.view.width + xy.x]);
    float rise = seenAt(frame.view, vec2(xy) + 0.5, max(other.depth, 1e-8)).y - p.y;
    return float(other.face == UP && rise > least && rise < 4.2);
}

// fine takes more looks, and spreads them by noise for temporal anti-aliasing to smooth.
Surface withSteps(Surface s, Hit hit, vec2 pixel, bool fine, float noise) {
    if (!enabled(OCCLUSION) || fine && (hit.level > 0u || length(s.position) * frame.view.pixelSize > 1.0 / 3.0)) return s;
    float blockPixels = 1.0 / (length(s.position) * frame.view.pixelSize), reach = clamp(0.3 * blockPixels, 1.0, float(frame.view.height) / 40.0);
    bool shadedRiser = s.facing.y == 0.0 && (materials[hit.block].bits & LOOSE) != 0u && dot(s.facing, frame.key) < 0.15;
    float behind = 0.0, least = shadedRiser ? 0.0 : 0.4;
    reach *= shadedRiser ? 2.4 : 1.0;
    if (fine) {
        for (int i = 0; i < 4; i++) {
            vec2 way = vec2(i % 2 == 0 ? -0.7 : 0.7, 1.0) * max(reach * 0.42 * (shadedRiser ? 1.0 + float(i / 2) + noise : float(i) + noise), 1.0);
            behind += stepAt(pixel, way, s.position, least) * 0.25;
        }
    } else {
        behind = stepAt(pixel, vec2(0.0, max(reach * 0.5, 1.0)), s.position, least) * 0.7;
    }
    // A shaded riser would be a black speck in the turf, most of all where only its corner shows over a nearer top.
    // So it gets the warm light that the ground round it would send back.
    vec3 sentBack = (0.8 + vec3(3.2, 2.0, 0.6) * min(behind * 1.5, 1.0) * (1.0 - frame.night)) * max(1.0 - luminance(s.albedo) * 2.0, 0.0);
    vec3 change = shadedRiser ? sentBack : vec3(hit.face == UP && !s.foliage ? -0.62 * behind : 0.0);
    // Both fade out before coarser levels start, which have neither.
    s.albedo *= 1.0 + change * float(hit.level == 0u) * smoothstep(3.0, 7.0, blockPixels);
    return s;
}

#endif
