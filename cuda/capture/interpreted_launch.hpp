#pragma once

#include "cuda/capture/device.hpp"
#include "cuda/ptx/grid.hpp"

namespace warpglass::capture {

class InterpretedLaunch final : public OpenLaunch {
 public:
  // Fails if the kernel's own limits forbid the launch.
  InterpretedLaunch(Device& device, const Plan& plan, const Launch& opened, void** arguments,
                    std::stop_token stop);

  // Whether its accesses are the same whatever earlier launches have left in memory.
  [[nodiscard]] bool is_steered_by_input_alone() const;
  void run() { optimised_->run(); }
  void run_block(std::size_t number, Observer& observer) override;
  void run_blocks(const std::function<Treatment(std::size_t)>& choose, std::span<Observer* const> observers,
                  double most_steps) override;

 private:
  std::unique_ptr<ptx::Grid> make_grid(const ptx::Kernel& kernel);

  Device* device_;
  const ptx::Function* function_;
  void** arguments_;
  std::stop_token stop_;
  std::unique_ptr<ptx::Grid> optimised_;
};

}  // namespace warpglass::capture
