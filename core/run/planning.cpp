#include "core/run/planning.hpp"

#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass {
namespace {

// The first working back end that has the variant.
std::string choose_backend(const RunRequest& job, const Services& services) {
  std::string unavailable;
  for (const BackendInfo& info : services.backends.infos()) {
    if (!info.started && variants_on(job.op, info.name).empty()) continue;
    if (job.variant != "best" && !variant_for(job, info.name).runs_on(info.name)) continue;
    if (info.available()) return info.name;
    if (unavailable.empty()) unavailable = info.name;
  }
  return unavailable.empty() ? "cuda" : unavailable;
}

void lay_out_buffers(Plan& plan, const Image& picture, const Settings& settings) {
  const Operation& operation = *plan.operation;
  plan.inputs = operation.make_inputs(picture, settings);
  plan.outputs = operation.output_layout(picture.size(), settings);
  plan.size = operation.inputs.empty() ? Size{1, 1} : as_grid(plan.inputs.first().type());
  plan.output_size = as_grid(plan.outputs.types().at(0));
  for (std::size_t i = 0; i < operation.inputs.size(); ++i)
    plan.buffer_places.push_back(
        {operation.inputs[i].name.c_str(), false, plan.inputs.buffers()[i].type().offset});
  for (std::size_t i = 0; i < operation.outputs.size(); ++i)
    plan.buffer_places.push_back({operation.outputs[i].name.c_str(), true, plan.outputs.types()[i].offset});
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
  const Settings values = complete_settings(*plan->operation, job.settings);
  for (const Parameter& parameter : plan->operation->parameters) {
    plan->settings.push_back({parameter.name.c_str(), values.at(parameter.name)});
  }

  if (job.backend == "auto") job.backend = choose_backend(job, services);
  plan->backend = &services.backends.get(job.backend, job.device);
  plan->analyzer = services.analyzer.get();
  plan->multiprocessors = plan->backend->info().limits.multiprocessors;
  if (const auto& model = plan->backend->info().model)
    plan->threads_per_sm = static_cast<unsigned>(model->threads);
  plan->variant = &variant_for(job, job.backend);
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
  lay_out_buffers(*plan, job.picture, values);
  plan->job = std::move(job);
  plan->launches = launches_of(*plan);
  plan->refusal = attempt([&] { check_plan(*plan); });
  return plan;
}

}  // namespace warpglass
