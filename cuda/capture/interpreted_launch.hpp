#pragma once

#include "cuda/capture/device.hpp"
#include "cuda/ptx/grid.hpp"

namespace warpglass::capture {

class InterpretedLaunch final : public OpenLaunch {
 public:
  // Fails if the kernel's own limits forbid the launch. Where the lab makes it, it opts in to more shared
  // memory.
  InterpretedLaunch(Device& device, const Limits& limits, bool made_by_lab, const Launch& opened,
                    void** arguments, std::stop_token stop);

  // Whether its accesses are the same whatever earlier launches have left in memory.
  [[nodiscard]] bool is_steered_by_input_alone() const;
  [[nodiscard]] const ptx::Kernel& kernel() const { return optimised_->kernel(); }
  [[nodiscard]] std::string_view symbol() const { return function_->name; }
  [[nodiscard]] std::string_view argument_bytes() const {
    return {reinterpret_cast<const char*>(optimised_->parameter_bytes()), kernel().parameter_bytes};
  }
  std::optional<Stray> take_stray() { return optimised_->take_stray(); }
  void limit_steps(double most_in_block) { optimised_->most_steps_in_block = most_in_block; }
  void run() { optimised_->run(); }
  void run_block(std::size_t number, Observer& observer) override {
    run_alone(*optimised_, number, observer);
  }
  void run_debug_block(std::size_t number, Observer& observer, double most_steps) override;
  [[nodiscard]] std::string_view source() const override { return device_->program_text; }
  [[nodiscard]] const SourceMap& source_files() const override {
    return device_->optimised_program(*function_).sources();
  }
  [[nodiscard]] KernelCode code(int architecture, bool with_listings) const override;
  void run_blocks(const std::function<Treatment(std::size_t)>& choose, std::span<Observer* const> observers,
                  double most_steps) override;

 private:
  std::unique_ptr<ptx::Grid> make_grid(const ptx::Kernel& kernel);
  // Other blocks run only if it waits for them.
  void run_alone(ptx::Grid& grid, std::size_t number, Observer& observer);
  // Returns the first block that has not run.
  std::size_t run_unwatched(std::size_t first, std::size_t end, std::span<Observer* const> observers);

  Device* device_;
  const ptx::Function* function_;
  void** arguments_;
  std::stop_token stop_;
  std::unique_ptr<ptx::Grid> optimised_;
};

}  // namespace warpglass::capture
