#version 460
// The whole picture in one pass, with no floating-point target. Software Vulkan pays for
// every branch, taken or not, so each kind of tile gets a pipeline that holds only what it needs.
#include "shade/water.glsl"
#include "shade/display.glsl"
#include "shade/tiles.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILES_PER_GROUP) in;
layout(constant_id = 1) const uint KIND = TILE_MIXED;
layout(binding = OWN, std430) readonly buffer Tiles {
    TileList lists[TILE_KINDS];
    uint tiles[];
};
layout(binding = OWN + 1, rgba8) writeonly uniform image2D picture;

const bool HAS_SKY = KIND == TILE_SKY || KIND == TILE_MIXED, HAS_SOLID = KIND != TILE_SKY, HAS_WATER = KIND >= TILE_FAR_WATER;

// With no shadow map, the sun reaches what lies under the open sky.
float sunlitUnder(float sky) { return smoothstep(0.45, 0.95, sky); }

vec3 waterFromAbove(vec3 light, vec3 bed, vec3 p, vec3 normal, uint tint, float sky) {
    vec3 dir = normalize(p);
    float depth = min(max(p.y - bed.y, distance(bed, p) * 0.05), 100.0);
    light = throughWater(light, depth, bentLength(dir, depth), waterGlow(tint, sky, sky));
    normal = leanToEye(normal, p);
    light = mix(light, clearSky(skyward(reflect(dir, normal))) * sky, waterFresnel(dir, normal));
    return light + glitter(p, normal) * sunlitUnder(sky);
}

vec3 lightAt(uvec2 xy, vec3 glow, vec3 sky) {
    uint index = xy.y * frame.view.width + xy.x;
    uvec2 solidBits = HAS_SOLID ? visibility[index] : uvec2(0u);
    Hit solid = unpackHit(solidBits);
    vec3 ray = rayAt(frame.view, vec2(xy) + 0.5), dir = normalize(ray);
    vec3 p = ray * (NEAR / max(solid.depth, 1e-8)), light = vec3(0.0);
    vec4 local = vec4(0.0, 0.0, 0.0, 1.0);
    if (HAS_SOLID) {
        Surface s = surfaceAt(frame.view, p, solid, true);
        local = localLight(p, s.facing, guessedSky(p));
        light = outlined(shadeSurface(s, local, sunlitUnder(local.a)), p);
    }
    if (HAS_SKY && solid.depth == 0.0) light = sky + heavens(dir);
    if (HAS_WATER) {
        Hit water = unpackWater(visibility[index + frame.view.width * frame.view.height], solidBits);
        if (water.depth > 0.0) {
            vec3 surface = ray * (NEAR / water.depth), facing = faceNormal(water.face);
            vec3 normal = waterNormal(surface, faceforward(facing, dir, facing), false);
            light = enabled(UNDERWATER) ? surfaceFromBelow(light, dir, normal) : waterFromAbove(light, p, surface, normal, water.tint, local.a);
            p = surface;
            solid.depth = water.depth;
        }
    }
    if (enabled(UNDERWATER)) return seenUnderwater(light, dir, length(p));
    if (HAS_SOLID && solid.depth > 0.0) light = throughHaze(light, p, glow, sky);
    return enabled(FLAT_CLOUDS) ? under(flatClouds(dir, length(p), glow), light) : light;
}

// An invocation draws one row of a tile, along which the air's colour is all but linear.
void main() {
    uint at = (gl_WorkGroupID.y * GROUPS_ACROSS + gl_WorkGroupID.x) * TILES_PER_GROUP + gl_LocalInvocationID.y;
    if (at >= lists[KIND].count) return;
    uint tile = tiles[listStart(KIND) + at];
    uvec2 first = uvec2(tile & 0xffffu, tile >> 16) * TILE_SIDE + uvec2(0u, gl_LocalInvocationID.x);
    vec3 left = normalize(rayAt(frame.view, vec2(first) + vec2(0.0, 0.5))), right = normalize(rayAt(frame.view, vec2(first) + vec2(TILE_SIDE, 0.5)));
    vec3 leftGlow = airGlow(left), rightGlow = airGlow(right), leftSky = leftGlow * skyOpacity(left), rightSky = rightGlow * skyOpacity(right);
    uint pixels = first.y < frame.view.height ? min(frame.view.width - first.x, TILE_SIDE) : 0u;
    for (uint i = 0u; i < pixels; i++) {
        uvec2 xy = first + uvec2(i, 0u);
        float along = (float(i) + 0.5) / TILE_SIDE;
        imageStore(picture, ivec2(xy), displayed(lightAt(xy, mix(leftGlow, rightGlow, along), mix(leftSky, rightSky, along)), vec2(xy)));
    }
}
