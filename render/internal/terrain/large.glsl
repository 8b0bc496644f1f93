// Rasterises the tiles that small.glsl left, a workgroup a tile.
#define DECODES_QUADS
#define WRITES_PIXELS
#include "terrain/rect.glsl"
#include "terrain/tile.glsl"

// One batch of the device's threads, so that a quad is decoded once.
layout(local_size_x_id = 0) in;

layout(std430, binding = 5) readonly buffer Tiles { TileHeader header; Tile tiles[]; };

// Reports whether the tile's four corners all lie beyond one edge of the rectangle.
// A long quad seen aslant leaves most of its bounding box empty.
bool misses(View v, Rect r, Rays rays, vec2 low, vec2 high) {
    if (isOrthographic(v)) return false;
    vec4 x = vec4(low.x, high.x, low.x, high.x), y = vec4(low.yy, high.yy);
    vec4 normal = rays.corner.x + x * rays.stepX.x + y * rays.stepY.x;
    vec4 u = (rays.corner.y + x * rays.stepX.y + y * rays.stepY.y) * abs(r.plane);
    vec4 w = (rays.corner.z + x * rays.stepX.z + y * rays.stepY.z) * abs(r.plane);
    normal *= sign(r.plane);
    return all(lessThan(u, r.low.x * normal)) || all(greaterThan(u, r.high.x * normal)) ||
           all(lessThan(w, r.low.y * normal)) || all(greaterThan(w, r.high.y * normal));
}

uvec2 nthPixel(uint n, uint width, float perRow) {
    uint row = uint((float(n) + 0.5) * perRow);
    return uvec2(n - row * width, row);
}

void main() {
    // Software Vulkan reads what the threads share just once only before the first branch or loop.
    View v = view;
    uint item = itemOf(gl_WorkGroupID), room = uint(tiles.length()) >> 1;
    uint count = min(header.fine.count, room) + min(header.coarseCount, room);
    Tile tile = tiles[min(item, count - 1u)];
    Rect r = decode(v, tile.quad, ownerOf(tile.owner));
    Rays rays = raysFor(v, r);
    uint mask = r.mask;
    uvec2 corner = uvec2(tile.corner & 0xffffu, tile.corner >> 16), size = uvec2(tile.size & 0xffffu, tile.size >> 16);
    uint pixels = size.x * size.y;
    if (item >= count || misses(v, r, rays, vec2(corner), vec2(corner + size))) return;

    // It also runs both sides of a branch, so whole quads get a loop with no look at a mask,
    // and the rest of a body after a loop's test has failed, so the test is repeated at the end.
    float perRow = 1.0 / float(size.x);
    if (mask == 0u) {
        for (uint p = gl_LocalInvocationIndex; p < pixels;) {
            drawPixel(v, r, rays, 0u, corner + nthPixel(p, size.x, perRow));
            p += gl_WorkGroupSize.x;
            if (p >= pixels) break;
        }
    } else {
        for (uint p = gl_LocalInvocationIndex; p < pixels;) {
            drawPixel(v, r, rays, mask, corner + nthPixel(p, size.x, perRow));
            p += gl_WorkGroupSize.x;
            if (p >= pixels) break;
        }
    }
}
