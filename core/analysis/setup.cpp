#include "core/analysis/setup.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"

namespace warpglass {

std::string Setup::title() const {
  std::string text = op + " " + variant;
  if (backend == "gl" || backend == "opencl" || backend == "openacc") text += " (" + backend + ")";
  if (!source.empty()) text += fmt::format(" #{:03x}", std::hash<std::string>{}(source) % 4096);
  for (const auto& [name, value] : settings) text += fmt::format(", {} {}", name, value);
  if (launch.block) text += ", block " + shape_text(*launch.block);
  if (launch.grid) text += ", grid " + shape_text(*launch.grid);
  if (!arrays.empty()) return printable(text + ", " + arrays);
  const std::vector<const Operation*> known = operations();
  const bool ignores_picture = std::ranges::any_of(
      known, [&](const Operation* each) { return each->name == op && !each->uses_picture(); });
  return printable(ignores_picture ? text : text + ", " + size_text(size));
}

std::string Setup::label() const {
  const std::string where = printable(device);
  if (origin == Origin::simulated) return "Simulated for " + where;
  if (origin == Origin::emulated)
    return recorded ? "Recorded CPU times of the emulator" : "Emulated: CPU times";
  return recorded ? fmt::format("Recorded on {}, {}", where, printable(date)) : "Measured on " + where;
}

Setup setup_of(const Plan& plan, std::string picture_name) {
  const BackendInfo& info = plan.backend->info();
  Origin origin = plan.on_gpu() ? Origin::gpu : Origin::cpu;
  if (info.processor == Processor::emulated_gpu) origin = Origin::emulated;
  LaunchRequest launch;
  if (plan.variant->takes_launch())
    launch = {plan.block(), plan.job.launch.grid, plan.job.launch.shared_bytes};
  Settings settings;
  for (const auto& [name, value] : plan.settings) {
    if (!is_fixed_by(plan.job.arrays, *plan.operation, name)) settings[name] = value;
  }
  return {.op = plan.job.op,
          .variant = plan.job.variant,
          .backend = plan.job.backend,
          .settings = settings,
          .launch = launch,
          .size = plan.job.picture.size(),
          .picture = std::move(picture_name),
          .origin = origin,
          .device = info.device,
          .date = today(),
          .source = plan.variant->text,
          .arrays = arrays_text(plan.job.arrays)};
}

}  // namespace warpglass
