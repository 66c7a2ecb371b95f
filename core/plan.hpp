#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/backend.hpp"
#include "core/failure.hpp"
#include "core/job.hpp"
#include "core/variant.hpp"

namespace warpglass {

// A job with every name and default resolved, and the launches that it comes to.
struct Plan {
  std::uint64_t id = 0;  // unique in the process, and never zero
  Job job;               // names the real variant and back end, never an alias
  const Operation* operation = nullptr;
  const Variant* variant = nullptr;
  Backend* backend = nullptr;
  Examiner* examiner = nullptr;
  int multiprocessors = 1;
  unsigned threads_per_sm = 2048;
  std::vector<Setting> settings;
  Image input;
  Size output_size;
  std::vector<Pass> passes;  // for a user's kernel, only a result has them
  // Why it must not be launched. A refused plan can still be shown.
  std::optional<Failure> refusal;

  [[nodiscard]] Dim3 block() const {
    return variant->takes_launch() ? job.launch.block.value_or(variant->spec.block) : variant->spec.block;
  }
  // The pass that the user's block and grid go to; null if the variant launches nothing itself.
  [[nodiscard]] const Pass* main_pass() const { return passes.empty() ? nullptr : passes.data(); }
  [[nodiscard]] bool on_gpu() const { return backend->info().processor == Processor::gpu; }
  [[nodiscard]] bool on_cuda() const { return job.backend == "cuda"; }
  // Whether it runs the rung's version in another language.
  [[nodiscard]] bool is_port() const { return variant->ports.contains(job.backend); }
  // The picture whose pixels can be inspected. Values are no picture, so for them it is the input.
  [[nodiscard]] Size inspected_size() const {
    return operation->yields == Yield::values ? input.size() : output_size;
  }
  // What any variant must move: the input once and the output once.
  [[nodiscard]] std::size_t useful_bytes() const {
    return (operation->shows_plane ? 0 : input.size().bytes()) + output_size.bytes();
  }
  // Null if its copies and kernels can overlap, band by band.
  [[nodiscard]] const char* why_no_overlap() const;
  [[nodiscard]] bool allows(Transfer transfer) const {
    return transfer != Transfer::overlapped || why_no_overlap() == nullptr;
  }
  // Whether both plans have the same right answer.
  [[nodiscard]] bool same_problem(const Plan& other) const;

  [[nodiscard]] Work work(const void* in, void* out) const;
  // Runs the variant's host code on the back end's own buffers.
  void issue(Launcher& launcher, const void* in, void* out) const;
  void issue(Launcher& launcher, const Work& part) const;
};

using PlanPtr = std::shared_ptr<const Plan>;

// As find_variant() and variants_on(), with the job's own kernel.
const Variant& variant_for(const Job& job, std::string_view backend);
std::vector<const Variant*> variants_for(const Job& job);

std::uint64_t new_plan_id();
// Runs the host code for its launches alone.
std::vector<Pass> launches_of(const Plan& plan);

// Touches no device, so it is cheap enough to call as a slider moves.
// Fails on unknown names, bad settings and unavailable back ends.
PlanPtr make_plan(Job job, const Backends& backends);

}  // namespace warpglass
