#include "shim.h"

#include <cfloat>
#include <cstring>
#include <string>

#include <imgui.h>

static_assert(sizeof(ImDrawVert) == 20 && sizeof(ImDrawIdx) == 2, "the overlay reads ImGui's buffers as they are");

namespace {

bool on_top;

ImVec2 vec(UiPoint p) { return {p.x, p.y}; }
std::string str(UiText text) { return {text.bytes, text.length}; }
ImFont *font_at(int index) { return ImGui::GetIO().Fonts->Fonts[index]; }
ImDrawList *canvas() { return on_top ? ImGui::GetForegroundDrawList() : ImGui::GetWindowDrawList(); }

// An empty item fails one of ImGui's assertions, which end the process.
ImVec2 size_of(UiBox box) { return {std::max(box.max.x - box.min.x, 1.0f), std::max(box.max.y - box.min.y, 1.0f)}; }

void map_keys(ImGuiIO &io) {
    const int keys[][2] = {
        {ImGuiKey_Escape, 256}, {ImGuiKey_Enter, 257}, {ImGuiKey_Tab, 258}, {ImGuiKey_Backspace, 259},
        {ImGuiKey_Delete, 261}, {ImGuiKey_RightArrow, 262}, {ImGuiKey_LeftArrow, 263}, {ImGuiKey_Home, 268},
        {ImGuiKey_End, 269}, {ImGuiKey_KeyPadEnter, 335}, {ImGuiKey_A, 'A'}, {ImGuiKey_C, 'C'},
        {ImGuiKey_V, 'V'}, {ImGuiKey_X, 'X'}, {ImGuiKey_Y, 'Y'}, {ImGuiKey_Z, 'Z'},
    };
    for (const auto &key : keys) io.KeyMap[key[0]] = key[1];
}

} // namespace

void ui_create(UiColours colours) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    map_keys(io);

    // The client draws every widget's body itself. ImGui draws typed text and scroll bars.
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = style.ItemSpacing = {0, 0};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    for (ImVec4 &colour : style.Colors) colour = {0, 0, 0, 0};
    style.Colors[ImGuiCol_Text] = ImGui::ColorConvertU32ToFloat4(colours.text);
    style.Colors[ImGuiCol_TextDisabled] = ImGui::ColorConvertU32ToFloat4(colours.hint);
    style.Colors[ImGuiCol_TextSelectedBg] = ImGui::ColorConvertU32ToFloat4(colours.selection);
    style.Colors[ImGuiCol_ScrollbarGrab] = ImGui::ColorConvertU32ToFloat4(colours.scrollbar);
    style.Colors[ImGuiCol_ScrollbarGrabHovered] = style.Colors[ImGuiCol_ScrollbarGrabActive] = style.Colors[ImGuiCol_TextDisabled];
}

void ui_destroy() { ImGui::DestroyContext(); }

void ui_clear_fonts() { ImGui::GetIO().Fonts->Clear(); }

void ui_add_font(UiText ttf, float height) {
    // Latin, Greek, Cyrillic, punctuation and arrows.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x384, 0x45f, 0x2010, 0x203a, 0x2190, 0x2193, 0x2212, 0x2212, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false; // The atlas then takes a copy.
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char *>(ttf.bytes), int(ttf.length), height, &config, ranges);
}

UiAtlas ui_build_fonts() {
    UiAtlas atlas;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&atlas.pixels, &atlas.width, &atlas.height);
    return atlas;
}

void ui_type(unsigned codepoint) { ImGui::GetIO().AddInputCharacter(codepoint); }

void ui_set_clipboard(UiText text) { ImGui::SetClipboardText(str(text).c_str()); }

void ui_begin(const UiInput *input) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = vec(input->size);
    io.DeltaTime = std::max(input->seconds, 1e-6f);
    io.MousePos = vec(input->pointer);
    io.MouseDown[0] = input->button;
    io.MouseWheel = input->wheel;
    io.KeyCtrl = input->ctrl;
    io.KeyShift = input->shift;
    static_assert(sizeof io.KeysDown == sizeof input->keys, "keys are copied whole");
    std::memcpy(io.KeysDown, input->keys, sizeof input->keys);
    ImGui::GetStyle().ScrollbarSize = 10 * input->scale;
    ImGui::GetStyle().ScrollbarRounding = 5 * input->scale;
    ImGui::GetStyle().GrabMinSize = 24 * input->scale;

    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin("screen", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoSavedSettings);
    ImGui::PushClipRect({0, 0}, io.DisplaySize, false);
}

int ui_end() {
    ImGui::PopClipRect();
    ImGui::End();
    ImGui::Render();
    return ImGui::GetDrawData()->CmdListsCount;
}

UiList ui_list(int index) {
    ImDrawList *list = ImGui::GetDrawData()->CmdLists[index];
    return {list->VtxBuffer.Data, list->IdxBuffer.Data, list->VtxBuffer.Size, list->IdxBuffer.Size, list->CmdBuffer.Size};
}

UiDraw ui_draw(int list, int index) {
    const ImDrawCmd &draw = ImGui::GetDrawData()->CmdLists[list]->CmdBuffer[index];
    const ImVec4 &clip = draw.ClipRect;
    return {{{clip.x, clip.y}, {clip.z, clip.w}}, uintptr_t(draw.TextureId), draw.IdxOffset, draw.ElemCount, draw.VtxOffset};
}

UiItem ui_item(UiText id, UiBox box) {
    ImGui::SetCursorScreenPos(vec(box.min));
    bool clicked = ImGui::InvisibleButton(str(id).c_str(), size_of(box));
    return {ImGui::IsItemHovered(), ImGui::IsItemActive(), clicked};
}

UiItem ui_text_field(UiText id, UiBox box, int font, UiText hint, char *buffer, size_t capacity, bool focus) {
    ImVec2 size = size_of(box);
    float padding = std::max((size.y - font_at(font)->FontSize) / 2, 0.0f);
    ImGui::PushFont(font_at(font));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {float(int(padding * 1.2f)), float(int(padding))});
    ImGui::SetCursorScreenPos(vec(box.min));
    ImGui::SetNextItemWidth(size.x);
    if (focus) ImGui::SetKeyboardFocusHere();
    bool entered = ImGui::InputTextWithHint(("##" + str(id)).c_str(), str(hint).c_str(), buffer, capacity, ImGuiInputTextFlags_EnterReturnsTrue);
    if (entered) ImGui::SetKeyboardFocusHere(-1); // So that a refused entry can be typed again.
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return {ImGui::IsItemHovered(), ImGui::IsItemActive(), entered};
}

float ui_begin_scroll(UiText id, UiBox box, float content_height) {
    ImGui::SetCursorScreenPos(vec(box.min));
    ImGui::SetNextWindowContentSize({0, content_height});
    ImGui::BeginChild(str(id).c_str(), size_of(box), false, ImGuiWindowFlags_NoBackground);
    return ImGui::GetScrollY();
}

void ui_end_scroll() { ImGui::EndChild(); }

void ui_on_top(bool value) { on_top = value; }

void ui_push_clip(UiBox box) { canvas()->PushClipRect(vec(box.min), vec(box.max), true); }

void ui_pop_clip() { canvas()->PopClipRect(); }

void ui_fill(UiBox box, uint32_t colour, float radius) { canvas()->AddRectFilled(vec(box.min), vec(box.max), colour, radius); }

void ui_stroke(UiBox box, uint32_t colour, float radius, float width) {
    canvas()->AddRect(vec(box.min), vec(box.max), colour, radius, 0, width);
}

void ui_gradient(UiBox box, uint32_t top_left, uint32_t top_right, uint32_t bottom_right, uint32_t bottom_left) {
    canvas()->AddRectFilledMultiColor(vec(box.min), vec(box.max), top_left, top_right, bottom_right, bottom_left);
}

void ui_triangle(UiPoint a, UiPoint b, UiPoint c, uint32_t colour) { canvas()->AddTriangleFilled(vec(a), vec(b), vec(c), colour); }

void ui_image(uintptr_t image, UiBox box, UiBox uv, uint32_t colour) {
    canvas()->AddImage(ImTextureID(image), vec(box.min), vec(box.max), vec(uv.min), vec(uv.max), colour);
}

void ui_text(int font, UiPoint at, uint32_t colour, UiText text, float wrap_width) {
    canvas()->AddText(font_at(font), font_at(font)->FontSize, vec(at), colour, text.bytes, text.bytes + text.length, wrap_width);
}

UiPoint ui_measure(int font, UiText text, float wrap_width) {
    ImVec2 size = font_at(font)->CalcTextSizeA(font_at(font)->FontSize, FLT_MAX, wrap_width, text.bytes, text.bytes + text.length);
    return {size.x, size.y};
}
