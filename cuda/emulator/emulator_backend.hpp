#pragma once

#include "core/backend.hpp"
#include "core/host_backend.hpp"

namespace warpglass {

// Spreads a launch's blocks over the CPU's cores.
class EmulatorLauncher final : public HostLauncher {
 public:
  void launch(const Pass& pass, void** arguments) override;
};

void add_emulator_backend(Backends& backends);

}  // namespace warpglass
