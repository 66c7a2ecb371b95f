#include "cuda/capture/interpreted_launch.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/run/launch_check.hpp"
#include "cuda/ptx/dependence.hpp"

namespace warpglass::capture {

InterpretedLaunch::InterpretedLaunch(Device& device, const Plan& plan, const Launch& opened, void** arguments,
                                     std::stop_token stop)
    : OpenLaunch(opened),
      device_(&device),
      function_(&device.function_of(opened)),
      arguments_(opened.type_name != nullptr ? arguments + 1 : arguments),
      stop_(std::move(stop)) {
  const ptx::Kernel& kernel = device.optimised(*function_);
  static_shared_bytes = kernel.static_shared_bytes;
  if (kernel.most_threads != 0 && launch.block.count() > kernel.most_threads)
    throw over_launch_bounds(launch.block, kernel.most_threads).on_line(kernel.line);
  // Where the lab makes the launch, it opts in to more memory.
  const bool opted_in = !plan.variant->own_launch ||
                        launch.shared_bytes <= device.attributes(launch.kernel).most_dynamic_shared_bytes;
  if (const auto failure = attempt(
          [&] { check_shared_memory(launch, plan.backend->info().limits, static_shared_bytes, opted_in); }))
    throw failure->on_line(launch.line);
  optimised_ = make_grid(kernel);
}

std::unique_ptr<ptx::Grid> InterpretedLaunch::make_grid(const ptx::Kernel& kernel) {
  auto grid = std::make_unique<ptx::Grid>(kernel, device_->memory, launch, arguments_, stop_);
  grid->print = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); };
  return grid;
}

bool InterpretedLaunch::is_steered_by_input_alone() const {
  const auto pointers = ptx::pointers_that_steer(optimised_->kernel());
  return pointers && std::ranges::all_of(*pointers, [&](std::size_t place) {
           std::uint64_t address = 0;
           std::memcpy(&address, optimised_->parameter_bytes() + place, sizeof address);
           const ptx::Segment* segment = device_->memory.find(address);
           return segment == nullptr || (segment->space == Space::input && segment->read_only);
         });
}

void InterpretedLaunch::run_block(std::size_t number, Observer& observer) {
  const std::array observers{&observer};
  bool started = false;
  std::size_t other = 0;
  ptx::run_blocks([&](bool needed) -> std::optional<ptx::BlockTask> {
    if (!std::exchange(started, true)) return ptx::BlockTask{optimised_.get(), number, observers};
    if (other == number) ++other;
    if (!needed || other >= blocks()) return std::nullopt;
    return ptx::BlockTask{optimised_.get(), other++};
  });
}

void InterpretedLaunch::run_blocks(const std::function<Treatment(std::size_t)>& choose,
                                   std::span<Observer* const> observers, double most_steps) {
  const std::unique_ptr<ptx::Grid> debug = make_grid(device_->debug(*function_));
  debug->most_steps_in_block = optimised_->most_steps_in_block = most_steps;
  std::deque<std::pair<std::size_t, std::size_t>> skipped;  // ranges
  std::size_t next = 0;
  ptx::run_blocks([&](bool needed) -> std::optional<ptx::BlockTask> {
    while (next < blocks() && (!needed || skipped.empty())) {
      const std::size_t block = next++;
      const Treatment treatment = choose(block);
      if (treatment == Treatment::watch) return ptx::BlockTask{debug.get(), block, observers};
      if (treatment == Treatment::run) return ptx::BlockTask{optimised_.get(), block};
      if (skipped.empty() || skipped.back().second != block) skipped.emplace_back(block, block);
      ++skipped.back().second;
    }
    if (!needed || skipped.empty()) return std::nullopt;
    const std::size_t block = skipped.front().first++;
    if (skipped.front().first == skipped.front().second) skipped.pop_front();
    return ptx::BlockTask{optimised_.get(), block};
  });
}

}  // namespace warpglass::capture
