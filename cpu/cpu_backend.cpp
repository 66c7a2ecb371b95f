#include "cpu/cpu_backend.hpp"

#include <hwy/targets.h>

#include <fstream>

#include "core/host_backend.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

}  // namespace

void add_cpu_backend(Backends& backends) {
  // Highway lists the targets that this build and this processor share, best first.
  const char* instructions = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
  BackendInfo info{.name = "cpu",
                   .processor = Processor::cpu,
                   .device = processor_name(),
                   .details = fmt::format("{}, {}", counted(thread_count(), "thread"), instructions)};
  backends.add(std::make_unique<HostBackend>(std::move(info), std::make_unique<HostLauncher>()));
}

}  // namespace warpglass
