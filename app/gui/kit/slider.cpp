#include "app/gui/kit/slider.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/widgets.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// Zero has no logarithm, so a doubling track that starts there is bent by an offset.
double offset_of(const SliderSpec& spec) { return spec.min > 0 ? 0 : spec.max / 64; }

float share_of(const SliderSpec& spec, double value) {
  const auto place = [&](double at) { return spec.doubling ? std::log(at + offset_of(spec)) : at; };
  if (spec.max <= spec.min) return 0;
  return static_cast<float>((place(std::clamp(value, spec.min, spec.max)) - place(spec.min)) /
                            (place(spec.max) - place(spec.min)));
}

// At least a hundred steps along the track, each a round number.
double steps_in_one(const SliderSpec& spec) {
  return spec.whole ? 1
                    : std::max(10.0, std::pow(10, std::ceil(std::log10(100 / (spec.max - spec.min)) - 1e-9)));
}

double value_at(const SliderSpec& spec, float share, float catch_share) {
  double value = std::lerp(spec.min, spec.max, static_cast<double>(share));
  if (spec.doubling) {
    const double offset = offset_of(spec);
    value = (spec.min + offset) * std::pow((spec.max + offset) / (spec.min + offset), share) - offset;
    const double power = std::exp2(std::round(std::log2(std::max(value, 1.0))));
    if (share > 0 && share < 1 && std::abs(share_of(spec, power) - share) < catch_share) value = power;
  }
  return std::clamp(std::round(value * steps_in_one(spec)) / steps_in_one(spec), spec.min, spec.max);
}

std::optional<double> drag_track(Rect area, const SliderSpec& spec, double value) {
  const Palette& p = palette();
  const Touch state = spec.enabled ? touch(spec.name, area) : Touch{};
  const Rect track = area.inset(px(8), area.height() / 2 - px(2));
  const ImVec2 knob{track.min.x + track.width() * share_of(spec, value), track.centre().y};
  const ImU32 colour = spec.enabled && !spec.automatic ? p.gpu : p.faint;
  fill(track, p.raised, px(2));
  if (spec.enabled) {
    fill({track.min, {knob.x, track.max.y}}, colour, px(2));
    if (state.hovered || state.held) draw_dot(knob, px(11), faded(colour, 0.25f));
    draw_dot(knob, px(7), colour);
  }
  const ImGuiIO& io = ImGui::GetIO();
  if (state.held) {
    return value_at(spec, std::clamp((io.MousePos.x - track.min.x) / track.width(), 0.0f, 1.0f),
                    px(3) / track.width());
  }
  if (!state.hovered || io.MouseWheel == 0) return std::nullopt;
  return std::clamp(
      (std::round(value * steps_in_one(spec)) + std::copysign(1, io.MouseWheel)) / steps_in_one(spec),
      spec.min, std::max(spec.max, value));
}

SliderChange type_value(Rect area, const SliderSpec& spec, double value) {
  std::string text = spec.whole ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
  if (!spec.enabled) {
    draw_text(area.inset(px(8), 0), text, faint(Font::small_code));
    return {};
  }
  // Only one field is edited at a time, and ImGui does not hand its text back when it loses the focus.
  static std::string typed;
  compat::push_font(font(Font::small_code), font_size(Font::small_code));
  const bool entered = text_field(area, (std::string(spec.name) + " value").c_str(), text);
  ImGui::PopFont();
  if (entered || ImGui::IsItemEdited()) typed = text;
  if (!entered && !ImGui::IsItemDeactivatedAfterEdit()) return {};

  // In a fraction a comma may be the decimal sign, so there it is refused.
  if (spec.whole) std::erase(typed, ',');
  std::erase(typed, ' ');
  const std::optional<double> number = parse_number(typed);
  if (number && (!spec.whole || *number == std::floor(*number)) && (*number >= spec.min || spec.unlimited) &&
      *number < 4e9)
    return {number, {}};
  return {std::nullopt, fmt::format("{} takes a {}number from {} to {}; not \"{}\".", spec.name,
                                    spec.whole ? "whole " : "", spec.min, spec.max, printable(typed))};
}

}  // namespace

SliderChange slider(Rect row, const SliderSpec& spec, double value) {
  draw_text(row.cut_left(std::max(px(66), spec.label_width)), spec.name, spec.enabled ? muted() : faint());
  SliderChange change = type_value(row.cut_right(px(72)).inset(0, px(2)), spec, value);
  row.cut_right(px(4));
  if (const auto dragged = drag_track(row, spec, value)) change.value = dragged;
  if (change.value == value) change.value.reset();
  return change;
}

}  // namespace warpglass::gui
