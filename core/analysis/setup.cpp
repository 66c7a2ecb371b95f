#include "core/analysis/setup.hpp"

#include "core/base/text.hpp"

namespace warpglass {

std::string Setup::title() const {
  std::string text = op + " " + variant;
  if (backend == "gl" || backend == "opencl" || backend == "openacc") text += " (" + backend + ")";
  if (!source.empty()) text += fmt::format(" #{:03x}", std::hash<std::string>{}(source) % 4096);
  for (const auto& [name, value] : settings) text += fmt::format(", {} {}", name, value);
  if (launch.block) text += ", block " + shape_text(*launch.block);
  if (launch.grid) text += ", grid " + shape_text(*launch.grid);
  return printable(text + ", " + size_text(size));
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
  return {.op = plan.job.op,
          .variant = plan.job.variant,
          .backend = plan.job.backend,
          .settings = complete_settings(*plan.operation, plan.job.settings),
          .launch = launch,
          .size = plan.job.picture.size(),
          .picture = std::move(picture_name),
          .origin = origin,
          .device = info.device,
          .date = today(),
          .source = plan.variant->text};
}

}  // namespace warpglass
