#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/geometry.hpp"

namespace warpglass {

enum class PresentChoice : std::uint8_t { automatic, interop, copy };

enum class Tab : std::uint8_t {
  source,
  editor,
  findings,
  compare,
  platforms,
  replay,
  inspect,
  why,
  ladder,
  sweep,
  scaling,
  transfers,
  history
};
inline constexpr std::array all_tabs{
    Tab::source, Tab::editor, Tab::findings, Tab::compare, Tab::platforms, Tab::replay, Tab::inspect,
    Tab::why,    Tab::ladder, Tab::sweep,    Tab::scaling, Tab::transfers, Tab::history};
inline const char* tab_name(Tab tab) {
  return std::array{
      "source", "editor", "findings", "compare", "platforms", "replay", "inspect",
      "why",    "ladder", "sweep",    "scaling", "transfers", "history"}[static_cast<std::size_t>(tab)];
}

struct WindowOptions {
  std::optional<Tab> tab;
  PresentChoice present = PresentChoice::automatic;
  std::optional<Size> size;
  // Once the results are in, draw this many frames with vsync off, and close.
  std::optional<int> frames;
  std::string screenshot;
};

}  // namespace warpglass
