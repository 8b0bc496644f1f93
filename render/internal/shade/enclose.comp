#version 460
// Replaces all that was drawn with the inner sides of the block that the eye is in.
#include "pass/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) writeonly buffer Enclosed { uvec2 enclosed[]; };
layout(push_constant) uniform Cell { uint block, tint; };

void main() {
    uvec2 xy = gl_GlobalInvocationID.xy;
    if (offScreen(xy)) return;
    vec3 ray = rayAt(frame.view, vec2(xy) + 0.5), ahead = step(0.0, ray);
    // A side that the eye touches would be one texel wide, so each keeps a little way off.
    vec3 exits = max(abs(ahead - frame.view.eyeFrac), 0.3) / max(abs(ray), 1e-6);
    uint axis = exits.x <= min(exits.y, exits.z) ? 0u : exits.y <= exits.z ? 1u : 2u, index = xy.y * frame.view.width + xy.x;
    enclosed[index] = uvec2(packHit(block, tint, 2u * axis + uint(ahead[axis]), 0u), floatBitsToUint(NEAR / exits[axis]));
    enclosed[index + frame.view.width * frame.view.height] = uvec2(0u);
}
