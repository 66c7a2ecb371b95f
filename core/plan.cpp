#include "core/plan.hpp"

#include <atomic>

#include "core/launch_check.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

// Runs host code for its launches alone.
class DryLauncher final : public Launcher {
 public:
  explicit DryLauncher(std::vector<Pass>& passes) : passes_(&passes) {}
  void* scratch(std::size_t /*bytes*/) override { return nullptr; }
  const void* upload(const void* /*data*/, std::size_t /*bytes*/) override { return nullptr; }
  void copy_to_symbol(void* /*symbol*/, const void* /*data*/, std::size_t /*bytes*/) override {}
  void zero(void* /*memory*/, std::size_t /*bytes*/) override {}
  void launch(const Pass& pass, void** /*arguments*/) override { passes_->push_back(pass); }

 private:
  std::vector<Pass>* passes_;
};

// The first working back end that has the variant.
std::string choose_backend(const Job& job, const Backends& backends) {
  std::string unavailable;
  for (const BackendInfo& info : backends.infos()) {
    if (!info.started && variants_on(job.op, info.name).empty()) continue;
    if (job.variant != "best" && !variant_for(job, info.name).runs_on(info.name)) continue;
    if (info.available()) return info.name;
    if (unavailable.empty()) unavailable = info.name;
  }
  return unavailable.empty() ? "cuda" : unavailable;
}

}  // namespace

bool Plan::same_problem(const Plan& other) const {
  return job.picture == other.job.picture && operation == other.operation &&
         complete_settings(*operation, job.settings) == complete_settings(*operation, other.job.settings);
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
          .width = input.size().width,
          .height = input.size().height,
          .block = block(),
          .grid = job.launch.grid.value_or(Dim3{}),
          .grid_by_hand = job.launch.grid.has_value(),
          .shared_bytes = job.launch.shared_bytes,
          .multiprocessors = multiprocessors,
          .threads_per_sm = threads_per_sm,
          .settings = settings.data(),
          .setting_count = settings.size()};
}

void Plan::issue(Launcher& launcher, const void* in, void* out) const { issue(launcher, work(in, out)); }

void Plan::issue(Launcher& launcher, const Work& part) const {
  variant->host_code.at(job.backend)(launcher, part);
}

const Variant& variant_for(const Job& job, std::string_view backend) {
  return job.kernel && job.variant == users_variant ? job.kernel->variant()
                                                    : find_variant(job.op, job.variant, backend);
}

std::vector<const Variant*> variants_for(const Job& job) {
  std::vector<const Variant*> variants = variants_on(job.op, job.backend);
  if (job.kernel && job.kernel->variant().runs_on(job.backend)) variants.push_back(&job.kernel->variant());
  return variants;
}

std::uint64_t new_plan_id() {
  static std::atomic<std::uint64_t> last_id{0};
  return ++last_id;
}

std::vector<Pass> launches_of(const Plan& plan) {
  std::vector<Pass> passes;
  DryLauncher dry(passes);
  if (plan.variant->own_launch || plan.variant->host_code.at(plan.job.backend) == nullptr) return passes;
  // An absurd block would overflow the variant's own arithmetic before it could be refused.
  if (plan.variant->takes_launch() && plan.block().count() <= 1U << 20U) plan.issue(dry, nullptr, nullptr);
  return passes;
}

PlanPtr make_plan(Job job, const Backends& backends) {
  auto plan = std::make_shared<Plan>();
  plan->id = new_plan_id();
  plan->operation = &find_operation(job.op);
  const Settings values = complete_settings(*plan->operation, job.settings);
  for (const Parameter& parameter : plan->operation->parameters) {
    plan->settings.push_back({parameter.name, values.at(parameter.name)});
  }

  if (job.backend == "auto") job.backend = choose_backend(job, backends);
  plan->backend = &backends.get(job.backend, job.device);
  plan->examiner = backends.examiner();
  plan->multiprocessors = plan->backend->info().limits.multiprocessors;
  if (const auto& model = plan->backend->info().model)
    plan->threads_per_sm = static_cast<unsigned>(model->threads);
  plan->variant = &variant_for(job, job.backend);
  job.variant = plan->variant->name;
  if (!plan->variant->runs_on(job.backend)) {
    fail(Cause::bad_request, "{} {} does not run on the {} back end. It runs on {}.", job.op, job.variant,
         job.backend, joined(plan->variant->backends(), " and "));
  }

  const bool is_users = job.kernel && plan->variant == &job.kernel->variant();
  if (UserKernel* remote = is_users ? job.kernel.get() : backends.stand_in_for(*plan->variant)) {
    plan->backend = &remote->backend(*plan->backend);
    plan->examiner = &remote->examiner();
  }
  const Operation& operation = *plan->operation;
  plan->input = operation.own_input != nullptr ? operation.own_input(values) : job.picture;
  plan->output_size = operation.output_size(plan->input.size());
  plan->job = std::move(job);
  plan->passes = launches_of(*plan);
  plan->refusal = attempt([&] { check_launch(*plan); });
  return plan;
}

}  // namespace warpglass
