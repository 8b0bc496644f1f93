#version 460
// Lays water, haze, sky and clouds over the lit surfaces. Alpha keeps the base-2
// logarithm of the distance, for finding a pixel in the previous picture.
#include "water/reflections.glsl"
#include "shadow/shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN) uniform sampler2D lit;
layout(binding = OWN + 1) uniform sampler2D clouds;
layout(binding = OWN + 2, rgba16f) uniform image2D scene;
// Clouds with a ray for every pixel wait in the scene itself.
layout(push_constant) uniform Job { uint cloudsInScene; } job;

const float DEEP = 100.0;

// Bright lines that the waves focus on a bed.
float caustics(vec3 bed, float depth, float size) {
    if (!enabled(WAVES)) return 1.0;
    vec2 at = rippledPlace(bed);
    float focus = waveTile(at, 16.0, vec2(1.1, 0.4), size).z + waveTile(at.yx, 1024.0 / 75.0, vec2(-1.3, 1.0), size).z;
    return 1.0 + max(focus, -0.2) * 1.3 * saturate(depth) * exp(-depth * 0.08);
}

// Sunbeams under water: the same focused light, gathered along a ray.
float sunbeams(vec3 dir, float dist, float noise) {
    const int STEPS = 8;
    vec2 slant = frame.key.xz * 0.75 * inversesqrt(1.0 - dot(frame.key.xz, frame.key.xz) * 0.56);
    float sum = 0.0, reach = min(dist, 28.0);
    for (int i = 0; i < STEPS; i++) {
        vec3 at = dir * reach * (float(i) + noise) / STEPS;
        float depth = max(SEA_LEVEL - frame.place.y - at.y, 0.0);
        sum += max(waveTile(rippledPlace(at) + slant * depth, 64.0, vec2(0.3, 0.1), 0.4).z, 0.0) * exp(-depth * 0.06);
    }
    return sum / STEPS * reach * 0.16 * adapted.sky;
}

vec3 waterFromAbove(vec2 pixel, vec3 p, vec3 facing, Hit water, float noise) {
    vec3 dir = normalize(p), normal = waterNormal(p, facing, true);
    vec2 bedPixel = pixel;
    if (enabled(REFRACTION)) {
        float behind = min(NEAR / max(solidDepth(pixel), 1e-8) - NEAR / water.depth, 3.0);
        vec2 bent = onScreen(p + (normal - facing) * behind * 0.9).xy;
        // What stands in front of the water must not show in it.
        if (solidDepth(bent) < water.depth && inUnitSquare(bent / screenSize())) bedPixel = bent;
    }
    float bedDepth = solidDepth(bedPixel);
    vec3 bed = seenAt(frame.view, bedPixel, max(bedDepth, 1e-8));
    float depth = bedDepth == 0.0 ? DEEP : min(facing.y > 0.5 ? max(p.y - bed.y, 0.0) : distance(p, bed), DEEP);
    depth = likelyDepth(depth, facing, isRunning(water));

    Surface s;
    s.position = p;
    s.facing = s.normal = facing;
    s.albedo = vec3(0.85);
    s.emission = vec3(0.0);
    s.roughness = s.openness = 1.0;
    s.metal = s.smallness = 0.0;
    s.foliage = false;
    vec4 local;
    float sunlit;
    shadeInShadows(s, water.level, noise, local, sunlit);

    float size = footprint(frame.view, p, facing);
    vec3 light = texelFetch(lit, ivec2(bedPixel), 0).rgb * mix(1.0, caustics(bed, depth, size), sunlit);
    if (bedDepth == 0.0 && facing.y < 0.5) light = clearSky(dir);
    light = throughWater(light, depth, bentLength(dir, depth), waterGlow(water.tint, local.a, sunlit) + local.rgb * vec3(0.004, 0.02, 0.03));
    if (isRunning(water)) light = withFoam(light, p, facing, water.tint, local.a, sunlit, true);
    else light = asPool(light, p, water, depth, local.a, sunlit);

    normal = leanToEye(normal, p);
    vec3 mirrored = skyward(reflect(dir, normal));
    // A calmer ray keeps the image of the shore in one piece.
    vec3 calm = skyward(reflect(dir, normalize(mix(facing, normal, 0.3))));
    vec4 traced = enabled(REFLECTIONS) ? screenReflection(p, calm, noise) : vec4(0.0);
    light = mix(light, under(traced, fallbackReflection(p, mirrored, local.a)), waterFresnel(dir, normal));
    return light + glitter(p, normal) * sunlit;
}

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    uint index = xy.y * frame.view.width + xy.x;
    uvec2 solidBits = visibility[index];
    Hit solid = unpackHit(solidBits), water = unpackWater(visibility[index + frame.view.width * frame.view.height], solidBits);
    vec2 pixel = vec2(xy) + 0.5;
    vec3 ray = rayAt(frame.view, pixel), dir = normalize(ray);
    float dist = NEAR / max(max(solid.depth, water.depth), 1e-8);
    vec3 p = ray * dist, glow = airGlow(dir), sky = glow * skyOpacity(dir);
    vec3 light = texelFetch(lit, ivec2(xy), 0).rgb;
    if (solid.depth == 0.0) sky += celestialLight(dir);

    if (water.depth > 0.0) {
        vec3 facing = faceforward(faceNormal(water.face), dir, faceNormal(water.face));
        if (enabled(UNDERWATER)) light = surfaceFromBelow(solid.depth > 0.0 ? light : sky, dir, waterNormal(p, facing, true));
        else light = waterFromAbove(pixel, p, facing, water, movingDither(pixel));
    }
    if (enabled(UNDERWATER)) {
        if (water.depth == 0.0) light *= mix(1.0, caustics(p, 2.0, length(p) * frame.view.pixelSize * 2.0), texelFetch(lit, ivec2(xy), 0).a);
        light = seenUnderwater(light, dir, length(p));
        if (enabled(LIGHT_SHAFTS)) light += underwaterFog(dir) * sunbeams(dir, length(p), movingDither(pixel));
    } else {
        light = throughHaze(light, p, glow, sky);
        if (enabled(LIGHT_SHAFTS)) light = max(light - shadedHaze(p, glow, movingDither(pixel.yx)), light * 0.15);
        if (enabled(FLAT_CLOUDS)) light = under(flatClouds(dir, length(p), glow), light);
        bool pastCloudBase = frame.place.y + max(p.y, 0.0) > CLOUD_BASE + 200.0;
        if (enabled(VOLUME_CLOUDS) && pastCloudBase) light = under(nonConstant(job.cloudsInScene) != 0u ? imageLoad(scene, ivec2(xy)) : textureLod(clouds, pixel / screenSize(), 0.0), light);
    }
    imageStore(scene, ivec2(xy), vec4(clamp(light, 0.0, 200.0), log2(dist)));
}
