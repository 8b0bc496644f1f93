#version 460
// Temporal anti-aliasing: a running mean of jittered frames, held within what is plausible now.
// The history may be larger than the scene. A frame then counts for most where its samples fell nearest.
#include "models/pixels.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 19) uniform sampler2D history;
layout(binding = OWN) uniform sampler2D scene;
layout(binding = OWN + 1, rgba16f) writeonly uniform image2D resolved;
layout(constant_id = 1) const bool UPSAMPLING = false;

// Averaging compressed light stops one bright sample from flickering through.
vec3 compress(vec3 c) { return c / (1.0 + brightest(c)); }
vec3 expand(vec3 c) { return c / max(1.0 - brightest(c), 1e-3); }

// A Catmull-Rom filter from five bilinear taps, which keeps a moving picture sharp.
vec3 historyAt(vec2 uv, vec2 size) {
    vec2 centre = floor(uv * size - 0.5) + 0.5, f = uv * size - centre;
    vec2 w0 = f * (f * (1.0 - 0.5 * f) - 0.5), w3 = f * f * (0.5 * f - 0.5), w12 = 1.0 - w0 - w3;
    vec2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / w12) / size, low = (centre - 1.0) / size, high = (centre + 2.0) / size;
    vec4 sum = vec4(textureLod(history, middle, 0.0).rgb, 1.0) * w12.x * w12.y;
    sum += vec4(textureLod(history, vec2(low.x, middle.y), 0.0).rgb, 1.0) * w0.x * w12.y;
    sum += vec4(textureLod(history, vec2(high.x, middle.y), 0.0).rgb, 1.0) * w3.x * w12.y;
    sum += vec4(textureLod(history, vec2(middle.x, low.y), 0.0).rgb, 1.0) * w12.x * w0.y;
    sum += vec4(textureLod(history, vec2(middle.x, high.y), 0.0).rgb, 1.0) * w12.x * w3.y;
    return max(sum.rgb / sum.a, 0.0);
}

void main() {
    ivec2 xy = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(resolved));
    if (any(greaterThanEqual(vec2(xy), size))) return;
    const float FALL_OFF = 4.2;
    vec2 pixel = UPSAMPLING ? (vec2(xy) + 0.5) * screenSize() / size : vec2(xy) + 0.5;
    ivec2 closest = UPSAMPLING ? ivec2(floor(pixel - frame.jitter)) : xy;
    float pixelsPerSample = square(size.y / screenSize().y);
    vec3 mean = vec3(0.0), squares = vec3(0.0), least = vec3(1.0), most = vec3(0.0);
    vec4 now = vec4(0.0), sharp = vec4(0.0);
    float nearest = 99.0;
    ivec2 mover = ivec2(0);
    for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1;
        vec4 texel = texelFetch(scene, clamp(closest + offset, ivec2(0), ivec2(screenSize()) - 1), 0);
        vec3 c = compress(texel.rgb);
        vec2 away = (UPSAMPLING ? vec2(closest + offset) + 0.5 - pixel : vec2(offset)) + frame.jitter;
        now += vec4(c, 1.0) * exp(-FALL_OFF * dot(away, away));
        sharp += vec4(c, 1.0) * exp(-FALL_OFF * min(dot(away, away) * pixelsPerSample, 12.0));
        mean += c / 9.0;
        squares += c * c / 9.0;
        least = min(least, c);
        most = max(most, c);
        if (texel.a < nearest) mover = offset;
        nearest = min(nearest, texel.a);
    }
    vec3 colour = now.rgb / now.a;
    vec2 uv = previousUVOf(pixel, exp2(nearest), clamp(closest + mover, ivec2(0), ivec2(screenSize()) - 1));
    if (nonConstant(frame.age) > 0u && inUnitSquare(uv)) {
        // A still picture can trust its history further, which is what calms far terrain.
        float speed = saturate(distance(uv * screenSize(), pixel) * 0.5);
        vec3 spread = sqrt(max(squares - mean * mean, 0.0)) * mix(2.5, 1.1, speed), slack = (most - least) * 0.25 * (1.0 - speed);
        vec3 past = clamp(compress(historyAt(uv, size)), max(mean - spread, least - slack), min(mean + spread, most + slack));
        float share = max(1.0 / float(frame.age + 1u), mix(0.05, 0.18, speed));
        if (UPSAMPLING) {
            // Over all jitters the weight's mean is 1. A moving picture keeps some of the wide filter, so that it does not lag.
            float wide = 0.1 + 0.5 * speed, weight = sharp.a * FALL_OFF * pixelsPerSample / PI * (1.0 - wide);
            colour = (colour * wide + sharp.rgb / sharp.a * weight) / (wide + weight);
            share = share * (wide + weight) / (share * (wide + weight) + 1.0 - share);
        }
        colour = mix(past, colour, share);
    }
    imageStore(resolved, xy, vec4(expand(colour), nearest));
}
