#version 460
// Meshes chunks greedily, a workgroup for each group of quads in each chunk. It
// makes exactly the quads of world/mesh, in any order. It runs twice: to count
// them, and to write them into the room that the count has won in a page.
#include "gpumesh/faces.glsl"

const uint THREADS = 256, COLUMNS = 32 * 32, COLUMNS_EACH = COLUMNS / THREADS;
layout(local_size_x = THREADS) in;

// Each job is the address of its source, with WRITING to write its quads.
layout(std430, binding = 1) readonly buffer Jobs { uint jobs[]; };
// A page's quads, or two words for each group: its count and the x, y and z that its faces use.
layout(std430, binding = 2) writeonly buffer Output { uvec2 outputs[]; };

layout(push_constant) uniform Push { uint firstCount; };

const uint FIRST_CAP = 21, FIRST_PLUG = 27, GROUPS = 33;
// A source is preceded by the place in the page where each group starts, and where the last ends.
const uint PLACE_WORDS = (GROUPS + 1) / 2;
const uint COUNTED = 1u << 31, WRITING = 1u << 31;

// By column, with a bit for each y. A chunk's side has a word for each u, with a bit for each v.
shared uint faces[COLUMNS], links[COLUMNS], joins[COLUMNS];
shared uint quadCount, used[3];

bool writing;
uint firstQuad, room;

void emit(ivec3 p, ivec2 size, uint bits, uint high) {
    uint slot = atomicAdd(quadCount, 1);
    uvec3 place = uvec3(p + 1) << uvec3(0, 6, 12);
    uvec2 span = uvec2(size - 1) << uvec2(18, 23);
    if (slot < room) outputs[firstQuad + slot] = uvec2(place.x | place.y | place.z | span.x | span.y | bits, high);
}

ivec3 footOf(uint column) { return ivec3(column & 31, 0, column >> 5); }

void noteUsed(ivec3 foot, uint cells) {
    if (cells == 0) return;
    atomicOr(used[0], 1u << foot.x);
    atomicOr(used[1], cells);
    atomicOr(used[2], 1u << foot.z);
}

// Returns the faces of a column that may merge with the face one step on.
uint mergeable(uint column, ivec3 step) {
    ivec3 foot = footOf(column), next = foot + step;
    if (max(next.x, next.z) > 31) return 0;
    uint pairs = faces[column] & faces[next.z * 32 + next.x] >> step.y;
    for (uint left = pairs; left != 0; left &= left - 1) {
        if (!mayMerge(foot + ABOVE * findLSB(left), step)) pairs ^= left & -left;
    }
    return pairs;
}

// Returns the tops of the runs that the next word repeats. It is planes.Joins.
uint joinRuns(uint own, uint ownLinks, uint alike, uint nextLinks) {
    uint odd = ownLinks ^ nextLinks;
    alike &= ~(odd | odd << 1);
    return ((alike & ownLinks) + (own & ~(ownLinks << 1))) & alike & ~ownLinks;
}

uint linksBehind(uint column) { return column < 32 ? 0 : links[column - 32]; }

// Returns the starts of a column's flat runs that the next column repeats. joins holds what is alike.
uint joinFlatRuns(uint column) {
    uint joined = joins[column] & ~(linksBehind(column) | linksBehind(column + 1));
    for (uint open = joined; open != 0 && column < 1024; column += 32) {
        joined &= ~open | joins[column] & ~(links[column] ^ links[column + 1]);
        open &= joined & links[column];
    }
    return joined;
}

int runBottom(uint runLinks, int top) { return findMSB(~runLinks & ((1u << top) - 1)) + 1; }

int joinedWidth(uint word, uint stride, int bit) {
    int width = 1;
    for (; width < 32 && (joins[word] >> bit & 1) != 0; word += stride) width++;
    return width;
}

int linkedDepth(uint column, int y) {
    int depth = 1;
    for (; depth < 32 && (links[column] >> y & 1) != 0; column += 32) depth++;
    return depth;
}

void emitHeads(uint column, uint stride) {
    ivec3 foot = footOf(column);
    uint joined = (stride == 1 ? foot.x : foot.z) == 0 ? 0 : joins[column - stride];
    for (uint heads = faces[column] & ~joined & ~(upright ? links[column] : linksBehind(column)); heads != 0; heads &= heads - 1) {
        int y = findLSB(heads), bottom = upright ? runBottom(links[column], y) : y;
        ivec2 size = ivec2(joinedWidth(column, stride, y), upright ? y - bottom + 1 : linkedDepth(column, y));
        emit(foot + ABOVE * bottom, size, side << 28, writing ? paint(foot + ABOVE * y, size) : 0);
    }
}

void meshCubes(uint thread) {
    for (uint column = thread; column < COLUMNS; column += THREADS) {
        faces[column] = columnFaces(footOf(column));
        noteUsed(footOf(column), faces[column]);
    }
    barrier();
    for (uint column = thread; column < COLUMNS; column += THREADS) {
        links[column] = mergeable(column, alongV);
        joins[column] = mergeable(column, alongU);
    }
    barrier();
    uint stride = alongU.x != 0 ? 1 : 32, joined[COLUMNS_EACH];
    for (uint i = 0, column = thread; i < COLUMNS_EACH; i++, column += THREADS) {
        if (joins[column] == 0) joined[i] = 0;
        else joined[i] = upright ? joinRuns(faces[column], links[column], joins[column], links[column + stride]) : joinFlatRuns(column);
    }
    barrier();
    for (uint i = 0; i < COLUMNS_EACH; i++) joins[thread + i * THREADS] = joined[i];
    barrier();
    for (uint column = thread; column < COLUMNS; column += THREADS) emitHeads(column, stride);
}

void meshParts(uint column) {
    ivec3 foot = footOf(column);
    for (uint cells = cellsOf(foot, SHAPED); cells != 0; cells &= cells - 1) {
        ivec3 p = foot + ABOVE * findLSB(cells);
        uint kind = kindAt(p), parts = words[kind + 2].y;
        for (uint i = parts & 0x7fff; parts >> 30 == layer && i < (parts >> 15 & 0x7fff); i++) {
            uvec2 part = words[sourceAt + i];
            if ((part.x >> 1 & 7) != side || (part.x & 1) != 0 && is(kindAt(p + outward), FULL)) continue;
            emit(p, ivec2(1), part.x & ~15u, lookOf(kind) | part.y);
            noteUsed(foot, 1u << p.y);
        }
    }
}

ivec3 onSide(int u, int v) { return max(outward, 0) * 31 + alongU * u + alongV * v; }

// One thread takes each u of the side. The rest only pass the barriers.
void meshCaps(int u) {
    const uint COVERED = 32; // Where links holds the cells with ground above them.
    uint caps = 0, closed = 0, covered = 0, same = 0;
    for (int v = 0; u < 32 && v < 32; v++) {
        ivec3 p = onSide(u, v);
        uint kind = kindAt(p);
        caps |= uint(is(kind, SOLID) && !shows(p)) << v;
        closed |= uint(!upright || is(kind, FULL)) << v;
        covered |= uint(!upright || is(kindAt(p + ABOVE), SOLID)) << v;
        same |= uint(kind == kindAt(p + alongU)) << v;
    }
    if (u < 32) {
        faces[u] = caps;
        links[u] = caps & caps >> 1 & closed;
        links[COVERED + u] = covered & closed;
    }
    barrier();
    if (u < 31) {
        joins[u] = joinRuns(caps, links[u], caps & faces[u + 1], links[u + 1]) & (same | links[COVERED + u] & links[COVERED + u + 1]);
    } else {
        joins[u] = 0;
    }
    barrier();
    for (uint tops = caps == 0 ? 0 : caps & ~links[u] & ~(u == 0 ? 0 : joins[u - 1]); tops != 0; tops &= tops - 1) {
        int top = findLSB(tops), bottom = runBottom(links[u], top);
        uint look = upright ? lookOf(kindAt(onSide(u, top))) : lookOf(kindAt(onSide(u, bottom == 0 ? top : bottom) + outward)) & ~FILL_BITS;
        emit(onSide(u, bottom), ivec2(joinedWidth(u, 1, top), top - bottom + 1), side << 28, look | (side == UP ? 0 : STEP_OCCLUSION << 24));
    }
}

void meshPlug(uint thread) {
    for (uint cell = thread; cell < COLUMNS; cell += THREADS) {
        if (is(kindAt(onSide(int(cell & 31), int(cell >> 5))), FULL)) continue;
        atomicOr(used[0], 1u << (cell & 31));
        atomicOr(used[1], 1u << (cell >> 5));
    }
    barrier();
    if (thread == 0 && used[0] != 0) {
        ivec2 low = findLSB(uvec2(used[0], used[1])), high = findMSB(uvec2(used[0], used[1]));
        emit(onSide(low.x, low.y) + outward, high - low + 1, (side ^ 1) << 28, plugCell);
    }
}

uint groupStart(uint group) { return words[sourceAt - PLACE_WORDS + group / 2][group & 1]; }

void main() {
    uint group = gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    openSource(jobs[gl_WorkGroupID.y] & ~WRITING);
    writing = jobs[gl_WorkGroupID.y] >= WRITING;
    firstQuad = room = 0;
    if (writing) {
        firstQuad = groupStart(group);
        room = groupStart(group + 1) - firstQuad;
        if (room == 0) return;
    }
    if (thread < 3) used[thread] = 0;
    if (thread == 0) quadCount = 0;
    barrier();

    if (group < FIRST_CAP) {
        chooseFaces(group / (SIDES + 1), group % (SIDES + 1));
        if (side < SIDES && (classes & (layer == LAYER_OPAQUE ? SOLID : layer == LAYER_CUTOUT ? CUTOUT : WET)) != 0) meshCubes(thread);
        for (uint column = thread; layer != LAYER_WATER && column < COLUMNS; column += THREADS) meshParts(column);
    } else if (group < FIRST_PLUG) {
        chooseFaces(LAYER_OPAQUE, group - FIRST_CAP);
        meshCaps(int(thread));
    } else {
        chooseFaces(LAYER_OPAQUE, group - FIRST_PLUG);
        meshPlug(thread);
    }

    barrier();
    if (!writing && thread == 0) {
        uint at = 2 * ((firstCount + gl_WorkGroupID.y) * GROUPS + group);
        outputs[at] = uvec2(quadCount | COUNTED, used[0]);
        outputs[at + 1] = uvec2(used[1], used[2]);
    }
}
