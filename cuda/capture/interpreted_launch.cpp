#include "cuda/capture/interpreted_launch.hpp"

#include <algorithm>
#include <cstring>

#include "core/run/launch_check.hpp"
#include "cuda/compiler/assembler.hpp"
#include "cuda/ptx/dependence.hpp"

namespace warpglass::capture {

InterpretedLaunch::InterpretedLaunch(Device& device, const Limits& limits, bool made_by_lab,
                                     const Launch& opened, void** arguments, std::stop_token stop)
    : OpenLaunch(opened),
      device_(&device),
      function_(&device.function_of(opened)),
      arguments_(opened.type_name != nullptr ? arguments + 1 : arguments),
      stop_(std::move(stop)) {
  const ptx::Kernel& kernel = device.optimised(*function_);
  static_shared_bytes = kernel.static_shared_bytes;
  if (kernel.most_threads != 0 && launch.block.count() > kernel.most_threads)
    throw over_launch_bounds(launch.block, kernel.most_threads).on_line(kernel.line);
  is_users_own = kernel.line != 0;
  const bool opted_in =
      made_by_lab || launch.shared_bytes <= device.attributes(launch.kernel).most_dynamic_shared_bytes;
  if (const auto failure =
          attempt([&] { check_shared_memory(launch, limits, static_shared_bytes, opted_in); }))
    throw failure->on_line(launch.line);
  optimised_ = make_grid(kernel);
}

std::unique_ptr<ptx::Grid> InterpretedLaunch::make_grid(const ptx::Kernel& kernel) {
  auto grid = std::make_unique<ptx::Grid>(kernel, device_->memory, launch, arguments_, stop_);
  grid->print = device_->print;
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

KernelCode InterpretedLaunch::code(int architecture, bool with_listings) const {
  return user::assemble(device_->optimised_program(*function_), *function_, architecture, with_listings);
}

void InterpretedLaunch::run_debug_block(std::size_t number, Observer& observer, double most_steps) {
  const auto debug = make_grid(device_->debug(*function_));
  debug->most_steps_in_block = most_steps;
  run_alone(*debug, number, observer);
}

void InterpretedLaunch::run_alone(ptx::Grid& grid, std::size_t number, Observer& observer) {
  const std::array observers{&observer};
  bool started = false;
  std::size_t other = 0;
  ptx::run_blocks([&](bool needed) -> std::optional<ptx::BlockTask> {
    if (!std::exchange(started, true)) return ptx::BlockTask{&grid, number, observers};
    if (other == number) ++other;
    if (!needed || other >= blocks()) return std::nullopt;
    has_waited = true;
    return ptx::BlockTask{optimised_.get(), other++};
  });
}

std::size_t InterpretedLaunch::run_unwatched(std::size_t first, std::size_t end,
                                             std::span<Observer* const> observers) {
  const auto& segments = device_->memory.segments();
  std::vector<bool> written_before;
  written_before.reserve(segments.size());
  for (const auto& segment : segments) written_before.push_back(segment->written.exchange(false));
  const auto failure = attempt([&] { end = optimised_->run(first, end); });
  for (std::size_t i = 0; i < segments.size(); ++i) {
    for (Observer* observer : segments[i]->written ? observers : std::span<Observer* const>{})
      observer->written_unwatched(*segments[i]);
    if (written_before[i]) segments[i]->written = true;
  }
  if (const auto stray = take_stray()) {
    for (Observer* observer : observers) observer->stray(*stray);
  }
  if (failure) throw Failure(*failure);
  return end;
}

void InterpretedLaunch::run_blocks(const std::function<Treatment(std::size_t)>& choose,
                                   std::span<Observer* const> observers, double most_steps) {
  std::unique_ptr<ptx::Grid> debug;
  limit_steps(most_steps);
  const auto watch = [&](std::size_t block) {
    if (!debug) debug = make_grid(device_->debug(*function_));
    debug->most_steps_in_block = most_steps;
    debug->most_watched_steps = most_watched_steps;
    return ptx::BlockTask{debug.get(), block, observers};
  };
  std::deque<std::pair<std::size_t, std::size_t>> skipped;  // ranges
  std::size_t next = 0;
  std::pair<std::size_t, Treatment> chosen{SIZE_MAX, Treatment::skip};
  const auto treatment_of = [&](std::size_t block) {
    if (chosen.first != block) chosen = {block, choose(block)};
    return chosen.second;
  };
  // In parts, so that `choose` can tell of the progress.
  const auto run_some = [&] {
    std::size_t end = next + 1;
    while (end < std::min(next + blocks() / 32 + 256, blocks()) && treatment_of(end) == Treatment::run) ++end;
    next = run_unwatched(next, end, observers);
  };
  ptx::run_blocks([&](bool needed) -> std::optional<ptx::BlockTask> {
    while (next < blocks() && (!needed || skipped.empty())) {
      const Treatment treatment = treatment_of(next);
      // A block that a watched one waits for is watched too, or their order would be lost.
      if (treatment == Treatment::watch || (treatment == Treatment::run && needed)) return watch(next++);
      if (treatment == Treatment::run) {
        run_some();
        continue;
      }
      if (skipped.empty() || skipped.back().second != next) skipped.emplace_back(next, next);
      skipped.back().second = ++next;
    }
    if (!needed || skipped.empty()) return std::nullopt;
    const std::size_t block = skipped.front().first++;
    if (skipped.front().first == skipped.front().second) skipped.pop_front();
    return ptx::BlockTask{optimised_.get(), block};
  });
}

}  // namespace warpglass::capture
