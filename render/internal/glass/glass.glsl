// Lays the translucent layers of a pixel over what is behind them.
#ifndef GLASS_GLSL
#define GLASS_GLSL
#include "water/water.glsl"
#include "glass/layers.glsl"

// Whoever includes this lights a surface, giving the shares of sky light and key light that it found,
// and says what is mirrored there.
vec3 shadeGlass(Surface s, out float sky, out float sunlit);
vec3 mirroredInGlass(vec3 p, vec3 dir, float sky);

// What a layer does to the light from behind it.
struct Filter {
    vec3 passed, added;
    float cover; // The share of it that scatters, as a frame does.
};

Filter filterOf(uint word, vec3 ray, bool behindWater) {
    uint layer = word & 0x7ffu, traits = layerInfos[layer].motionAndCloudy, axis = word >> 11 & 3u;
    uint face = 2u * axis + uint((axis == 0u ? ray.x : axis == 1u ? ray.y : ray.z) > 0.0);
    Surface s;
    s.position = ray * (NEAR / glassDepth(word));
    s.facing = s.normal = faceNormal(face);
    vec3 local = s.position + frame.view.eyeFrac, dir = normalize(ray);
    vec2 uv = faceUV(face, local + drift(traits & 0xffffu, local + vec3(frame.view.eyeBlock & 15), frame.view.seconds));
    float size = enabled(TEXTURES) ? footprint(frame.view, s.position, s.facing) : 16.0;
    vec3 at = vec3(fract(uv), frameOf(layer, frame.view.seconds));
    float lod = log2(size * float(textureSize(colourLayers, 0).x) * (0.8 + size * 4.0));
    vec4 colour = textureLod(colourLayers, at, lod), detail = textureLod(surfaceLayers, at, lod);
    // What is cloudy thickens until the rasteriser takes it for a solid.
    float closing = NEAR / glassDepth(word) * frame.view.pixelSize / CLOSING_BLOCKS_PER_PIXEL;
    float opacity = traits >> 16 != 0u ? mix(colour.a, 1.0, smoothstep(0.3, 0.95, closing)) : colour.a;

    s.emission = colour.rgb * detail.g * GLOW * 0.6;
    s.albedo = colour.rgb * (1.0 - 0.97 * saturate(detail.g * 2.0));
    s.roughness = s.openness = 1.0;
    s.metal = s.smallness = 0.0;
    s.foliage = false;
    // Water blurs and dims what is behind it, so that is spared its shadows.
    float sky = adapted.sky, sunlit = 0.0;
    vec3 scattered = behindWater ? s.albedo * (environment.above * sky + adapted.lamps + DARKEST) + s.emission : shadeGlass(s, sky, sunlit);

    // A dye is darker as a paint than it is against the light.
    vec3 dye = colour.rgb * pow(max(brightest(colour.rgb), 1e-3), -0.75);
    float cover = square(opacity), mirror = (0.05 + 0.75 * fresnel(saturate(-dot(dir, s.facing)))) * (1.0 - 0.8 * cover);
    vec3 mirrored = reflect(dir, s.facing);
    vec3 glint = environment.direct * min(highlight(s.facing, -dir, frame.key, 0.12) * 0.04, 10.0) * sunlit;
    return Filter(mix(vec3(1.0), dye, saturate(opacity * 2.3)) * (1.0 - cover) * (1.0 - mirror),
                  mix(scattered * cover, mirroredInGlass(s.position, mirrored, sky), mirror) + glint, cover);
}

// What the air, or the water round the eye, makes of light from a position.
vec3 veiled(vec3 light, vec3 p, vec3 glow, vec3 sky) {
    return enabled(UNDERWATER) ? seenUnderwater(light, normalize(p), length(p)) : throughHaze(light, p, glow, sky);
}

// Blends the layers on one side of the pixel's water, far to near. Those behind it go on before the
// water and the haze do, and the rest afterwards. frameDepth is that of the nearest that hides most.
vec3 throughGlass(vec3 light, uvec2 xy, bool behindWater, vec3 glow, vec3 sky, out float frameDepth) {
    uint index = xy.y * frame.view.width + xy.x;
    float solid = uintBitsToFloat(visibility[index].y);
    // With only sky behind it, water does not look at the light that it is given.
    float water = solid > 0.0 ? max(solid, uintBitsToFloat(visibility[index + frame.view.width * frame.view.height].y)) : 0.0;
    float farthest = behindWater ? solid : water, nearest = behindWater ? water : 2.0;
    vec3 ray = rayAt(frame.view, vec2(xy) + 0.5);
    frameDepth = 0.0;
    uvec4 words = glassAt(xy);
    uvec4 inFront = uvec4(greaterThan(vec4(glassDepth(words.x), glassDepth(words.y), glassDepth(words.z), glassDepth(words.w)), vec4(farthest)));
    for (int i = int(inFront.x + inFront.y + inFront.z + inFront.w) - 1; i >= 0 && glassDepth(words[i]) <= nearest; i--) {
        Filter f = filterOf(words[i], ray, behindWater);
        vec3 p = ray * (NEAR / glassDepth(words[i]));
        if (behindWater) light = light * f.passed + f.added;
        else light = max(light - veiled(vec3(0.0), p, glow, sky), 0.0) * f.passed + veiled(f.added, p, glow, sky);
        if (f.cover > 0.4) frameDepth = glassDepth(words[i]);
    }
    return light;
}

#endif
