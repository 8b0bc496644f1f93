#include "shim.h"

#include <stddef.h>

// The binding's functions, as the version in go.mod defines them. cgo cannot include another module's headers.
void *iggGetCurrentIO(void);
void iggIoSetDisplaySize(void *io, const UiPoint *size);
void iggIoSetMousePosition(void *io, const UiPoint *at);
void iggSetNextWindowPos(const UiPoint *at, int condition, const UiPoint *pivot);
void iggSetNextWindowSize(const UiPoint *size, int condition);
int iggBegin(const char *id, int *open, int flags);
void iggSetCursorScreenPos(const UiPoint *at);
int iggInvisibleButton(const char *id, const UiPoint *size, int flags);

void iggPushClipRect(void *list, const UiPoint *min, const UiPoint *max, int intersect);
void iggAddRect(void *list, const UiPoint *min, const UiPoint *max, unsigned colour, float radius, int flags, float width);
void iggAddRectFilled(void *list, const UiPoint *min, const UiPoint *max, unsigned colour, float radius, int flags);
void iggAddRectFilledMultiColor(void *list, const UiPoint *min, const UiPoint *max, unsigned, unsigned, unsigned, unsigned);
void iggAddTriangleFilled(void *list, UiPoint *a, UiPoint *b, UiPoint *c, unsigned colour);
void iggAddImage(void *list, uintptr_t image, UiPoint *min, UiPoint *max, UiPoint *uv_min, UiPoint *uv_max, unsigned tint);
void iggAddText(void *list, const UiPoint *at, unsigned colour, const char *text, int length);

void *iggGetDrawData(void);
void iggDrawDataGetCommandLists(void *data, void ***lists, int *count);
void iggDrawListGetRawVertexBuffer(void *list, void **data, int *bytes);
void iggDrawListGetRawIndexBuffer(void *list, void **data, int *bytes);
int iggDrawListGetCommandCount(void *list);
void *iggDrawListGetCommand(void *list, int index);
void iggDrawCommandGetClipRect(void *draw, UiBox *clip);
void iggDrawCommandGetTextureID(void *draw, uintptr_t *image);
void iggDrawCommandGetIndexOffset(void *draw, unsigned *first);
void iggDrawCommandGetElementCount(void *draw, unsigned *count);
void iggDrawCommandGetVertexOffset(void *draw, unsigned *first);

void ui_set_screen(UiPoint size, UiPoint pointer) {
    iggIoSetDisplaySize(iggGetCurrentIO(), &size);
    iggIoSetMousePosition(iggGetCurrentIO(), &pointer);
}

void ui_begin_screen(UiPoint size, int flags) {
    const UiPoint corner = {0, 0};
    iggSetNextWindowPos(&corner, 0, &corner);
    iggSetNextWindowSize(&size, 0);
    iggBegin("screen", NULL, flags);
}

static void **lists(int *count) {
    void **found;
    iggDrawDataGetCommandLists(iggGetDrawData(), &found, count);
    return found;
}

int ui_list_count(void) {
    int count;
    lists(&count);
    return count;
}

UiList ui_list(int index) {
    int count;
    void *list = lists(&count)[index];
    UiList out = {.draw_count = iggDrawListGetCommandCount(list)};
    iggDrawListGetRawVertexBuffer(list, &out.vertices, &out.vertex_bytes);
    iggDrawListGetRawIndexBuffer(list, &out.indices, &out.index_bytes);
    return out;
}

UiDraw ui_draw(int list, int index) {
    int count;
    void *draw = iggDrawListGetCommand(lists(&count)[list], index);
    UiDraw out;
    iggDrawCommandGetClipRect(draw, &out.clip);
    iggDrawCommandGetTextureID(draw, &out.image);
    iggDrawCommandGetIndexOffset(draw, &out.first_index);
    iggDrawCommandGetElementCount(draw, &out.index_count);
    iggDrawCommandGetVertexOffset(draw, &out.first_vertex);
    return out;
}

bool ui_button(const char *id, UiPoint at, UiPoint size) {
    iggSetCursorScreenPos(&at);
    return iggInvisibleButton(id, &size, 0);
}

void ui_push_clip(uintptr_t canvas, UiBox box) { iggPushClipRect((void *)canvas, &box.min, &box.max, true); }

void ui_fill(uintptr_t canvas, UiBox box, uint32_t colour, float radius) {
    iggAddRectFilled((void *)canvas, &box.min, &box.max, colour, radius, 0);
}

void ui_stroke(uintptr_t canvas, UiBox box, uint32_t colour, float radius, float width) {
    iggAddRect((void *)canvas, &box.min, &box.max, colour, radius, 0, width);
}

void ui_gradient(uintptr_t canvas, UiBox box, uint32_t top_left, uint32_t top_right, uint32_t bottom_right, uint32_t bottom_left) {
    iggAddRectFilledMultiColor((void *)canvas, &box.min, &box.max, top_left, top_right, bottom_right, bottom_left);
}

void ui_triangle(uintptr_t canvas, UiPoint a, UiPoint b, UiPoint c, uint32_t colour) {
    iggAddTriangleFilled((void *)canvas, &a, &b, &c, colour);
}

void ui_image(uintptr_t canvas, uintptr_t image, UiBox box, UiBox uv) {
    iggAddImage((void *)canvas, image, &box.min, &box.max, &uv.min, &uv.max, UINT32_MAX);
}

void ui_text(uintptr_t canvas, UiPoint at, uint32_t colour, const char *text, int length) {
    iggAddText((void *)canvas, &at, colour, text, length);
}
