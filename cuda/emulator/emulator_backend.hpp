#pragma once

#include "core/backend.hpp"
#include "core/host_backend.hpp"

namespace warpglass {

// Spreads a launch's blocks over the CPU's cores. The launcher is asked whether to stop.
void run_in_parallel(const Pass& pass, void** arguments, Launcher& launcher);

class EmulatorLauncher final : public HostLauncher {
 public:
  void launch(const Pass& pass, void** arguments) override { run_in_parallel(pass, arguments, *this); }
};

BackendInfo describe_emulator();
void add_emulator_backend(Backends& backends);

}  // namespace warpglass
