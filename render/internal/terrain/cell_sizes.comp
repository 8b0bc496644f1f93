#version 460
// Counts the picture's pixels above level 0 by how many pixels wide their cell is.
#include "terrain/view.glsl"
#include "terrain/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The twins of the constants in cell_sizes.go.
const int BINS_PER_DOUBLING = 64, BIN_OF_ONE_PIXEL = 4 * BINS_PER_DOUBLING, BINS = 16 * BINS_PER_DOUBLING;

layout(std430, binding = 0) readonly buffer Views { View view; };
layout(std430, binding = 1) readonly buffer Visibility { uvec2 visibility[]; };
layout(std430, binding = 2) buffer Bins { uint bins[BINS]; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= view.width || pixel.y >= view.height) return;
    uint index = pixel.y * view.width + pixel.x;
    uvec2 solid = visibility[index], water = visibility[index + view.width * view.height];
    Hit hit = unpackHit(water.y > solid.y ? water : solid);
    if (hit.depth == 0.0 || hit.level == 0u) return;
    float pixels = float(1u << hit.level) / (length(positionAt(view, vec2(pixel) + 0.5, hit.depth)) * view.pixelSize);
    atomicAdd(bins[clamp(int(ceil(log2(pixels) * BINS_PER_DOUBLING)) + BIN_OF_ONE_PIXEL, 0, BINS - 1)], 1u);
}
