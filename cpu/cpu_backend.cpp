#include "cpu/cpu_backend.hpp"

#include <hwy/targets.h>

#include "core/base/environment.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/run/host_backend.hpp"

namespace warpglass {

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
