// Says which faces show, which may merge and how they are shaded: the twin of
// cubes.go, water.go and occlusion.go in world/mesh, which give the reasons.
#include "gpumesh/source.glsl"

const uint LAYER_OPAQUE = 0, LAYER_CUTOUT = 1, LAYER_WATER = 2;
const uint UP = 2, DOWN = 3, SIDES = 6;
const uint STEP_OCCLUSION = 0x55;
const ivec3 ABOVE = ivec3(0, 1, 0);

// The faces that this workgroup makes, and the steps out of them and along their width and height.
uint layer, side;
ivec3 outward, alongU, alongV;
bool upright;

void chooseFaces(uint newLayer, uint newSide) {
    layer = newLayer;
    side = newSide;
    uint axis = side >> 1;
    outward = ivec3(equal(uvec3(0, 1, 2), uvec3(axis))) * (1 - 2 * int(side & 1));
    upright = axis != 1;
    alongU = axis == 0 ? ivec3(0, 0, 1) : ivec3(1, 0, 0);
    alongV = upright ? ABOVE : ivec3(0, 0, 1);
}

bool showsWater(uint kind, uint next, int y) {
    int height = waterHeightOf(kind, y);
    if (is(next, WET) && !(upright && is(next, FLOWING) && height > waterHeightOf(next, y))) return false;
    if (side == UP) return heightOf(kind) < height && !(is(next, SOLID) && height == cellHeight);
    if (side == DOWN) return !is(kind, SOLID) && !is(next, SOLID);
    return max(heightOf(kind), heightOf(next)) < height;
}

// Reports whether a cell of the layer has a face.
bool shows(ivec3 p) {
    uint kind = kindAt(p), next = kindAt(p + outward);
    if (layer == LAYER_WATER) return showsWater(kind, next, p.y);
    if (layer == LAYER_CUTOUT) return kind != next && !is(next, side == UP ? SOLID : FULL);
    if (side == UP) return !is(kind, FULL) || !is(next, SOLID);
    return heightOf(next) < (upright ? heightOf(kind) : cellHeight);
}

// Returns the faces of the column that stands on p.
uint columnFaces(ivec3 p) {
    uint faces = cellsOf(p, layer == LAYER_OPAQUE ? SOLID : layer == LAYER_CUTOUT ? CUTOUT : WET);
    if (faces == 0) return 0;
    // Most cells are ruled out a column at a time.
    if (layer == LAYER_WATER) faces &= ~cellsOf(p + outward, WET) | cellsOf(p + outward, FLOWING);
    else faces &= ~cellsOf(p + outward, FULL) | (side == UP ? ~cellsOf(p, FULL) : 0);
    for (uint left = faces; left != 0; left &= left - 1) {
        if (!shows(p + ABOVE * findLSB(left))) faces ^= left & -left;
    }
    return faces;
}

// Returns the shading cells in front of a face, as bit 3u+v.
uint shadeAround(ivec3 p) {
    uint around = 0;
    for (int i = 0; i < 9; i++) {
        around |= uint(is(kindAt(p + outward + alongU * (i / 3 - 1) + alongV * (i % 3 - 1)), SHADING)) << i;
    }
    return around;
}

bool mayMerge(ivec3 p, ivec3 step) {
    uint a = kindAt(p), b = kindAt(p + step);
    if (layer == LAYER_WATER) {
        uint water = waterOf(a, p.y);
        return water == waterOf(b, p.y + step.y) && (step.y == 0 || (water & FILL_BITS) == 0);
    }
    bool same = a == b;
    if (step.y != 0 && is(a, SOLID)) same = is(a, FULL) && (same || !is(b, FULL) && lookOf(a) == (lookOf(b) & ~FILL_BITS));
    return same && (level > 0 || shadeAround(p) == shadeAround(p + step));
}

uint cornerOcclusion(ivec3 p) {
    uint around = shadeAround(p), occlusion = 0;
    for (uint corner = 0; corner < 4; corner++) {
        uint u = (corner & 1) * 2, v = corner & 2;
        uint a = around >> (3 * u + 1) & 1, b = around >> (3 + v) & 1;
        occlusion |= (a + b + ((around >> (3 * u + v) & 1) | (a & b))) << (2 * corner);
    }
    return occlusion;
}

uint rise(ivec3 p, int top) {
    int above = heightOf(kindAt(p + ABOVE));
    int height = above > 0 ? cellHeight + above : heightOf(kindAt(p));
    return uint(clamp(height - top, 0, cellHeight)) << 2 >> level;
}

uint terraceOcclusion(ivec3 p, ivec2 size) {
    int top = heightOf(kindAt(p));
    ivec3 row = p + alongV * (size.y / 2), line = p + alongU * (size.x / 2);
    uvec2 alongX = uvec2(rise(row - alongU, top), rise(row + alongU * size.x, top)) / size.x;
    uvec2 alongZ = uvec2(rise(line - alongV, top), rise(line + alongV * size.y, top)) / size.y;
    uvec4 corners = min((alongX.xyxy + alongZ.xxyy + uvec4(2, 10, 14, 6)) >> 4, 3u);
    return corners.x | corners.y << 2 | corners.z << 4 | corners.w << 6;
}

// Returns the high half of the quad whose head is at p.
uint paint(ivec3 p, ivec2 size) {
    uint kind = kindAt(p), occlusion;
    if (layer == LAYER_WATER) return waterOf(kind, p.y);
    if (level == 0) occlusion = cornerOcclusion(p);
    else if (side == UP) occlusion = terraceOcclusion(p, size);
    else occlusion = min(size.x, size.y) > 2 ? 0 : STEP_OCCLUSION;
    return lookOf(kind) | occlusion << 24;
}
