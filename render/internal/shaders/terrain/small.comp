#version 460
// Rasterises one page's spans, a thread a quad. A quad that covers many pixels is left to large.comp.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define DECODES_QUADS
#define WRITES_PIXELS
#include "terrain/rect.glsl"
#include "terrain/tile.glsl"

layout(local_size_x = 64) in;

layout(std430, binding = 5) readonly buffer Quads { uvec2 quads[]; };
layout(std430, binding = 6) readonly buffer Spans { Span spans[]; };
layout(std430, binding = 7) readonly buffer Tallies { Tally tallies[]; };
layout(std430, binding = 8) buffer Tiles { Tally tileTally; Tile tiles[]; };

layout(push_constant) uniform Push {
    uint tally;
    uint firstSpan;
    uint smallPixels;
};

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
    uint face = rectFace(r);
    vec3 a = toClip(v, fromRectAxes(face, vec3(r.plane, r.low)));
    vec3 b = toClip(v, fromRectAxes(face, vec3(r.plane, r.high.x, r.low.y)));
    vec3 c = toClip(v, fromRectAxes(face, vec3(r.plane, r.high)));
    vec3 d = toClip(v, fromRectAxes(face, vec3(r.plane, r.low.x, r.high.y)));
    if (isOrthographic(v)) a.z = b.z = c.z = d.z = 1.0;
    vec4 box = vec4(1e9, 1e9, -1e9, -1e9);
    addEdge(a, b, box);
    addEdge(b, c, box);
    addEdge(c, d, box);
    addEdge(d, a, box);
    const float MARGIN = 0.02;
    return ivec4(clamp(floor(box + vec4(vec2(0.5 - MARGIN), vec2(0.5 + MARGIN))), vec4(0.0), vec4(v.width, v.height, v.width, v.height)));
}

// Reports whether the list had room for all the tiles.
bool deferTiles(uvec2 quad, uint owner, uvec2 first, uvec2 size) {
    // Tiles grow with a huge quad, so that a few hundred that fill a shadow map cannot fill the list.
    uvec2 tile = max(TILE, (size + MOST_TILES_ACROSS - 1u) / MOST_TILES_ACROSS), grid = (size + tile - 1u) / tile;
    uint count = grid.x * grid.y, at = atomicAdd(tileTally.count, count), room = uint(tiles.length());
    atomicMax(tileTally.groupsX, min(min(at + count, room), MAX_GROUPS));
    for (uint i = 0u; i < count && at + i < room; i++) {
        uvec2 offset = uvec2(i % grid.x, i / grid.x) * tile;
        uvec2 corner = first + offset, extent = min(size - offset, tile);
        tiles[at + i] = Tile(quad, owner, corner.x | corner.y << 16, extent.x | extent.y << 16, 0u);
    }
    return at + count <= room;
}

// One flat loop keeps neighbouring threads in step whatever their quads' shapes.
ivec2 nextPixel(ivec2 pixel, ivec4 bounds) { return pixel.x + 1 < bounds.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(bounds.x, pixel.y + 1); }

void drawQuad(View v, uvec2 quad, uint owner) {
    Rect r = decode(v, quad, owner);
    ivec4 bounds = pixelBounds(v, r);
    ivec2 size = bounds.zw - bounds.xy;
    if (size.x <= 0 || size.y <= 0 || facesAway(v, r)) return;
    if (size.x * size.y > smallPixels && deferTiles(quad, owner, uvec2(bounds.xy), uvec2(size))) return;

    Rays rays = raysFor(v, r);
    uint mask = maskOf(r);
    // As in large.comp, whole quads get a loop with no look at a mask.
    ivec2 pixel = bounds.xy;
    for (int end = mask == 0u ? bounds.w : 0; pixel.y < end; pixel = nextPixel(pixel, bounds)) drawPixel(v, r, rays, 0u, uvec2(pixel));
    for (; pixel.y < bounds.w; pixel = nextPixel(pixel, bounds)) drawPixel(v, r, rays, mask, uvec2(pixel));
}

void main() {
    View v = view;
    uint count = tallies[tally].count;
    for (uint i = gl_WorkGroupID.x; i < count; i += MAX_GROUPS) {
        Span span = spans[firstSpan + i];
        if (gl_LocalInvocationIndex * 6u < span.indexCount)
            drawQuad(v, quads[span.firstVertex / 4u + gl_LocalInvocationIndex], span.owner);
    }
}
