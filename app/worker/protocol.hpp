// What the program and the child that runs a user's kernel say to each other. A message is a Header,
// then a WorkerRequest or an Answer as the archive writes it, then any pixels or outputs.
#pragma once

#include "core/analysis/performance_report.hpp"
#include "core/analysis/trace.hpp"
#include "core/model/step_record.hpp"
#include "core/model/user_program.hpp"
#include "cuda/compiler/toolchain.hpp"

namespace warpglass::worker {

inline constexpr std::string_view worker_flag = "--kernel-worker";

struct Header {
  std::uint64_t bytes = 0;
  Size picture{};                  // that follows a request
  std::uint64_t output_bytes = 0;  // that follow an answer
  // A dying child sends a header alone, with these set.
  int signal = 0;
  int line = 0;
  bool in_device_memory = false;
};

enum class Action : std::uint8_t {
  warm_up,
  build,
  load,
  compute,
  time,
  round_trip,
  trace,
  explain,
  inspect,
  code,
  step,
  diagnose,
  forget,
  watch
};

struct WorkerRequest {
  Action action = Action::load;
  user::Build build{};
  int architecture = 0;
  RunRequest job{};  // its picture travels apart, and only when it is a new one
  std::uint32_t poison = 0;
  Method method = Method::warm;
  Effort effort{};
  std::string model{};
  bool with_layers = false;
  double accesses = 0;
  PixelAt pixel{};
  ProgramRequest program{};
  StepRequest step{};
  std::optional<std::size_t> launch{};
};

struct RemoteFailure {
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
  // Where a Fortran subroutine has been seen to run.
  std::string device{};
  bool on_gpu = false;
};

struct Answer {
  std::optional<RemoteFailure> failure{};
  user::Build build{};
  Description description{};
  std::size_t stray_writes = 0;
  std::size_t unwritten = 0;
  unsigned unwritten_channels = 0;
  std::vector<Launched> launches{};
  Samples samples{};
  RoundTrip round_trip{};
  std::optional<Trace> trace{};
  std::optional<PerformanceReport> why{};
  std::optional<Inspection> inspection{};
  Diagnosis diagnosis{};
  std::optional<Rerun> rerun{};
  std::optional<Capture> capture{};
  std::optional<StepRecord> steps{};
  std::optional<CodeListing> listing{};
  bool more_follow = false;  // it only tells how far a program has come
};

// WARPGLASS_DEADLINE, from which every limit on time follows.
double deadline_seconds();

// If it has one.
void throw_failure(const Answer& answer);

std::string encode(const WorkerRequest& request);
std::string encode(const Answer& answer);
WorkerRequest decode_request(std::string_view bytes);
Answer decode_answer(std::string_view bytes);

}  // namespace warpglass::worker
