#include "core/analysis/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

// Round figures of the right size for any recent GPU.
constexpr double memory_latency_cycles = 500;
constexpr double loads_in_flight = 4;
constexpr double dependent_instruction_cycles = 4;
constexpr double dispatch_cycles = 1.2;
constexpr double launch_gap_ns = 1500;

double duration_ns(const Cost& cost, double warps, double neighbours, const GpuModel& gpu) {
  const double alone = cost.longest_warp * dependent_instruction_cycles +
                       memory_latency_cycles * (1 + cost.requests / warps / loads_in_flight);
  const double issue = neighbours * (cost.warp_instructions * warp_size / gpu.lanes + cost.shared_turns);
  // A pixel that is read many times comes from the cache after the first.
  const double sectors =
      cost.store_sectors + std::min(cost.load_sectors, cost.store_sectors * 8 + cost.load_sectors / 32);
  const double memory_ns =
      neighbours * gpu.multiprocessors * sectors * sector_bytes / gpu.gigabytes_per_second;
  return std::max(std::max(alone, issue) / gpu.gigahertz, memory_ns);
}

// The block's own cost if it was sampled, or else that of the sampled one before it.
class Costs {
 public:
  explicit Costs(const LaunchProfile& profile)
      : profile_(&profile), mean_(profile.sampled.times(1 / profile.sampled.blocks)) {}

  const Cost& next(std::uint32_t block) {
    const auto& blocks = profile_->blocks;
    while (at_ + 1 < blocks.size() && blocks[at_ + 1].first <= block) ++at_;
    return blocks.empty() ? mean_ : blocks[at_].second;
  }

 private:
  const LaunchProfile* profile_;
  Cost mean_;
  std::size_t at_ = 0;
};

}  // namespace

Schedule simulate(const std::vector<Launch>& launches, const Profile& profile, const GpuModel& gpu) {
  std::size_t total = 0;
  for (const Launch& launch : launches) total += static_cast<std::size_t>(launch.grid.count());
  const auto sms = static_cast<std::uint32_t>(gpu.multiprocessors);
  Schedule schedule{{}, Schedule::every_for(total), sms};
  std::size_t number = 0;
  double now = 0;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const Launch& launch = launches[i];
    const auto threads = static_cast<unsigned>(launch.block.count());
    const int resident =
        occupancy_of(gpu, threads, profile[i].registers, profile[i].static_shared_bytes + launch.shared_bytes)
            .blocks;
    if (resident == 0)
      fail(Cause::invalid_launch, "A block of this launch does not fit on an SM of the {}.", gpu.name);
    using Vacancy = std::pair<double, std::uint32_t>;  // when it comes free, and its number
    std::priority_queue<Vacancy, std::vector<Vacancy>, std::greater<>> slots;
    for (std::uint32_t slot = 0; slot < sms * static_cast<std::uint32_t>(resident); ++slot)
      slots.emplace(now, slot);
    const double neighbours = std::min<double>(resident, std::ceil(launch.grid.count() / sms));
    Costs costs(profile[i]);
    double last_end = now;
    for (std::uint32_t block = 0; block < launch.grid.count(); ++block) {
      const auto [free, slot] = slots.top();
      slots.pop();
      const double start = std::max(now, free);
      const double end = start + duration_ns(costs.next(block), std::ceil(threads / 32.0), neighbours, gpu);
      if (end > UINT32_MAX)
        fail(Cause::too_slow, "On the {} this job would take seconds. Try a smaller picture.", gpu.name);
      slots.emplace(end, slot);
      now = start + dispatch_cycles / gpu.gigahertz;
      last_end = std::max(last_end, end);
      if (number++ % schedule.every == 0)
        schedule.runs.push_back(
            {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end), slot % sms});
    }
    now = last_end + launch_gap_ns;
  }
  return schedule;
}

}  // namespace warpglass
