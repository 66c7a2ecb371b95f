// The ways of looking at a lab that a flag, a lesson or a setting can name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warpglass {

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
  history,
  step,
  ptx
};
inline constexpr std::array all_tabs{Tab::source,    Tab::editor, Tab::findings, Tab::compare,
                                     Tab::platforms, Tab::replay, Tab::inspect,  Tab::why,
                                     Tab::ladder,    Tab::sweep,  Tab::scaling,  Tab::transfers,
                                     Tab::history,   Tab::step,   Tab::ptx};
inline const char* tab_name(Tab tab) {
  return std::array{
      "source", "editor", "findings", "compare",   "platforms", "replay", "inspect", "why",
      "ladder", "sweep",  "scaling",  "transfers", "history",   "step",   "ptx"}[static_cast<std::size_t>(
      tab)];
}

enum class CompareMode : std::uint8_t { wipe, side_by_side, difference, output };
inline constexpr std::array all_modes{CompareMode::wipe, CompareMode::side_by_side, CompareMode::difference,
                                      CompareMode::output};
inline const char* mode_name(CompareMode mode) {
  return std::array{"wipe", "side-by-side", "difference", "output"}[static_cast<std::size_t>(mode)];
}

}  // namespace warpglass
