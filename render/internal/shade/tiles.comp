#version 460
// Sorts the tiles into lists. Their order there is arbitrary, and changes no pixel.
#include "models/pixels.glsl"
#include "light/far.glsl"
#include "shade/tiles.glsl"
#include "glass/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = OWN, std430) buffer Tiles {
    TileList lists[TILE_KINDS];
    uint tiles[];
};
// The twin of sortingData.
layout(push_constant) uniform Sorting {
    float nearBlocks; // Beyond this no lamp, light volume or outline reaches.
    uint allMixed;
} sorting;

// Whether a tile may show a model, its shadow or the light of far lamps. One pixel of each row is tried, and the tile's size allowed for.
bool needsEverything(uvec2 tile, uvec2 last, bool solid) {
    ivec2 first = ivec2(tile * TILE_SIDE) - frame.modelArea.xy;
    bool needed = enabled(MODELS) && all(greaterThan(first, ivec2(-TILE_SIDE))) && all(lessThan(first, frame.modelArea.zw));
    for (uint row = 0u; enabled(MODELS | FAR_LAMPS) && solid && row < TILE_SIDE; row++) {
        uvec2 xy = min(tile * TILE_SIDE + uvec2(row * 3u % TILE_SIDE, row), last);
        Hit hit = unpackHit(visibility[xy.y * frame.view.width + xy.x]);
        vec3 p = seenAt(frame.view, vec2(xy) + 0.5, max(hit.depth, 1e-8));
        needed = hit.depth > 0.0 && nearModelShadows(p, length(p) * frame.view.pixelSize * TILE_SIDE) || needed;
        // Well within the light volume, that alone lights it.
        bool far = !enabled(LIGHT_VOLUME) || any(greaterThan(abs(p), frame.volumeSize * 0.5 - 14.0));
        if (enabled(FAR_LAMPS) && hit.depth > 0.0 && far) {
            needed = lampsAt(p, faceforward(faceNormal(hit.face), p, faceNormal(hit.face)), levelOf(hit)).numbers.x != 0u || needed;
        }
    }
    return needed;
}

bool showsGlassOrModelFace(uvec2 tile, uvec2 last) {
    bool shown = false;
    for (uint i = 0u; enabled(GLASS | MODEL_FACES) && !shown && i < TILE_SIDE * TILE_SIDE; i++) {
        uvec2 xy = min(tile * TILE_SIDE + uvec2(i % TILE_SIDE, i / TILE_SIDE), last);
        shown = isModelHit(visibility[xy.y * frame.view.width + xy.x].x) || enabled(GLASS) && showsGlass(xy);
    }
    return shown;
}

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy, last = uvec2(frame.view.width, frame.view.height) - 1u;
    if (any(greaterThanEqual(tile, tileGrid()))) return;
    uint nearest = 0u, farthest = ~0u;
    bool wet = false;
    for (uint i = 0u; i < TILE_SIDE * TILE_SIDE; i++) {
        uvec2 xy = min(tile * TILE_SIDE + uvec2(i % TILE_SIDE, i / TILE_SIDE), last);
        uint index = xy.y * frame.view.width + xy.x;
        uint solid = visibility[index].y, water = visibility[index + frame.view.width * frame.view.height].y;
        wet = water > solid || wet;
        nearest = max(nearest, solid);
        farthest = min(farthest, max(solid, water));
    }
    bool near = uintBitsToFloat(nearest) * sorting.nearBlocks > NEAR;
    uint kind = near ? (wet ? TILE_MIXED : TILE_NEAR) : wet ? TILE_FAR_WATER : TILE_FAR;
    const float MEAN_BLOCKS_PER_PIXEL = 0.42; // From here on surfaceAt takes the last mip.
    if (kind == TILE_FAR && NEAR * frame.view.pixelSize > MEAN_BLOCKS_PER_PIXEL * uintBitsToFloat(nearest)) kind = TILE_DISTANT;
    if (farthest == 0u) kind = nearest == 0u && !wet ? TILE_SKY : TILE_MIXED;
    kind = max(kind, sorting.allMixed * TILE_MIXED);
    if (needsEverything(tile, last, nearest != 0u) || showsGlassOrModelFace(tile, last)) kind = TILE_FULL;

    uint at = atomicAdd(lists[kind].count, 1u);
    if (at % (TILES_PER_GROUP * GROUPS_ACROSS) == 0u) atomicAdd(lists[kind].groupRows, 1u);
    tiles[listStart(kind) + at] = tile.y << 16 | tile.x;
}
