// What all the shading passes share. A resource has one binding number in every
// shader (the twin of slot in context.go), and the compiler drops those not used.
// Four numbers from OWN up belong to the single pass.
#ifndef FRAME_GLSL
#define FRAME_GLSL
#include "terrain/view.glsl"
#include "terrain/visibility.glsl"

#define OWN 22

const float PI = 3.14159265;
const float SEA_LEVEL = 63.0;
const int CASCADES = 3, HEIGHTMAP_LEVELS = 8;

// Rows that take a position to a shadow map's u, v and depth in blocks.
struct Cascade {
    vec4 toU, toV, toDepth;
    float texelBlocks; // 0 until it has been drawn.
};

// Where one square of the heightmap lies, from the eye.
struct HeightmapLevel {
    vec3 centre; // Heights count from its y.
    float widthBlocks; // 0 until it has been drawn.
};

// Rows that take a position to a texel of the models' shadow map, and to a depth in blocks.
struct ModelShadows {
    vec4 toU, toV, toDepth;
    vec2 size;         // Of the corner of the map that was drawn.
    float texelBlocks; // 0 if nothing casts a shadow.
    float depthBlocks;
};

// The twin of FrameData.
struct Frame {
    View view;
    View previous; // Without jitter, and from the previous eye.
    View mirrored; // What reflections are traced through.
    vec3 moved;    // From the previous eye to this one.
    float seconds;
    vec3 sun;
    float horizonBlocks;
    vec3 key;      // Towards whichever of the sun and the moon casts shadows.
    float night;   // 0 by day, 1 once the stars are out.
    vec3 place;    // The eye, with x and z wrapped to the period of the weather.
    uint switches;
    float cloudier; // Added to the cover of clouds.
    float hazier;   // What the haze is multiplied by, less 1.
    uint mirrorsOverview;
    vec2 wind;     // How far the clouds have drifted.
    vec2 jitter;
    vec2 sunBearing;
    float starAngle;
    uint age;      // Frames since the history was reset.
    vec3 volumeOrigin;
    uint eyeTint;  // Of the water round the eye.
    vec3 volumeSize;
    uint lampCount;
    vec3 outlineMin;
    float brightness;
    vec3 outlineMax;
    float adaptation; // How far exposure moves to its goal in this frame.
    vec3 probeCentre;
    uint cloudSteps;
    vec3 storeOrigin;
    float pointRange; // How far off a lamp is a point light, or 0 while those are off.
    ivec3 storeChunks;
    uint lampDirectoryMask;
    ivec3 storeTurn; // Where the store's lowest chunk lies in its ring.
    Cascade cascades[CASCADES];
    HeightmapLevel heightmap[HEIGHTMAP_LEVELS];
    ivec4 modelArea; // The corner and the size of the pixels that models may cover.
    ModelShadows modelShadows;
    float leastSky;    // With no sun: the share of the ambient light that gets in under a roof,
    float fogPerBlock; // and how thick the haze is.
};

// Inside a branch or a loop, software Vulkan reads a uniform afresh for each of its eight threads.
// A shader that spends its time there defines COPIES_UNIFORMS, and reads them all once as it starts.
#ifdef COPIES_UNIFORMS
#define UNIFORM(slot, Type, name) layout(binding = slot, std140) uniform Type##Block { Type name##Source; }; Type name = name##Source
#else
#define UNIFORM(slot, Type, name) layout(binding = slot, std140) uniform Type##Block { Type name; }
#endif

UNIFORM(0, Frame, frame);

// The twins of switches.
const uint TEXTURES = 1u, OCCLUSION = 2u, HAZE = 4u, FLAT_CLOUDS = 8u, VOLUME_CLOUDS = 0x10u, LIGHT_VOLUME = 0x20u,
           WAVES = 0x40u, SHADOWS = 0x80u, FAR_SHADOWS = 0x100u, CLUSTERED = 0x200u, REFRACTION = 0x400u,
           REFLECTIONS = 0x800u, PROBE = 0x1000u, BLOOM = 0x2000u, AUTO_EXPOSURE = 0x4000u, MOTION_BLUR = 0x8000u,
           HAND_LAMP = 0x10000u, OUTLINE = 0x20000u, UNDERWATER = 0x40000u, NIGHT_SKY = 0x80000u, TAA = 0x100000u,
           SKYLIGHT = 0x200000u, LIGHT_SHAFTS = 0x400000u, MODELS = 0x1000000u, FAR_LAMPS = 0x2000000u, GLASS = 0x4000000u,
           MODEL_FACES = 0x8000000u, MOVING_TEXTURES = 0x10000000u, SWAYING = 0x20000000u, TEXELS = 0x40000000u;

const uint SUNLESS = 0x80000000u;

// Mesa 22's software Vulkan compiles a shader again at every dispatch if one of its branches depends
// on uniforms alone. Mixing in a zero that it cannot see through prevents that.
uint nonConstant(uint value) { return value | gl_NumWorkGroups.x >> 31; }
int nonConstant(int value) { return int(nonConstant(uint(value))); }

// It also runs both sides of every branch, so a pipeline can leave switches out altogether.
layout(constant_id = 0) const uint COMPILED = ~0u;
bool compiled(uint switches) { return (COMPILED & switches) != 0u; }
bool enabled(uint switches) { return compiled(switches) && (nonConstant(frame.switches) & switches) != 0u; }

// The twin of environmentData. Light is in units where 1 makes a white face show as 1.
struct Environment {
    vec3 direct;     // The key light at the sea.
    vec3 directHigh; // The same at the clouds, where it is whiter and lasts longer.
    vec3 above;      // Sky light on a level face.
    vec3 sunward;    // On an upright face that looks towards the sun.
    vec3 leeward;
    vec3 sunDisc;
};
UNIFORM(1, Environment, environment);

// What the eye has adapted to.
struct Adapted {
    vec3 lamps; // The light of lamps at the eye, where there is no sky.
    float sky;  // How much of the sky's light reaches the eye.
    float exposure;
};
UNIFORM(2, Adapted, adapted);

layout(binding = 3, std430) readonly buffer Visibility { uvec2 visibility[]; };

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
vec3 square(vec3 x) { return x * x; }
float luminance(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
float brightest(vec3 c) { return max(c.r, max(c.g, c.b)); }

uint hash(uvec3 v) {
    uint h = v.x * 0x8da6b343u ^ v.y * 0xd8163841u ^ v.z * 0xcb1ab31fu;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 12) * 0x297a2d39u;
    return h ^ h >> 15;
}

// Noise in [0, 1) that is evenly spread over any few pixels.
float dither(vec2 pixel) { return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); }

// The same, and spread over time too, for temporal anti-aliasing to average.
float movingDither(vec2 pixel) { return fract(dither(pixel) + float(frame.age & 63u) * 0.618034); }

vec2 screenSize() { return vec2(frame.view.width, frame.view.height); }
bool offScreen(uvec2 pixel) { return pixel.x >= frame.view.width || pixel.y >= frame.view.height; }

// These two are positionAt and project for a perspective view, with no branch on a uniform.
vec3 seenAt(View view, vec2 pixel, float depth) { return rayAt(view, pixel) * (NEAR / depth); }

vec3 onScreen(vec3 p) {
    vec3 c = toClip(frame.view, p);
    return vec3(c.xy / c.z, c.z);
}

// Where a position from this frame's eye was in the previous picture, from 0 to 1.
vec2 previousUV(vec3 p) {
    vec3 c = toClip(frame.previous, p + frame.moved);
    return c.z > 0.0 ? c.xy / c.z / screenSize() : vec2(-1.0);
}

bool inUnitSquare(vec2 uv) { return uv == clamp(uv, 0.0, 1.0); }

#endif
