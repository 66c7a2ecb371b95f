#pragma once

#include "core/model/backends.hpp"
#include "core/run/host_backend.hpp"

namespace warpglass {

// Spreads a launch's blocks over the CPU's cores. The launcher is asked whether to stop.
void run_in_parallel(const Launch& launch, void** arguments, Launcher& launcher);

class EmulatorLauncher final : public HostLauncher {
 public:
  void launch(const Launch& launch, void** arguments) override { run_in_parallel(launch, arguments, *this); }
};

BackendInfo describe_emulator();
void add_emulator_backend(Backends& backends);

}  // namespace warpglass
