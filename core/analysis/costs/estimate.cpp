#include "core/analysis/costs/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/costs/cause.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// docs/estimate.md says what each of these was fitted to.
constexpr double first_launch_us = 3.1;
constexpr double later_launch_us = 2.2;
constexpr double reachable_bandwidth = 0.9;
constexpr double usable_l2 = 0.5;
// In cycles of an SM.
constexpr double l1_turn = 1.15;
constexpr double l2_sector = 1.2;
constexpr double l2_read_line = 0.5;
constexpr double l2_written_line = 3;
constexpr double issue_slot = 1.2;
constexpr double atomic_turn = 1.45;
constexpr double block_start = 1.1;
constexpr double block_turnaround = 400;
// Waits are longer on a busy GPU than for one block alone.
constexpr double latency_under_load = 1.25;
// The limits overlap, but not perfectly: a launch takes this norm of its terms.
constexpr double overlap = 2.5;

using Terms = std::array<double, names_of(Limit{}).size()>;

double& term(Terms& terms, Limit limit) { return terms[static_cast<std::size_t>(limit)]; }

bool is_checked_on(const GpuModel& gpu) {
  return gpu.architecture == 90 && gpu.name.find("H100") != std::string::npos && gpu.multiprocessors == 132;
}

// Of an SM.
double double_lanes(const GpuModel& gpu) {
  if (gpu.architecture == 90 || gpu.architecture == 100) return 64;
  return gpu.architecture == 70 || gpu.architecture == 80 ? 32 : 2;
}

Occupancy occupancy_for(const Launch& launch, const LaunchProfile& profile, const GpuModel& gpu) {
  return occupancy_of(gpu, static_cast<unsigned>(launch.block.count()), profile.registers,
                      profile.static_shared_bytes + launch.shared_bytes);
}

// Of all waves of ordinary blocks, and of the longest block alone.
std::array<double, 2> latency_cycles(const Launch& launch, const LaunchProfile& profile, const GpuModel& gpu,
                                     bool uses_memory) {
  const Cost block = profile.sampled.times(1 / profile.sampled.blocks);
  const double blocks = launch.grid.count();
  const double read_from_l2 = std::max(blocks * block.l2_sectors * sector_bytes - profile.bytes_written, 1.0);
  const double from_memory = uses_memory ? std::min(1.0, profile.bytes_read / read_from_l2) : 0;
  const auto path_of = [&](const Cost& cost) {
    return std::lerp(cost.path_from_l2, cost.path_from_memory, from_memory);
  };
  const double waves =
      std::ceil(blocks / gpu.multiprocessors) / std::max(occupancy_for(launch, profile, gpu).blocks, 1);
  double longest = 0;
  for (const auto& [number, cost] : profile.blocks) longest = std::max(longest, path_of(cost));
  for (const Cost& cost : profile.outer_blocks) longest = std::max(longest, path_of(cost));
  return {(path_of(block) + block_turnaround) * std::max(1.0, waves), longest};
}

Terms terms_of(const Launch& launch, const LaunchProfile& profile, const GpuModel& gpu, double memory_bytes) {
  const Cost block = profile.sampled.times(1 / profile.sampled.blocks);
  const double blocks = launch.grid.count();
  const double resident = std::max(occupancy_for(launch, profile, gpu).blocks, 1);
  const double on_busiest_sm = std::ceil(blocks / gpu.multiprocessors);
  const double schedulers =
      std::min(4.0, std::min(resident, on_busiest_sm) * std::ceil(launch.block.count() / warp_size));
  const double cycle_us = 1e-3 / gpu.gigahertz;
  const double each_block_us = on_busiest_sm * cycle_us;

  const double each_instruction_us = issue_slot / schedulers * each_block_us;

  Terms terms{};
  term(terms, Limit::memory) = memory_bytes / (reachable_bandwidth * gpu.gigabytes_per_second * 1e3);
  // Few SMs get more than their share of L2, up to what one can take.
  const double l2_cycles = block.l2_sectors * l2_sector + block.l2_read_lines * l2_read_line +
                           block.l2_written_lines * l2_written_line;
  term(terms, Limit::l2_cache) = l2_cycles * std::max(blocks / gpu.multiprocessors, 0.5) * cycle_us;
  term(terms, Limit::l1_cache) = block.l1_turns * l1_turn * each_block_us;
  const double tensor_cycles = block.tensor_arithmetic / (gpu.architecture == 90 ? 640 : 256);
  term(terms, Limit::instructions) =
      std::max({block.issued, 2 * block.on_integer_pipe, 2 * block.on_multiply_pipe, tensor_cycles,
                (block.on_single_pipe + block.on_multiply_pipe) * 128 / gpu.lanes}) *
      each_instruction_us;
  term(terms, Limit::special_functions) = 8 * block.on_special_pipe * each_instruction_us;
  term(terms, Limit::doubles) = 128 / double_lanes(gpu) * block.on_double_pipe * each_instruction_us;
  term(terms, Limit::atomics) = profile.hottest_atomics * atomic_turn * cycle_us;
  term(terms, Limit::block_starts) = blocks * block_start * cycle_us;

  term(terms, Limit::latency) = std::ranges::max(latency_cycles(launch, profile, gpu, memory_bytes > 0)) *
                                latency_under_load * cycle_us;
  return terms;
}

}  // namespace

Estimate estimate_launches(std::span<const Launch> launches, const Profile& profile, const GpuModel& gpu,
                           double useful_bytes) {
  Estimate estimate{gpu.name, is_checked_on(gpu)};
  std::vector<Terms> of_launches;
  double job_bytes = 0;
  double bytes_before = HUGE_VAL;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    // A launch finds its data in L2 if that and the one before both fit.
    const double bytes = profile[i].bytes_read + profile[i].bytes_written;
    const double memory_bytes =
        std::max(bytes, std::exchange(bytes_before, bytes)) > usable_l2 * gpu.l2_bytes ? bytes : 0;
    job_bytes += memory_bytes;
    Terms& terms = of_launches.emplace_back(terms_of(launches[i], profile[i], gpu, memory_bytes));
    double powers = 0;
    for (const double us : terms) powers += std::pow(us, overlap);
    term(terms, Limit::launch) = i == 0 ? first_launch_us : later_launch_us;
    estimate.us += std::pow(powers, 1 / overlap) + term(terms, Limit::launch);
  }
  for (std::size_t limit = 0; limit < Terms().size(); ++limit) {
    LimitTime& sum = estimate.terms.emplace_back(LimitTime{static_cast<Limit>(limit)});
    for (const Terms& terms : of_launches) sum.us += terms[limit];
  }
  std::ranges::stable_sort(estimate.terms, std::greater(), &LimitTime::us);

  const Limit limit = estimate.terms[0].limit;
  const auto worst = static_cast<std::size_t>(
      std::ranges::max_element(of_launches, {}, [&](Terms& terms) { return term(terms, limit); }) -
      of_launches.begin());
  const Launch& launch = launches[worst];
  const LaunchProfile& own = profile[worst];
  const auto [all_waves, longest_block] = latency_cycles(launch, own, gpu, true);
  estimate.cause = cause_of(limit, {gpu, launch, own.sampled.times(launch.grid.count() / own.sampled.blocks),
                                    occupancy_for(launch, own, gpu), own.bytes_read, launches.size(),
                                    job_bytes, useful_bytes, longest_block > 1.5 * all_waves});
  if (launches.size() > 1 && limit != Limit::memory && limit != Limit::launch)
    estimate.cause.insert(estimate.cause.size() - 1,
                          fmt::format(" (most of all in {})", printable(launch.name)));
  if (const LimitTime& second = estimate.terms[1]; second.us > 0.9 * estimate.terms[0].us)
    estimate.cause += fmt::format(" Close behind: {}.", words_for(second.limit).in_sentence);
  return estimate;
}

std::string Estimate::label() const {
  return fmt::format("Estimate for {}{}", printable(gpu), is_checked ? "" : ", not checked against one");
}

std::string estimate_label(const GpuModel& gpu) { return Estimate{gpu.name, is_checked_on(gpu)}.label(); }

std::string estimate_text(double microseconds) {
  const double unit = std::pow(10, std::floor(std::log10(microseconds)) - 1);
  const double rounded = std::round(microseconds / unit) * unit;
  const int thousands = static_cast<int>(rounded >= 1e3) + static_cast<int>(rounded >= 1e6);
  const double shown = rounded / std::pow(1000, thousands);
  return fmt::format("≈ {:.{}f} {}", shown, shown < 9.95 ? 1 : 0, std::array{"µs", "ms", "s"}[thousands]);
}

}  // namespace warpglass
