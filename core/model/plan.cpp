#include "core/model/plan.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/text.hpp"
#include "core/model/exercise.hpp"
#include "core/model/filter.hpp"

namespace warpglass {
namespace {

// Runs host code for its launches alone.
class DryLauncher final : public Launcher {
 public:
  explicit DryLauncher(std::vector<Launch>& launches) : launches_(&launches) {}
  void* scratch(std::size_t /*bytes*/) override { return nullptr; }
  const void* upload(const void* /*data*/, std::size_t /*bytes*/) override { return nullptr; }
  void copy_to_symbol(void* /*symbol*/, const void* /*data*/, std::size_t /*bytes*/) override {}
  void zero(void* /*memory*/, std::size_t /*bytes*/) override {}
  void launch(const Launch& launch, void** /*arguments*/) override { launches_->push_back(launch); }

 private:
  std::vector<Launch>* launches_;
};

}  // namespace

bool Plan::same_problem(const Plan& other) const {
  if (operation->exercise != other.operation->exercise) return false;
  return job.picture == other.job.picture && operation == other.operation &&
         variant->input_pixel_bytes == other.variant->input_pixel_bytes &&
         variant->output_pixel_bytes == other.variant->output_pixel_bytes && *values == *other.values &&
         job.arrays == other.job.arrays;
}

const Launch* Plan::main_launch() const { return main_launch_of(launches); }

const Launch* main_launch_of(const std::vector<Launch>& launches) {
  const auto found = std::ranges::find(launches, false, &Launch::prepares);
  return found != launches.end() ? &*found : nullptr;
}

const char* Plan::why_no_overlap() const {
  if (variant->isolated) return "A kernel that runs in a child process is not cut into bands.";
  if (operation->reach == nullptr) return "This operation needs its whole input before it can start.";
  return job.launch.grid && variant->takes_launch()
             ? "Each band needs a grid of its own, so the grid has to be automatic."
             : nullptr;
}

Work Plan::work(const void* in, void* out) const {
  return {.input = in,
          .output = out,
          .width = size.width,
          .height = size.height,
          .block = block(),
          .grid = job.launch.grid.value_or(Dim3{}),
          .grid_by_hand = job.launch.grid.has_value(),
          .shared_bytes = job.launch.shared_bytes,
          .multiprocessors = multiprocessors,
          .threads_per_sm = threads_per_sm,
          .settings = all_settings.data(),
          .setting_count = all_settings.size(),
          .buffers = buffer_places.data(),
          .buffer_count = buffer_places.size()};
}

void Plan::issue(Launcher& launcher, const void* in, void* out) const { issue(launcher, work(in, out)); }

void Plan::issue(Launcher& launcher, const Work& part) const {
  variant->host_code.at(job.backend)(launcher, part);
}

const Variant& variant_for(const RunRequest& job, std::string_view backend) {
  return job.kernel && job.variant == users_variant ? job.kernel->variant()
                                                    : find_variant(job.op, job.variant, backend);
}

const Operation& operation_for(const RunRequest& job) {
  if (job.op == exercise_name && !job.kernel && variants_of(job.op).empty())
    fail(Cause::bad_request,
         "Name the exercise, as in `warpglass exercise NAME` or `check --exercise NAME`.");
  if (job.op != filter_name && job.op != exercise_name) return find_operation(job.op);
  // A child process has its kernel in the registry.
  if (!job.kernel && variants_of(job.op).empty())
    fail(Cause::bad_request, "filter needs a kernel of your own.");
  return *variant_for(job, job.backend).filter;
}

std::vector<const Variant*> variants_for(const RunRequest& job) {
  std::vector<const Variant*> variants = variants_on(job.op, job.backend);
  if (job.kernel && job.kernel->variant().runs_on(job.backend)) variants.push_back(&job.kernel->variant());
  return variants;
}

std::uint64_t new_plan_id() {
  static std::atomic<std::uint64_t> last_id{0};
  return ++last_id;
}

std::vector<Launch> launches_of(const Plan& plan) {
  std::vector<Launch> launches;
  DryLauncher dry(launches);
  if (plan.variant->own_launch || plan.variant->host_code.at(plan.job.backend) == nullptr) return launches;
  // An absurd block would overflow the variant's own arithmetic before it could be refused.
  if (plan.variant->takes_launch() && plan.block().count() <= 1U << 20U) plan.issue(dry, nullptr, nullptr);
  return launches;
}

}  // namespace warpglass
