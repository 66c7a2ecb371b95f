#pragma once

#include <array>
#include "core/model/launch_analyzer.hpp"

namespace warpglass {

// Those up to `crash` fail a kernel. `unchecked` says what could not be done, and the rest are advice.
enum class FindingKind : std::uint8_t {
  compile_error,
  invalid_launch,
  timeout,
  out_of_bounds,
  divergent_barrier,
  race,
  use_after_free,
  bad_copy,
  uninitialised,
  unwritten,
  wrong_value,
  over_limit,
  crash,
  unchecked,
  uncoalesced,
  bank_conflict,
  idle_lanes,
  double_precision,
  repeated_write,
  leak,
  ignored_error,
};

constexpr auto names_of(FindingKind /*tag*/) {
  return std::array{"compile-error",
                    "invalid-launch",
                    "timeout",
                    "out-of-bounds",
                    "divergent-barrier",
                    "race",
                    "use-after-free",
                    "bad-copy",
                    "uninitialised",
                    "unwritten",
                    "wrong-value",
                    "over-limit",
                    "crash",
                    "unchecked",
                    "uncoalesced",
                    "bank-conflict",
                    "idle-lanes",
                    "double-precision",
                    "repeated-write",
                    "leak",
                    "ignored-error"};
}

// Pixels, gathered into square cells so that there are never too many to draw.
struct Marks {
  int cell = 1;
  std::vector<PixelRun> runs{};  // in cells; some may lie beyond the picture
};

Marks marks_of(std::vector<PixelAt> pixels);

// Two accesses to one place, which nothing puts in order.
struct Race {
  struct Side {
    int line = 0;
    Dim3 block{};
    Dim3 thread{};
  };

  std::array<Side, 2> sides{};
  std::int64_t offset = 0;  // in the array
};

struct Finding {
  FindingKind kind = FindingKind::crash;
  std::string message;
  int line = 0;      // zero for none
  double count = 0;  // of threads, or of pixels
  std::optional<Dim3> block_index{};
  std::optional<Dim3> thread_index{};
  Size size{};  // of the picture that showed it first
  Marks marks{};
  std::string topic{};    // tells findings of one kind and line apart
  std::string picture{};  // the test picture's name
  int column = 0;         // of a compile error, in bytes from one; zero for none
  std::string file{};     // where the line is not one of the main file
  std::string kernel{};   // whose block and thread those are
  std::optional<Race> race{};

  [[nodiscard]] bool fails() const { return kind <= FindingKind::crash; }
  [[nodiscard]] const char* kind_name() const { return names_of(kind)[static_cast<std::size_t>(kind)]; }
};

using Findings = std::vector<Finding>;

// "At 557x313, ", or nothing where there is no picture.
std::string at_size(Size size);
// " (line 9)", or nothing for line 0.
std::string on_line(int line);

// The sentence that follows one about something which the interpreter or the stand-in runtime lacks.
const char* what_a_gap_leaves(bool on_gpu);

// The faults found by running a launch on the interpreter, with the checkers watching.
struct Diagnosis {
  Findings findings;
  bool sampled = false;    // it was too much work to watch every block
  bool cut_short = false;  // the interpreter lacks something, which the last finding names
  int write_line = 0;      // where the output is first written
  int launch_line = 0;
  std::string overlap_hint{};    // set if several threads write one output pixel
  std::vector<double> counts{};  // for an exercise: the watched blocks' work, in the order of Count

  // A finding because of which the launch must not be tried; null if there is none.
  [[nodiscard]] const Finding* obstacle(bool on_gpu) const;
};

}  // namespace warpglass
