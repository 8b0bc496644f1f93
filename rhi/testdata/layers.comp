#version 460
// Turns the layers of an array into the slices of a volume.
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2DArray layers;
layout(binding = 1, rgba8) uniform writeonly image3D volume;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(volume, at, texelFetch(layers, at, 0));
}
