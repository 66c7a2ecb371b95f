// A kernel for every form of every arithmetic instruction, and seeded inputs for it.
#pragma once

#include <string>
#include <vector>

#include "cuda/ptx/types.hpp"

namespace warpglass::test {

// From the PTX manual, with half a unit added for the interpreter's own rounding.
struct ErrorBound {
  double relative = 0;
  double absolute = 0;
  double largest_input = 1e308;  // beyond which the manual promises nothing

  [[nodiscard]] bool exact() const { return relative == 0 && absolute == 0; }
};

struct InstructionForm {
  static constexpr unsigned cases = 2048;  // in blocks of one warp

  std::string family;  // the pattern that it was expanded from
  std::string text;    // its results are d0, d1 and so on, and its sources s0, s1 and so on
  std::vector<ptx::Type> results;
  std::vector<std::string> sources;  // types, or `count` for a shift or a place in a word
  ErrorBound bound{};

  // It takes the inputs and the outputs. Each has a 64-bit word for each operand of each case.
  [[nodiscard]] std::string kernel(const std::string& name) const;
  [[nodiscard]] std::vector<std::uint64_t> inputs() const;
};

inline constexpr std::string_view ptx_header = ".version 8.1\n.target sm_90\n.address_size 64\n";

std::vector<InstructionForm> instruction_forms();

}  // namespace warpglass::test
