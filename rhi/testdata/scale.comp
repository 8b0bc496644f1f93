#version 460
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint factor = 1;
layout(push_constant) uniform Push { uint add; };
layout(binding = 0) uniform Source { uvec4 source[2]; };
// Binding 1 is a gap.
layout(binding = 2) buffer Result { uint result[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    result[i] = source[i / 4][i % 4] * factor + add;
}
