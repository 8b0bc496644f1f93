// The part of Dear ImGui that the client uses, as plain C. All lengths are in pixels.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct { float x, y; } UiPoint;
typedef struct { UiPoint min, max; } UiBox;
typedef struct { const char *bytes; size_t length; } UiText;
typedef struct { bool hovered, active, clicked; } UiItem;
typedef struct { uint32_t text, hint, selection, scrollbar; } UiColours;
typedef struct { unsigned char *pixels; int width, height; } UiAtlas;
typedef struct { void *vertices; uint16_t *indices; int vertex_count, index_count, draw_count; } UiList;
typedef struct { UiBox clip; uintptr_t image; uint32_t first_index, index_count, first_vertex; } UiDraw;

typedef struct {
    UiPoint size, pointer;
    float seconds, scale, wheel;
    bool button, ctrl, shift;
    bool keys[512]; // By GLFW's numbers.
} UiInput;

void ui_create(UiColours colours);
void ui_destroy(void);
void ui_clear_fonts(void);
void ui_add_font(UiText ttf, float height);
UiAtlas ui_build_fonts(void);

void ui_type(unsigned codepoint);
void ui_set_clipboard(UiText text);
void ui_begin(const UiInput *input);
int ui_end(void);
UiList ui_list(int list);
UiDraw ui_draw(int list, int draw);

UiItem ui_item(UiText id, UiBox box);
UiItem ui_text_field(UiText id, UiBox box, int font, UiText hint, char *buffer, size_t capacity, bool focus);
float ui_begin_scroll(UiText id, UiBox box, float content_height);
void ui_end_scroll(void);

void ui_on_top(bool on_top);
void ui_push_clip(UiBox box);
void ui_pop_clip(void);
void ui_fill(UiBox box, uint32_t colour, float radius);
void ui_stroke(UiBox box, uint32_t colour, float radius, float width);
void ui_gradient(UiBox box, uint32_t top_left, uint32_t top_right, uint32_t bottom_right, uint32_t bottom_left);
void ui_triangle(UiPoint a, UiPoint b, UiPoint c, uint32_t colour);
void ui_image(uintptr_t image, UiBox box, UiBox uv, uint32_t colour);
void ui_text(int font, UiPoint at, uint32_t colour, UiText text, float wrap_width);
UiPoint ui_measure(int font, UiText text, float wrap_width);

#ifdef __cplusplus
}
#endif
