// The calls into Dear ImGui that every frame makes. All lengths are in pixels.
//
// The Go binding allocates for each vector and string that it is given. These take them
// by value and go to the binding's own C functions, so that a frame allocates nothing.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct { float x, y; } UiPoint;
typedef struct { UiPoint min, max; } UiBox;
typedef struct { void *vertices, *indices; int vertex_bytes, index_bytes, draw_count; } UiList;
typedef struct { UiBox clip; uintptr_t image; unsigned first_index, index_count, first_vertex; } UiDraw;

void ui_set_screen(UiPoint size, UiPoint pointer);
void ui_begin_screen(UiPoint size, int flags);
int ui_list_count(void);
UiList ui_list(int list);
UiDraw ui_draw(int list, int draw);

bool ui_button(const char *id, UiPoint at, UiPoint size);

// A canvas is one of ImGui's draw lists.
void ui_push_clip(uintptr_t canvas, UiBox box);
void ui_fill(uintptr_t canvas, UiBox box, uint32_t colour, float radius);
void ui_stroke(uintptr_t canvas, UiBox box, uint32_t colour, float radius, float width);
void ui_gradient(uintptr_t canvas, UiBox box, uint32_t top_left, uint32_t top_right, uint32_t bottom_right, uint32_t bottom_left);
void ui_triangle(uintptr_t canvas, UiPoint a, UiPoint b, UiPoint c, uint32_t colour);
void ui_image(uintptr_t canvas, uintptr_t image, UiBox box, UiBox uv);
void ui_text(uintptr_t canvas, UiPoint at, uint32_t colour, const char *text, int length);
