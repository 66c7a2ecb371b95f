#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/failure.hpp"
#include "core/model/backend.hpp"
#include "core/model/run_request.hpp"
#include "core/model/variant.hpp"

namespace warpglass {

// A request with every name and default resolved, and the launches that follow from it.
struct Plan {
  std::uint64_t id = 0;  // unique in the process, and never zero
  RunRequest job;        // names the real variant and back end, never an alias
  const Operation* operation = nullptr;
  const Variant* variant = nullptr;
  Backend* backend = nullptr;
  LaunchAnalyzer* analyzer = nullptr;
  int multiprocessors = 1;
  unsigned threads_per_sm = 2048;
  std::vector<Setting> settings;  // the parameters that apply
  // With them, the lengths of the arrays' axes. Host code can ask for any of these.
  std::shared_ptr<const Settings> values;
  std::vector<Setting> all_settings;
  BufferSet inputs;
  std::shared_ptr<const void> inputs_in_use;  // lets the next plan share them
  BufferLayout outputs;
  std::vector<BufferPlace> buffer_places;
  // The first input and the first output, as rows and columns of elements. With no input, 1 x 1.
  Size size;
  Size output_size;
  std::vector<Launch> launches;  // empty for a user's kernel, which has to run to show them
  // Why it must not be launched. A refused plan can still be shown.
  std::optional<Failure> refusal;

  [[nodiscard]] Dim3 block() const {
    return variant->takes_launch() ? job.launch.block.value_or(variant->spec.block) : variant->spec.block;
  }
  // The launch that the user's block and grid go to; null if the variant launches nothing itself.
  [[nodiscard]] const Launch* main_launch() const;
  [[nodiscard]] bool on_gpu() const { return backend->info().processor == Processor::gpu; }
  [[nodiscard]] bool on_cuda() const { return job.backend == "cuda"; }
  // Whether it runs the rung's version in another language.
  [[nodiscard]] bool is_port() const { return variant->ports.contains(job.backend); }
  // The picture whose pixels can be inspected. For totals and counts it is the input.
  [[nodiscard]] Size inspected_size() const { return operation->is_traced_by_reading() ? size : output_size; }
  // How a buffer of this size is drawn.
  [[nodiscard]] Size as_drawn(Size cells) const { return operation->takes_arrays() ? wrapped(cells) : cells; }
  // Zero unless the operation is limited by it.
  [[nodiscard]] double arithmetic() const {
    return operation->arithmetic ? operation->arithmetic(work(nullptr, nullptr)) : 0;
  }
  // Beyond this, one core would take from several seconds to minutes.
  [[nodiscard]] bool times_plain_loop() const { return operation->has_baselines() && arithmetic() <= 2e10; }
  // What any variant must move: the input once and the output once.
  [[nodiscard]] std::size_t useful_bytes() const {
    if (variant->program_bytes != 0) return variant->program_bytes;
    return ((operation->reads_input ? inputs.bytes() * variant->input_pixel_bytes : 0) +
            outputs.bytes() * variant->output_pixel_bytes) /
           sizeof(Pixel);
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

// As find_operation(), find_variant() and variants_on(), with the job's own kernel.
const Operation& operation_for(const RunRequest& job);
const Variant& variant_for(const RunRequest& job, std::string_view backend);
std::vector<const Variant*> variants_for(const RunRequest& job);

std::uint64_t new_plan_id();
// Runs the host code for its launches alone.
std::vector<Launch> launches_of(const Plan& plan);
// The first that takes the user's block and grid. Null if there are no launches.
const Launch* main_launch_of(const std::vector<Launch>& launches);

}  // namespace warpglass
