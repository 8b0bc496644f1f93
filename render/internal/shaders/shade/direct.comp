#version 460
// The whole picture in one pass, with no floating-point target.
#include "shade/water.glsl"
#include "shade/display.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, rgba8) writeonly uniform image2D picture;

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    uint index = xy.y * frame.view.width + xy.x;
    uvec2 solidBits = visibility[index];
    Hit solid = unpackHit(solidBits), water = unpackWater(visibility[index + frame.view.width * frame.view.height], solidBits);
    vec2 pixel = vec2(xy) + 0.5;
    vec3 ray = rayAt(frame.view, pixel), dir = normalize(ray);
    vec3 p = ray * (NEAR / max(solid.depth, 1e-8)), nearest = p;
    vec3 glow = airGlow(dir), sky = glow * skyOpacity(dir), light = vec3(0.0);
    vec4 local = vec4(0.0, 0.0, 0.0, 1.0);
    if (solid.depth > 0.0) {
        Surface s = surfaceAt(frame.view, p, solid, true);
        local = localLight(p, s.facing, guessedSky(p));
        // With no shadow map, the sun reaches what lies under the open sky.
        light = shadeSurface(s, local, smoothstep(0.45, 0.95, local.a));
    } else {
        sky += heavens(dir);
    }
    light = outlined(light, p);
    if (water.depth > 0.0) {
        nearest = ray * (NEAR / water.depth);
        vec3 facing = faceNormal(water.face);
        vec3 normal = waterNormal(nearest, faceforward(facing, dir, facing), false);
        if (enabled(UNDERWATER)) {
            light = surfaceFromBelow(solid.depth > 0.0 ? light : sky, dir, normal);
        } else {
            float depth = solid.depth > 0.0 ? min(max(nearest.y - p.y, distance(p, nearest) * 0.05), 100.0) : 100.0;
            light = throughWater(light, depth, bentLength(dir, depth), waterGlow(water.tint, local.a, local.a));
            normal = leanToEye(normal, nearest);
            light = mix(light, clearSky(skyward(reflect(dir, normal))) * local.a, waterFresnel(dir, normal));
            light += glitter(nearest, normal) * smoothstep(0.45, 0.95, local.a);
        }
    }
    if (enabled(UNDERWATER)) {
        light = seenUnderwater(light, dir, length(nearest));
    } else {
        light = throughHaze(light, nearest, glow, sky);
        if (enabled(FLAT_CLOUDS)) light = under(flatClouds(dir, length(nearest), glow), light);
    }
    imageStore(picture, ivec2(xy), displayed(light, pixel));
}
