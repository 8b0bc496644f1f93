#version 460
// Shades one face of the probe. Alpha is 0 where the sky shows.
#include "shadow/shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
// As a uniform block this crashes Mesa 22's software Vulkan.
layout(binding = OWN, std430) readonly buffer Face { View faceView; };
layout(binding = OWN + 1, rgba16f) writeonly uniform image2DArray probe;
// The twin of probeFaceData.
layout(push_constant) uniform Job {
    vec3 centre; // From the eye.
    int face;
} job;

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    Hit hit = unpackHit(visibility[xy.y * faceView.width + xy.x]);
    vec4 seen = vec4(0.0);
    if (hit.depth > 0.0) {
        Surface s = surfaceAt(faceView, seenAt(faceView, vec2(xy) + 0.5, hit.depth), hit, false);
        s.position += job.centre;
        vec4 local;
        float sunlit;
        vec3 light = shadeInShadows(s, levelOf(hit), 0.5, local, sunlit), glow = airGlow(normalize(s.position));
        seen = vec4(throughHaze(light, s.position, glow, glow), 1.0);
    }
    imageStore(probe, ivec3(xy, job.face), seen);
}
