#include "core/run/planning.hpp"

#include <mutex>

#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass {
namespace {

// The first working back end that has the variant.
std::string choose_backend(const RunRequest& job, const Services& services) {
  std::string unavailable;
  for (const BackendInfo& info : services.backends.infos()) {
    if (!info.started && !job.kernel && variants_on(job.op, info.name).empty()) continue;
    if (job.variant != "best" && !variant_for(job, info.name).runs_on(info.name)) continue;
    if (info.available()) return info.name;
    if (unavailable.empty()) unavailable = info.name;
  }
  // A driver alone would not help a rung that needs a particular GPU.
  if (const Variant& variant = variant_for(job, "cuda");
      variant.is_gpu_only() && !variant.why_unavailable().empty())
    fail(Cause::unavailable, "{} {} cannot run here. {}", job.op, variant.name, variant.why_unavailable());
  return unavailable.empty() ? "cuda" : unavailable;
}

// On a GPU, `best` also depends on its age, and on whether the user has set the launch.
const Variant& choose_variant(const RunRequest& job, const BackendInfo& backend) {
  const Variant* chosen = &variant_for(job, job.backend);
  if (job.variant != "best" || job.backend != "cuda" || !backend.model) return *chosen;
  const int last = chosen->order;
  for (const Variant* variant : variants_on(job.op, job.backend)) {
    if (variant->spec.best_for_any_launch && (job.launch.block || job.launch.grid)) return *variant;
    if (variant->order <= last && variant->spec.least_architecture <= backend.model->architecture)
      chosen = variant;
  }
  return *chosen;
}

// A slider makes a plan for each of its moves. While any plan has the same inputs, they are not made again,
// and a GPU does not upload them again.
std::shared_ptr<const BufferSet> shared_inputs(const Operation& operation, const RunRequest& job,
                                               const Settings& settings) {
  const BufferLayout layout = operation.input_layout(job.picture.size(), settings);
  std::string key = fmt::format("{} {}", operation.name, operation.uses_picture() ? job.picture.id() : 0);
  for (const BufferType& type : layout.types()) key += " " + array_shape_text(type.shape);
  for (const auto& [name, array] : job.arrays) key += fmt::format(" {} {}", name, array.checksum);

  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const BufferSet>> made;
  std::unique_lock lock(mutex);
  std::erase_if(made, [](const auto& entry) { return entry.second.expired(); });
  if (auto known = made[key].lock()) return known;
  lock.unlock();
  auto inputs = std::make_shared<const BufferSet>(operation.make_inputs(job.picture, settings, job.arrays));
  lock.lock();
  made[key] = inputs;
  return inputs;
}

void take_settings(Plan& plan, const RunRequest& job) {
  const Operation& operation = *plan.operation;
  plan.values = std::make_shared<const Settings>(
      resolve_settings(operation, job.settings, job.picture.size(), job.arrays));
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.name != operation.seeded_matrix_setting ||
        !is_fixed_by(job.arrays, operation, parameter.name))
      plan.settings.push_back({parameter.name.c_str(), plan.values->at(parameter.name)});
  }
  for (const auto& [name, value] : *plan.values) plan.all_settings.push_back({name.c_str(), value});
}

void lay_out_buffers(Plan& plan, const RunRequest& job) {
  const Operation& operation = *plan.operation;
  // The reference alone would take many minutes.
  if (constexpr double most_arithmetic = 0x1p40; plan.arithmetic() > most_arithmetic)
    fail(Cause::bad_request, "This {} needs {} operations, and the most is {}. Use smaller matrices.",
         operation.name, grouped(plan.arithmetic()), grouped(most_arithmetic));
  plan.outputs = operation.output_layout(job.picture.size(), *plan.values);
  if (operation.takes_arrays() && !operation.exercise) {
    const auto inputs = shared_inputs(operation, job, *plan.values);
    plan.inputs = *inputs;
    plan.inputs_in_use = inputs;
  } else {
    plan.inputs = operation.make_inputs(job.picture, *plan.values, {});
  }
  plan.size = operation.inputs.empty() ? Size{1, 1} : as_grid(plan.inputs.first().type());
  plan.output_size = as_grid(plan.outputs.types().at(0));
  for (std::size_t i = 0; i < operation.inputs.size(); ++i)
    plan.buffer_places.push_back({operation.inputs[i].name.c_str(), false,
                                  plan.inputs.buffers()[i].type().offset,
                                  as_grid(plan.inputs.buffers()[i].type())});
  for (std::size_t i = 0; i < operation.outputs.size(); ++i)
    plan.buffer_places.push_back({operation.outputs[i].name.c_str(), true, plan.outputs.types()[i].offset,
                                  as_grid(plan.outputs.types()[i])});
}

}  // namespace

RunRequest without_filter(RunRequest job) {
  if (!find_operation(job.op).is_filter()) return job;
  job.op = "copy";
  job.variant = "textbook";
  job.settings.clear();
  return job;
}

PlanPtr make_plan(RunRequest job, const Services& services) {
  auto plan = std::make_shared<Plan>();
  plan->id = new_plan_id();
  plan->operation = &operation_for(job);
  take_settings(*plan, job);

  if (job.backend == "auto") job.backend = choose_backend(job, services);
  plan->backend = &services.backends.get(job.backend, job.device);
  plan->analyzer = services.analyzer.get();
  plan->multiprocessors = plan->backend->info().limits.multiprocessors;
  if (const auto& model = plan->backend->info().model)
    plan->threads_per_sm = static_cast<unsigned>(model->threads);
  plan->variant = &choose_variant(job, plan->backend->info());
  job.variant = plan->variant->name;
  if (!plan->variant->runs_on(job.backend)) {
    fail(Cause::bad_request, "{} {} does not run on the {} back end. It runs on {}.", job.op, job.variant,
         job.backend, joined(plan->variant->backends(), " and "));
  }

  UserKernel* remote = job.kernel && plan->variant == &job.kernel->variant() ? job.kernel.get() : nullptr;
  if (remote == nullptr && plan->variant->spec.strays && services.isolator)
    remote = &services.isolator->stand_in_for(*plan->variant);
  if (remote != nullptr) {
    plan->backend = &remote->backend(*plan->backend);
    plan->analyzer = &remote->analyzer();
  }
  lay_out_buffers(*plan, job);
  plan->job = std::move(job);
  plan->launches = launches_of(*plan);
  plan->refusal = attempt([&] { check_plan(*plan); });
  return plan;
}

}  // namespace warpglass
