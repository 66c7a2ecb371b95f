#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/geometry.hpp"
#include "core/documents/views.hpp"

namespace warpglass {

enum class PresentChoice : std::uint8_t { automatic, interop, copy };

struct WindowOptions {
  std::optional<Tab> tab;
  std::optional<CompareMode> mode;
  bool block_grid = false;
  bool race = false;
  PresentChoice present = PresentChoice::automatic;
  std::optional<Size> size;
  // Once the results are in, draw this many frames with vsync off, and close.
  std::optional<int> frames;
  std::string screenshot;
  bool presenting = false;
  int monitor = 0;  // to present on, from 1; zero leaves it open
};

}  // namespace warpglass
