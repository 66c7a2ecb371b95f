#pragma once

#include <imgui.h>

#include <algorithm>

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 a, float scale) { return {a.x * scale, a.y * scale}; }

namespace warpglass::gui {

struct Rect {
  ImVec2 min;
  ImVec2 max;

  [[nodiscard]] float width() const { return max.x - min.x; }
  [[nodiscard]] float height() const { return max.y - min.y; }
  [[nodiscard]] ImVec2 size() const { return max - min; }
  [[nodiscard]] ImVec2 centre() const { return (min + max) * 0.5f; }
  [[nodiscard]] ImVec2 left_middle() const { return {min.x, centre().y}; }
  [[nodiscard]] ImVec2 right_middle() const { return {max.x, centre().y}; }
  [[nodiscard]] bool contains(ImVec2 p) const {
    return p.x >= min.x && p.x < max.x && p.y >= min.y && p.y < max.y;
  }
  [[nodiscard]] Rect inset(float x, float y) const { return {min + ImVec2(x, y), max - ImVec2(x, y)}; }
  [[nodiscard]] Rect within(Rect other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
  }

  // Each takes a strip off one side, and returns the strip.
  Rect cut_left(float amount) { return {min, {min.x += amount, max.y}}; }
  Rect cut_top(float amount) { return {min, {max.x, min.y += amount}}; }
  Rect cut_right(float amount) {
    max.x -= amount;
    return {{max.x, min.y}, {max.x + amount, max.y}};
  }
  Rect cut_bottom(float amount) {
    max.y -= amount;
    return {{min.x, max.y}, {max.x, max.y + amount}};
  }
};

}  // namespace warpglass::gui
