// Rasterises one page's spans, a thread a quad. A quad that covers many pixels is left to large.glsl.
#define DECODES_QUADS
#define WRITES_PIXELS
#include "terrain/rect.glsl"
#include "terrain/tile.glsl"

// With fewer threads than a span has quads, a short span ends early.
layout(local_size_x_id = 0) in;

layout(std430, binding = 5) readonly buffer Quads { uvec2 quads[]; };
layout(std430, binding = 6) readonly buffer Spans { Span spans[]; };
layout(std430, binding = 7) readonly buffer Counters { Counter counters[]; };
layout(std430, binding = 8) buffer Tiles { TileHeader header; Tile tiles[]; };

// Grows the box of pixels by what the edge from a to b shows of itself beyond the near plane.
void addEdge(vec3 a, vec3 b, inout vec4 box) {
    const float CLIP = NEAR * 0.99;
    if (a.z >= CLIP) box = vec4(min(box.xy, a.xy / a.z), max(box.zw, a.xy / a.z));
    if ((a.z < CLIP) != (b.z < CLIP)) {
        vec2 crossing = mix(a.xy, b.xy, (CLIP - a.z) / (b.z - a.z)) / CLIP;
        // Dividing by so small a distance magnifies rounding.
        box = vec4(min(box.xy, crossing - 2.0), max(box.zw, crossing + 2.0));
    }
}

// Returns the first pixel and one past the last whose centres the rectangle may cover.
ivec4 pixelBounds(View v, Rect r) {
    vec3 a = toClip(v, fromRectAxes(r, vec3(r.plane, r.low)));
    vec3 b = toClip(v, fromRectAxes(r, vec3(r.plane, r.high.x, r.low.y)));
    vec3 c = toClip(v, fromRectAxes(r, vec3(r.plane, r.high)));
    vec3 d = toClip(v, fromRectAxes(r, vec3(r.plane, r.low.x, r.high.y)));
    if (isOrthographic(v)) a.z = b.z = c.z = d.z = 1.0;
    vec4 box = vec4(1e9, 1e9, -1e9, -1e9);
    addEdge(a, b, box);
    addEdge(b, c, box);
    addEdge(c, d, box);
    addEdge(d, a, box);
    const float MARGIN = 0.02;
    return ivec4(clamp(floor(box + vec4(vec2(0.5 - MARGIN), vec2(0.5 + MARGIN))), vec4(0.0), vec4(v.width, v.height, v.width, v.height)));
}

// One flat loop keeps neighbouring threads in step whatever their quads' shapes.
ivec2 nextIn(ivec4 bounds, ivec2 at, ivec2 step) { return at.x + step.x < bounds.z ? ivec2(at.x + step.x, at.y) : ivec2(bounds.x, at.y + step.y); }

uint countTiles(ivec4 bounds, ivec2 bits) {
    ivec2 grid = (bounds.zw - bounds.xy - 1 >> bits) + 1;
    return grid.x * grid.y;
}

void listTiles(uvec2 quad, uint owner, ivec4 bounds, ivec2 bits, uint first, uint end) {
    atomicMax(header.fine.rounds, roundsFor(end));
    ivec2 corner = bounds.xy, side = ivec2(1) << bits;
    for (uint i = first; i < end; i++, corner = nextIn(bounds, corner, side)) {
        ivec2 extent = min(bounds.zw - corner, side);
        tiles[i] = Tile(quad, owner, corner.x | corner.y << 16, extent.x | extent.y << 16, 0u);
    }
}

// Returns false if the quad is left to this thread, which is never given more than one tile's pixels.
bool deferTiles(uvec2 quad, uint owner, ivec4 bounds) {
    // Tiles grow with a huge quad, so that a few hundred that fill a shadow map cannot fill the list.
    // Their sides are powers of two, as software Vulkan divides integers a thread at a time.
    ivec2 size = bounds.zw - bounds.xy, bits = max(TILE_BITS, findMSB(size - 1) + 1 - MOST_TILES_ACROSS_BITS);
    uint count = countTiles(bounds, bits), at = atomicAdd(header.fine.count, count), room = uint(tiles.length()) >> 1;
    listTiles(quad, owner, bounds, bits, at, min(at + count, room));
    if (at + count <= room) return true;

    header.overflowed = 1u;
    if (size.x * size.y <= 1 << TILE_BITS.x + TILE_BITS.y) return false;
    count = countTiles(bounds, COARSE_TILE_BITS);
    at = room + atomicAdd(header.coarseCount, count);
    listTiles(quad, owner, bounds, COARSE_TILE_BITS, at, min(at + count, 2u * room));
    return true;
}

void drawQuad(View v, uvec2 quad, Owner owner) {
    Rect r = decode(v, quad, owner);
    ivec4 bounds = pixelBounds(v, r);
    ivec2 size = bounds.zw - bounds.xy;
    if (size.x <= 0 || size.y <= 0 || facesAway(v, r)) return;
    if (size.x * size.y > smallPixels && deferTiles(quad, owner.id, bounds)) return;

    Rays rays = raysFor(v, r);
    uint mask = r.mask;
    // These loops take their shape for the reasons given in large.glsl.
    if (mask == 0u) {
        for (ivec2 pixel = bounds.xy; pixel.y < bounds.w;) {
            drawPixel(v, r, rays, 0u, uvec2(pixel));
            pixel = nextIn(bounds, pixel, ivec2(1));
            if (pixel.y >= bounds.w) break;
        }
    } else {
        for (ivec2 pixel = bounds.xy; pixel.y < bounds.w;) {
            drawPixel(v, r, rays, mask, uvec2(pixel));
            pixel = nextIn(bounds, pixel, ivec2(1));
            if (pixel.y >= bounds.w) break;
        }
    }
}

void main() {
    View v = view;
    uint item = itemOf(gl_WorkGroupID), count = counters[counter].count;
    Span span = spans[firstSpan + min(item, count - 1u)];
    Owner owner = ownerOf(span.owner);
    if (item >= count) return;
    for (uint n = gl_LocalInvocationIndex; n * 6u < span.indexCount;) {
        drawQuad(v, quads[span.firstVertex / 4u + n], owner);
        n += gl_WorkGroupSize.x;
        if (n * 6u >= span.indexCount) break;
    }
}
