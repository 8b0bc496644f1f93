#version 460
// The whole picture in one pass, with no floating-point target. Software Vulkan pays for
// every branch, taken or not, so each kind of tile gets a pipeline that holds only what it needs.
#define COPIES_UNIFORMS
#include "water/water.glsl"
#include "shadow/roofs.glsl"
#include "light/steps.glsl"
#include "glass/glass.glsl"
#include "models/models.glsl"
#include "post/display.glsl"
#include "shade/tiles.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILES_PER_GROUP) in;
layout(constant_id = 1) const uint KIND = TILE_MIXED;
layout(binding = OWN, std430) readonly buffer Tiles {
    TileList lists[TILE_KINDS];
    uint tiles[];
};
layout(binding = OWN + 1, rgba8) writeonly uniform image2D picture;

layout(binding = 14) uniform sampler2DArray bakedHeightmap;

const bool HAS_SKY = KIND == TILE_SKY || KIND >= TILE_MIXED, HAS_SOLID = KIND != TILE_SKY, HAS_WATER = KIND >= TILE_FAR_WATER;

// The air's colours along one ray.
struct Backdrop {
    vec3 glow, sky;
    vec3 mirroredSky; // In water that the ray meets, whose waves lean towards the eye.
};

// What heightmap_baked.comp found for the ground at a position.
struct Ground {
    vec2 slope;
    float sunlit, openness;
    float covered; // 1 where the position lies under a tree, a roof or the ground.
    int level;     // Of the heightmap, or -1.
};

Ground groundAt(vec3 p) {
    vec3 at = vec3(-1.0);
    for (int i = HEIGHTMAP_LEVELS - 1; i >= 0; i--) {
        vec2 off = (p.xz - frame.heightmap[i].centre.xz) / max(frame.heightmap[i].widthBlocks, 1e-6);
        at = max(abs(off.x), abs(off.y)) < 0.49 ? vec3(off + 0.5, i) : at;
    }
    vec4 texel = at.z < 0.0 ? vec4(0.5, 0.5, 1.0, 1.0) : textureLod(bakedHeightmap, at, 0.0);
    if (at.z != 0.0) return Ground(texel.xy * 2.0 - 1.0, texel.z, texel.w, 0.0, int(at.z));
    // Heights stop at 127 blocks from the centre, below which nothing counts as covered.
    float height = p.y - frame.heightmap[0].centre.y, covered = saturate(((texel.w - 0.5) * 255.0 - height) / 1.5) * step(-124.0, height);
    return Ground((texel.xy * 2.0 - 1.0) * (1.0 - covered), texel.z, 0.9 - 0.2 * covered, covered, 0);
}

// Shades a surface, and gives the shares of the sky's light and the key light that it found.
vec3 shadeGround(Surface s, uint level, out float sky, out float sunlit) {
    Ground ground = Ground(vec2(0.0), 1.0, 1.0, 0.0, -1);
    float skyBeyond = guessedSky(s.position);
    if (enabled(FAR_SHADOWS)) {
        ground = groundAt(s.position + s.facing * (level == 1u && !s.foliage ? vec3(3.5, 1.5, 3.5) : vec3(1.5))); // At level 1 eaves stick out farther.
        skyBeyond = mix(1.0, skyBeyond, ground.covered);
        if (KIND != TILE_FAR_WATER && ground.level >= 0) skyBeyond = min(skyBeyond, roughSkyUnderRoofs(s.position, s.facing, ground.level));
        vec3 normal = vec3(ground.slope.x, sqrt(max(1.0 - dot(ground.slope, ground.slope), 0.01)), ground.slope.y);
        s.normal = normalize(mix(s.normal, normal, square(s.smallness) * (s.foliage ? 0.55 : 0.76)));
    }
    FarLight far = farLight(s.position, s.facing, level);
    vec4 local = localLight(s.position, s.facing, far, skyBeyond);
    s.emission = max(s.emission, far.glow * GLOW * lampDazzle(s));
    sky = local.a;
    sunlit = sunlitUnder(sky) * ground.sunlit * (1.0 - ground.covered * (s.foliage ? 0.45 : 0.95)) * modelShadow(s.position, s.facing);
    return shadeSurface(s, vec4(local.rgb, enabled(OCCLUSION) ? sky * valleyLight(ground.openness) : sky), sunlit);
}

// The sky, or the mean colour of any land that stands in its way on the screen. Two looks are
// enough to place a far shore: the first finds how far off it is.
vec3 mirroredLight(vec3 p, vec3 calm, Backdrop air) {
    vec3 sky = air.mirroredSky, from = onScreen(p), to = onScreen(calm);
    float nearDepth = NEAR / from.z, depth = nearDepth * 0.4;
    uint index;
    vec2 at;
    for (int i = 0; i < 2; i++) {
        at = mix(to.xy, from.xy, depth / nearDepth);
        uvec2 xy = uvec2(clamp(at, vec2(0.0), screenSize() - 1.0));
        index = xy.y * frame.view.width + xy.x;
        depth = min(uintBitsToFloat(visibility[index].y), nearDepth);
    }
    if (depth == 0.0 || depth == nearDepth || to.z < 0.1) return sky;
    vec3 albedo = square(unpackUnorm4x8(materials[unpackHit(visibility[index]).block].mean).rgb);
    vec3 shore = calm * (NEAR / depth), land = albedo * (environment.above + environment.direct * frame.key.y * 0.5);
    // The top row says little of what is far above it, and would be drawn down the water in streaks.
    float seen = saturate(1.0 + 12.0 * at.y / screenSize().y);
    return mix(sky, mix(air.glow, land, airTransmittance(shore)), 0.8 * seen * edgeFade(shore));
}

vec3 waterFromAbove(vec3 light, vec3 bed, vec3 p, vec3 normal, Hit water, float sky, float sunlit, Backdrop air) {
    vec3 dir = normalize(p), facing = faceNormal(water.face);
    bool running = isRunning(water);
    float depth = likelyDepth(min(max(p.y - bed.y, distance(bed, p) * 0.05), 100.0), facing, running);
    light = throughWater(light, depth, bentLength(dir, depth), waterGlow(water.tint, sky, sunlit));
    if (running) light = withFoam(light, p, facing, water.tint, sky, sunlit, KIND >= TILE_MIXED);
    else light = asPool(light, p, water, depth, sky, sunlit);
    vec3 calm = skyward(dir + vec3(0.0, dot(normal.xz, dir.xz) * 0.6, 0.0));
    normal = leanToEye(normal, p);
    light = mix(light, mirroredLight(p, calm, air) * sky, waterFresnel(dir, normal));
    return light + glitter(p, normal) * sunlit;
}

vec3 shadeGlass(Surface s, out float sky, out float sunlit) { return shadeGround(s, 0u, sky, sunlit); }

vec3 mirroredInGlass(vec3 p, vec3 dir, float sky) { return mix(clearSky(dir), ambientLight(dir) * 0.6, saturate(-dir.y * 6.0)) * sky; }

vec3 withGlass(vec3 light, uvec2 xy, bool behindWater, Backdrop air) {
    float frameDepth;
    return enabled(GLASS) ? throughGlass(light, xy, behindWater, air.glow, air.sky, frameDepth) : light;
}

vec3 lightAt(uvec2 xy, Backdrop air) {
    uint index = xy.y * frame.view.width + xy.x;
    uvec2 solidBits = HAS_SOLID ? visibility[index] : uvec2(0u);
    Hit solid = unpackHit(solidBits);
    vec3 ray = rayAt(frame.view, vec2(xy) + 0.5), dir = normalize(ray);
    vec3 p = ray * (NEAR / max(solid.depth, 1e-8)), light = vec3(0.0);
    float skyShare = 1.0, sunlit = 1.0;
    if (HAS_SOLID) {
        Surface s = modelSurface(surfaceAt(frame.view, p, solid, false), xy, solidBits);
        if (KIND != TILE_FAR_WATER && KIND != TILE_DISTANT) s = withSteps(s, solid, vec2(xy) + 0.5, false, 0.0);
        light = outlined(shadeGround(s, levelOf(solid), skyShare, sunlit), p);
    }
    if (HAS_SKY && solid.depth == 0.0) light = air.sky + celestialLight(dir);
    if (HAS_WATER) {
        Hit water = unpackWater(visibility[index + frame.view.width * frame.view.height], solidBits);
        if (water.depth > 0.0) {
            light = withGlass(light, xy, true, air);
            vec3 surface = ray * (NEAR / water.depth), facing = faceNormal(water.face);
            vec3 normal = waterNormal(surface, faceforward(facing, dir, facing), false);
            light = enabled(UNDERWATER) ? surfaceFromBelow(light, dir, normal) : waterFromAbove(light, p, surface, normal, water, skyShare, sunlit, air);
            p = surface;
            solid.depth = water.depth;
        }
    }
    if (enabled(UNDERWATER)) return seenUnderwater(light, dir, length(p));
    if (HAS_SOLID && solid.depth > 0.0) light = throughHaze(light, p, air.glow, air.sky);
    return enabled(FLAT_CLOUDS) ? under(flatClouds(dir, length(p), air.glow), light) : light;
}

// An invocation draws one row of a tile, along which the air's colour is all but linear.
void main() {
    uint at = (gl_WorkGroupID.y * GROUPS_ACROSS + gl_WorkGroupID.x) * TILES_PER_GROUP + gl_LocalInvocationID.y;
    if (at >= lists[KIND].count) return;
    uint tile = tiles[listStart(KIND) + at];
    uvec2 first = uvec2(tile & 0xffffu, tile >> 16) * TILE_SIDE + uvec2(0u, gl_LocalInvocationID.x);
    vec3 left = normalize(rayAt(frame.view, vec2(first) + vec2(0.0, 0.5))), right = normalize(rayAt(frame.view, vec2(first) + vec2(TILE_SIDE, 0.5)));
    vec3 leftGlow = airGlow(left), rightGlow = airGlow(right), leftSky = leftGlow * skyOpacity(left), rightSky = rightGlow * skyOpacity(right);
    vec3 mirroredSky = HAS_WATER ? clearSky(normalize(skyward(left + right) + vec3(0.0, 0.3, 0.0))) : vec3(0.0);
    uint pixels = first.y < frame.view.height ? min(frame.view.width - first.x, TILE_SIDE) : 0u;
    for (uint i = 0u; i < pixels; i++) {
        uvec2 xy = first + uvec2(i, 0u);
        float along = (float(i) + 0.5) / TILE_SIDE;
        Backdrop air = Backdrop(mix(leftGlow, rightGlow, along), mix(leftSky, rightSky, along), mirroredSky);
        imageStore(picture, ivec2(xy), displayed(withGlass(lightAt(xy, air), xy, false, air), vec2(xy)));
    }
}
