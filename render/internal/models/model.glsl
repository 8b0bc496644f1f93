// The twin of drawData.
layout(push_constant) uniform Draw {
    vec2 corner, size; // The part of the picture that the target holds.
    uint firstJoint, jointCount, firstUV;
    uint surface;      // Gloss, and above it glow, in four bits each.
} draw;
