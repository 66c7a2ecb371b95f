// Judging an output against the reference.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/backend.hpp"
#include "core/operation.hpp"

namespace warpglass {

struct Mismatch {
  int x = 0;
  int y = 0;
  Pixel got{};
  Pixel expected{};
};

struct Verdict {
  std::size_t pixels = 0;
  std::size_t unwritten = 0;
  std::size_t wrong = 0;    // written, and beyond the tolerance
  std::size_t inexact = 0;  // within the tolerance, and not equal
  std::size_t stray_writes = 0;
  std::size_t outliers = 0;  // beyond the tolerance, but few enough
  int max_error = 0;         // over written pixels
  std::optional<Mismatch> first_wrong{};
  // For an operation that yields values; `wrong` then counts those.
  Values values{};
  Values expected_values{};

  [[nodiscard]] bool correct() const { return unwritten == 0 && wrong == 0 && stray_writes == 0; }
};

// A colour that no right output can contain, so that finding it proves a pixel unwritten.
Pixel choose_poison(const Image& reference, int tolerance);

// Pixels in each guard band: enough to catch a block that hangs over the picture's last row.
std::size_t guard_pixels(Size size);
Computed strip_guards(std::span<const Pixel> guarded, Size size, Pixel poison);

Verdict judge(const Computed& computed, const Image& reference, Pixel poison, int tolerance);

Verdict judge_values(const Computed& computed, const Image& reference, Pixel poison, const ValueRules& rules,
                     Size input);

void forgive_outliers(Verdict& verdict, double share);

const char* verdict_title(const Verdict& verdict);
std::string verdict_text(const Verdict& verdict, const Operation& operation);

}  // namespace warpglass
