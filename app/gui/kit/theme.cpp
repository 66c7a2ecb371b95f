#include "app/gui/kit/theme.hpp"

#include <cmath>
#include <initializer_list>

namespace warpglass::gui {
namespace {

constexpr ImU32 rgb(unsigned hex) { return IM_COL32(hex >> 16U, (hex >> 8U) & 0xFFU, hex & 0xFFU, 0xFF); }

constexpr Palette dark_palette{.stage = rgb(0x0A0C11),
                               .panel = rgb(0x141821),
                               .card = rgb(0x1D232F),
                               .raised = rgb(0x2B3444),
                               .border = rgb(0x283040),
                               .text = rgb(0xEBEFF6),
                               .muted = rgb(0xA3AEC2),
                               .faint = rgb(0x748097),
                               .on_accent = rgb(0x06121A),
                               .cpu = rgb(0xFFA54D),
                               .gpu = rgb(0x45C4F5),
                               .emulated = rgb(0xB79BFF),
                               .estimate = rgb(0xFF94D2),
                               .good = rgb(0x5FDC9B),
                               .warning = rgb(0xF7CF52),
                               .bad = rgb(0xFF7A80),
                               .keyword = rgb(0xD8A2FF),
                               .builtin = rgb(0x45C4F5),
                               .number = rgb(0xFFC27A),
                               .comment = rgb(0x8C9AB0),
                               .function = rgb(0x86E3B4)};

constexpr Palette light_palette{.stage = rgb(0xDDE2EA),
                                .panel = rgb(0xFBFCFE),
                                .card = rgb(0xEEF1F6),
                                .raised = rgb(0xD9DFE9),
                                .border = rgb(0xD3D9E3),
                                .text = rgb(0x161C28),
                                .muted = rgb(0x4B5669),
                                .faint = rgb(0x707C90),
                                .on_accent = rgb(0xFFFFFF),
                                .cpu = rgb(0xC65D00),
                                .gpu = rgb(0x0674B8),
                                .emulated = rgb(0x7048D4),
                                .estimate = rgb(0xB82A80),
                                .good = rgb(0x0D7F48),
                                .warning = rgb(0x946800),
                                .bad = rgb(0xC5283A),
                                .keyword = rgb(0x8331C2),
                                .builtin = rgb(0x0674B8),
                                .number = rgb(0xAD5200),
                                .comment = rgb(0x606C80),
                                .function = rgb(0x0D7048)};

const Palette* palette_in_use = &dark_palette;
float current_scale = 1;

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  const Palette& p = *palette_in_use;
  set(p.text, {ImGuiCol_Text});
  set(p.faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(p.panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg, ImGuiCol_BorderShadow});
  set(p.card, {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(p.raised, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                 ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
                 ImGuiCol_ScrollbarGrab});
  set(faded(p.gpu, 0.2f), {ImGuiCol_Header});
  set(faded(p.gpu, 0.35f), {ImGuiCol_TextSelectedBg});
  set(p.gpu, {ImGuiCol_CheckMark, ImGuiCol_NavHighlight});
  set(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

const Palette& palette() { return *palette_in_use; }

float px(float length) { return std::round(length * current_scale); }

void apply_theme(bool light, float scale) {
  palette_in_use = light ? &light_palette : &dark_palette;
  current_scale = scale;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {px(12), px(10)};
  style.FramePadding = {px(9), px(5)};
  style.ItemSpacing = {px(8), px(8)};
  style.WindowBorderSize = 0;
  style.PopupBorderSize = 1;
  style.WindowRounding = px(10);
  style.PopupRounding = px(8);
  style.FrameRounding = px(6);
  style.ScrollbarSize = px(11);
  style.ScrollbarRounding = px(6);
  set_colours(style);
}

ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(std::lround(opacity * 255)) << IM_COL32_A_SHIFT;
}

ImU32 blended(ImU32 from, ImU32 to, float share) {
  const ImVec4 a = ImGui::ColorConvertU32ToFloat4(from);
  const ImVec4 b = ImGui::ColorConvertU32ToFloat4(to);
  return ImGui::ColorConvertFloat4ToU32({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share),
                                         std::lerp(a.z, b.z, share), std::lerp(a.w, b.w, share)});
}

}  // namespace warpglass::gui
