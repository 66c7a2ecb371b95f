// Judging an output against the reference.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/model/backend.hpp"
#include "core/model/operation.hpp"

namespace warpglass {

struct Mismatch {
  int x = 0;
  int y = 0;
  Pixel got{};
  Pixel expected{};
};

struct NumberMismatch {
  std::string buffer;  // empty if it is the only output
  std::size_t index = 0;
  double got = 0;
  double expected = 0;
};

struct Verdict {
  std::size_t pixels = 0;  // or elements, in all outputs
  std::size_t unwritten = 0;
  std::size_t wrong = 0;    // written, and beyond the tolerance
  std::size_t inexact = 0;  // within the tolerance, and not equal
  std::size_t stray_writes = 0;
  std::size_t outliers = 0;   // beyond the tolerance, but few enough
  int max_error = 0;          // over written pixels
  double max_difference = 0;  // of numbers
  std::optional<Mismatch> first_wrong{};
  std::optional<NumberMismatch> first_wrong_number{};
  // For an operation that yields totals; `wrong` then counts those.
  Values values{};
  Values expected_values{};
  bool compared = true;             // a filter has no reference
  unsigned unwritten_channels = 0;  // a bit for each, where that is known

  [[nodiscard]] bool correct() const { return unwritten == 0 && wrong == 0 && stray_writes == 0; }
};

// `size` is the plan's.
Verdict judge(const Computed& computed, const BufferSet& reference, Pixel poison,
              const Comparison& comparison, Size size, const ErrorBound& bound = {});
Verdict judge_filter(const Computed& computed);

// Empty unless the pixels that count as unwritten lack only some of their channels.
std::string partly_written_hint(const Verdict& verdict);
// With all the digits of a float.
std::string cell_text(double number);
const char* verdict_title(const Verdict& verdict);
std::string verdict_text(const Verdict& verdict, const Operation& operation);

}  // namespace warpglass
