// Shadows of the key light: cascades near by, and the land's heightmap out to the horizon.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL
#include "light/light.glsl"
#include "shadow/roofs.glsl"
#include "models/pixels.glsl"

layout(binding = 13) uniform sampler2DArray cascades;
// The height of any shadow, of the shadow of far land, and of the ground; then the share of open sky.
layout(binding = 14) uniform sampler2DArray heightmap;

const float CASTER_BLOCKS = 256.0, STORED_DEPTHS = 1.25;

// Compares the four texels round a place with a plane, and blends the answers.
float shadowTap(vec2 at, int layer, vec2 centre, float depth, vec2 slope) {
    vec2 corner = floor(at - 0.5), f = at - 0.5 - corner;
    vec4 stored = textureGather(cascades, vec3((corner + 1.0) / float(textureSize(cascades, 0).x), layer));
    vec4 plane = depth + dot(corner + 0.5 - centre, slope) + vec4(slope.y, slope.x + slope.y, slope.x, 0.0);
    vec4 lit = step(plane, stored);
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
}

// Returns the share of light, and how far that answer holds (0 beyond the last cascade).
vec2 cascadeShadow(Surface s, float noise) {
    int layer = -1;
    float edge = 1.0;
    for (int i = CASCADES - 1; i >= 0; i--) {
        Cascade c = frame.cascades[i];
        vec4 p = vec4(s.position, 1.0);
        // The eye is near each cascade's centre, so distance picks one that holds the position.
        float reach = length(s.position) / max(c.texelBlocks * float(textureSize(cascades, 0).x) * 0.5, 1e-6);
        float away = max(reach * 1.15, 2.04 * max(abs(dot(c.toU, p) - 0.5), abs(dot(c.toV, p) - 0.5)));
        if (i == CASCADES - 1) edge = away;
        if (away < (i == CASCADES - 1 ? 1.0 : 1.0 - 0.15 * noise)) layer = i;
    }
    if (layer < 0) return vec2(1.0, 0.0);

    Cascade c = frame.cascades[layer];
    vec4 p = vec4(s.position + s.facing * (c.texelBlocks * 0.6 + 0.004), 1.0);
    vec2 at = vec2(dot(c.toU, p), dot(c.toV, p)) * float(textureSize(cascades, 0).x);
    vec2 slope = vec2(dot(s.facing, normalize(c.toU.xyz)), dot(s.facing, normalize(c.toV.xyz))) * c.texelBlocks /
                 max(-dot(s.facing, c.toDepth.xyz), 0.06);
    // Light gets a little way into leaves.
    float depth = dot(c.toDepth, p) - c.texelBlocks * 0.6 - (s.foliage ? 0.45 + noise * 0.8 : 0.01);
    if (s.foliage) slope = vec2(0.0);

    // A shadow softens with the distance from what casts it.
    vec2 spoke = vec2(cos(noise * 2.0 * PI), sin(noise * 2.0 * PI));
    float mapSize = float(textureSize(cascades, 0).x);
    vec4 near = min(textureGather(cascades, vec3((at + spoke * 3.0) / mapSize, layer)), textureGather(cascades, vec3((at - spoke * 3.0) / mapSize, layer)));
    float storedBlocks = (c.texelBlocks * mapSize + CASTER_BLOCKS) * STORED_DEPTHS;
    float radius = clamp((depth - min(min(near.x, near.y), min(near.z, near.w)) * storedBlocks) * 0.008 / c.texelBlocks, 0.5, 4.0);
    const int TAPS = 6;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        lit += shadowTap(at + spoke * radius * sqrt((float(i) + 0.5) / TAPS), layer, at, depth / storedBlocks, slope / storedBlocks);
        spoke = mat2(-0.737, 0.675, -0.675, -0.737) * spoke;
    }
    return vec2(lit / TAPS * saturate(dot(s.facing, frame.key) * 30.0 + float(s.foliage) * 99.0), 1.0 - smoothstep(0.7, 1.0, edge));
}

// The finest level, from the one given, that holds a position, or -1. Noise blends each into the next, for
// temporal anti-aliasing to smooth. Height counts too, since the terrain's own levels follow distance.
int heightmapLevel(int level, vec3 p, float noise) {
    for (; level < HEIGHTMAP_LEVELS; level++) {
        vec3 away = abs(p - frame.heightmap[level].centre);
        if (max(away.x, max(away.y, away.z)) < frame.heightmap[level].widthBlocks * (0.49 - 0.1 * noise)) break;
    }
    return level < HEIGHTMAP_LEVELS ? level : -1;
}

// The heightmap at a position, with its heights made relative to that position.
vec4 heightmapAt(vec3 p, int level) {
    vec3 at = p - frame.heightmap[level].centre;
    return textureLod(heightmap, vec3(at.xz / frame.heightmap[level].widthBlocks + 0.5, level), 0.0) - vec4(at.yyy, 0.0);
}

struct Land {
    float sunlit;    // By all the land.
    float farSunlit; // By land beyond the cascades' reach.
    float buried;    // Blocks below the top of the land.
    float openness;
    float sky;       // The share of sky light that gets in under roofs.
    vec3 normal;     // Of the slope that the blocks stand for.
};

const Land NO_LAND = Land(1.0, 1.0, 0.0, 1.0, 1.0, vec3(0.0));

Land landAt(vec3 p, vec3 facing, float noise) {
    int level = heightmapLevel(0, p, noise);
    if (level < 0) return NO_LAND;
    float texelBlocks = frame.heightmap[level].widthBlocks / float(textureSize(heightmap, 0).x);
    vec3 normal = vec3(0.0, 4.0 * texelBlocks, 0.0);
    for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(i & 1, 0.5, i >> 1) * 2.0 - 1.0;
        float rise = clamp(heightmapAt(p + corner * texelBlocks, level).z / texelBlocks, -8.0, 8.0);
        // Near by, what stands up sharply beside level ground is a tree or a wall, not a slope.
        normal -= corner * texelBlocks * rise * (level == 0 && facing.y > 0.5 ? 1.0 - smoothstep(0.9, 1.6, rise) : 1.0);
    }
    normal = normalize(normal);
    vec4 r = heightmapAt(p + normal * texelBlocks * 0.8, level);
    float soft = texelBlocks * 0.7 + 0.5;
    return Land(smoothstep(-2.0 * soft, 0.0, -r.x), smoothstep(-2.0 * soft - 8.0, 8.0, -r.y), r.z - texelBlocks * 2.0, r.w,
                skyUnderRoofs(p, facing, level), normal);
}

// Shades a surface under every kind of shadow, and gives the local light that it found.
vec3 shadeInShadows(Surface s, uint level, float noise, out vec4 local, out float sunlit) {
    Land land = NO_LAND;
    float skyBeyond = guessedSky(s.position);
    if (enabled(FAR_SHADOWS)) {
        land = landAt(s.position, s.facing, noise);
        skyBeyond = mix(1.0, skyBeyond * mix(0.7, 0.15, saturate(land.buried / 60.0)), saturate(land.buried / 6.0));
        skyBeyond = min(skyBeyond, land.sky);
    }
    FarLight far = farLight(s.position, s.facing, level);
    local = localLight(s.position, s.facing, far, skyBeyond);
    s.emission = max(s.emission, far.glow * GLOW * lampDazzle(s));

    // Faces a few pixels wide show no form, only moire. They are lit, and cast shadows, more as the slope that they make.
    float smoothed = s.smallness * length(land.normal) * saturate(1.0 - land.buried / 6.0);
    s.normal = normalize(mix(s.normal, land.normal, smoothed * (s.foliage ? 0.62 : 0.86)));
    Surface lifted = s;
    lifted.position += land.normal * smoothed * 0.9;
    lifted.facing = normalize(mix(s.facing, land.normal, smoothed * 0.9));

    vec2 near = enabled(SHADOWS) ? cascadeShadow(lifted, noise) : vec2(sunlitUnder(local.a), volumeWeight(s.position));
    sunlit = mix(land.sunlit * smoothstep(0.1, 0.7, land.sky), near.x * land.farSunlit, near.y) * smoothstep(0.0, 0.05, local.a) * modelShadow(s.position, s.facing);
    if (enabled(FLAT_CLOUDS | VOLUME_CLOUDS)) sunlit *= cloudShadow(s.position);
    vec4 shaded = vec4(local.rgb, local.a * (enabled(OCCLUSION) ? valleyLight(land.openness) : 1.0));
    return shadeSurface(s, shaded, sunlit);
}

// The part of the haze towards a position that is missing because it lies in the shadow of land or cloud.
vec3 shadedHaze(vec3 p, vec3 glow, float noise) {
    const int STEPS = 10;
    const float REACH = 24e3;
    // A ray that meets no terrain still ends at the sea.
    p *= min(min(1.0, REACH / length(p)), max(frame.place.y - SEA_LEVEL, 8.0) / max(-p.y, 1e-3));
    float shaded = 0.0;
    int level = enabled(FAR_SHADOWS) ? 0 : -1;
    for (int i = 0; i < STEPS; i++) {
        float along = (float(i) + noise) / STEPS;
        vec3 at = p * along * (0.4 + 0.6 * along);
        if (level >= 0) level = heightmapLevel(level, at, noise);
        float lit = level < 0 ? 1.0 : saturate(0.5 - heightmapAt(at, level).x / 60.0);
        shaded += 1.0 - lit * (enabled(FLAT_CLOUDS | VOLUME_CLOUDS) ? cloudShadow(at) : 1.0);
    }
    // As the key light fades at twilight, so does its share of the glow.
    float strength = saturate(brightest(environment.direct) / brightest(environment.above));
    // Shaded air has no halo round the sun, only the blue of the sky that lights it.
    vec3 clear = airTransmittance(p), haze = hazeColour(glow, clear);
    return max(haze - environment.above * vec3(0.62, 0.88, 0.98), haze * 0.3) * (1.0 - clear) * (shaded / STEPS * strength);
}

#endif
