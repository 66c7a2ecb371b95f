// What the program and the child that runs a user's kernel say to each other. A message is a Header, an
// Ask or an Answer as the archive writes it, and the pixels of one picture or none.
#pragma once

#include "core/analysis/trace.hpp"
#include "core/analysis/why.hpp"
#include "cuda/user/toolchain.hpp"

namespace warpglass::worker {

inline constexpr std::string_view worker_flag = "--kernel-worker";
inline constexpr int channel = 3;

struct Header {
  std::uint64_t bytes = 0;
  Size picture{};
  // A dying child sends a header alone, with these set.
  int signal = 0;
  int line = 0;
};

enum class Verb : std::uint8_t {
  build,
  load,
  compute,
  time,
  round_trip,
  trace,
  explain,
  inspect,
  diagnose,
  forget
};

struct Ask {
  Verb verb = Verb::load;
  user::Build build{};
  int architecture = 0;
  Job job{};  // its picture travels apart, and only when it is a new one
  std::uint32_t poison = 0;
  Method method = Method::warm;
  Effort effort{};
  std::string model{};
  bool with_layers = false;
  double accesses = 0;
  PixelAt pixel{};
};

struct Trouble {
  Cause cause = Cause::failed;
  std::string message;
  std::size_t pixels_that_fit = 0;
  int line = 0;
};

struct Launched {
  std::string name;
  Dim3 grid;
  Dim3 block;
  unsigned shared_bytes = 0;
};

// The parts of a VariantSpec that are no pointers.
struct Description {
  std::string lesson;
  Dim3 block;
  LaunchRules rules;
  bool strides = false;
};

struct Answer {
  std::optional<Trouble> trouble{};
  user::Build build{};
  Description description{};
  std::size_t stray_writes = 0;
  std::vector<Launched> launches{};
  Samples samples{};
  RoundTrip round_trip{};
  std::optional<Trace> trace{};
  std::optional<Why> why{};
  std::optional<Inspection> inspection{};
  Diagnosis diagnosis{};
};

std::string encode(const Ask& ask);
std::string encode(const Answer& answer);
Ask decode_ask(std::string_view bytes);
Answer decode_answer(std::string_view bytes);

}  // namespace warpglass::worker
