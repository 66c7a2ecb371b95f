#include "core/analysis/costs/profile.hpp"

#include <future>
#include <mutex>
#include <numeric>

#include "core/analysis/accesses/layout.hpp"
#include "core/analysis/costs/cost_counter.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

void scale_to_launch(const SampleTotals& totals, double blocks, LaunchProfile& profile) {
  const double factor = blocks / profile.sampled.blocks;
  // Blocks that touch the same bytes find them in L2.
  for (const auto& [id, buffer] : totals.buffers) {
    profile.bytes_read += std::min(factor * buffer.read, buffer.size);
    profile.bytes_written += std::min(factor * buffer.written, buffer.size);
  }
  // A line that hardly any sampled block has touched is taken to be that block's own.
  for (const auto& [key, line] : totals.atomic_lines) {
    const bool is_common = line.blocks >= std::min(3.0, profile.sampled.blocks);
    profile.hottest_atomics = std::max(profile.hottest_atomics, line.turns * (is_common ? factor : 1));
  }
  for (std::size_t number = 1; number < totals.lines.size(); ++number) {
    const SampleTotals::Line& line = totals.lines[number];
    if (line.instructions > 0)
      profile.lines.push_back({static_cast<int>(number), factor * line.instructions, factor * line.sectors,
                               line.conflict_ways,
                               1 - line.lane_instructions / (line.instructions * warp_size)});
  }
}

LaunchProfile profile_launch(OpenLaunch& open, int architecture, double accesses,
                             const std::stop_token& stop) {
  auto assembled = std::async(std::launch::async, [&] { return open.code(architecture, false); });
  const std::size_t count = open.blocks();
  // Stepping by the golden ratio spreads any number of samples evenly, and falls in with no row length.
  std::size_t step = count * 618'034 / 1'000'000 + 1;
  while (std::gcd(step, count) != 1) ++step;
  const auto sample = [&](std::size_t i) {
    return static_cast<std::uint32_t>((count / 3 + i * step) % count);
  };

  const double most_instructions = std::max(accesses / 4, 2e5);
  CostCounter first(most_instructions);
  LaunchProfile profile;
  profile.blocks.emplace_back(sample(0), first.record(open, sample(0)));
  profile.static_shared_bytes = open.static_shared_bytes;
  const double wanted = first.was_cut_off() ? 1 : std::max(accesses / first.effort(), 4.0);
  profile.blocks.resize(static_cast<std::size_t>(std::min(wanted, static_cast<double>(count))));
  std::mutex mutex;
  parallel_for(profile.blocks.size() - 1, profile.blocks.size() / 16,
               [&](std::size_t begin, std::size_t end) {
                 throw_if_cancelled(stop);
                 CostCounter counter(most_instructions);
                 for (std::size_t i = begin + 1; i <= end; ++i)
                   profile.blocks[i] = {sample(i), counter.record(open, sample(i))};
                 const std::scoped_lock lock(mutex);
                 first.totals.add(counter.totals);
               });
  std::ranges::sort(profile.blocks, {}, [](const auto& block) { return block.first; });
  for (const auto& [number, cost] : profile.blocks) profile.sampled += cost;
  scale_to_launch(first.totals, static_cast<double>(count), profile);
  profile.was_cut_off = first.totals.was_cut_off;
  // Kernels often give the first or the last block extra work. These two would skew the mean.
  for (const std::size_t number : {std::size_t{0}, count - 1}) {
    if (profile.blocks.size() < count && !first.was_cut_off())
      profile.outer_blocks.push_back(CostCounter(most_instructions).record(open, number));
  }
  profile.registers = assembled.get().registers;
  return profile;
}

}  // namespace

Profile profile_launches(Workspace& workspace, const GpuModel& gpu, double accesses,
                         const std::stop_token& stop) {
  const std::vector<Launch>& launches = workspace.plan().launches;
  Profile profile;
  for (const Launch& launch : launches) {
    const auto like =
        std::ranges::find_if(launches, [&](const Launch& other) { return same_step(launch, other); });
    if (&*like != &launch) {
      // The sampled blocks themselves are listed once.
      LaunchProfile& earlier = profile[static_cast<std::size_t>(like - launches.begin())];
      auto blocks = std::exchange(earlier.blocks, {});
      LaunchProfile again = earlier;
      earlier.blocks = std::move(blocks);
      profile.push_back(std::move(again));
      continue;
    }
    workspace.open(profile.size(), stop, [&](OpenLaunch& open) {
      profile.push_back(profile_launch(open, gpu.architecture, accesses, stop));
      // On a GPU, the blocks that it waited for run beside it. By now they have left their results.
      if (open.has_waited) profile.back() = profile_launch(open, gpu.architecture, accesses, stop);
    });
  }
  if (profile.empty()) fail(Cause::bad_request, "The job launches no kernel.");
  return profile;
}

CodeListing list_code(Workspace& workspace, const GpuModel& gpu, std::optional<std::size_t> launch,
                      const std::stop_token& stop) {
  const Plan& plan = workspace.plan();
  if (launch && *launch >= plan.launches.size())
    fail(Cause::bad_request, "There is no launch {}: the job makes {}, and they count from 0.", *launch,
         plan.launches.size());
  const Profile profile = profile_launches(workspace, gpu, 4 * usual_accesses, stop);
  CodeListing listing{plan.job.op + " " + plan.job.variant, gpu.name, gpu.architecture};
  for (const Launch& each : plan.launches) listing.launches.emplace_back(each.name);
  listing.launch = launch.value_or(heaviest_launch(plan.launches, profile));
  listing.blocks = plan.launches[listing.launch].grid.count();
  listing.sampled_blocks = profile[listing.launch].sampled.blocks;
  listing.was_cut_off = profile[listing.launch].was_cut_off;
  listing.lines = profile[listing.launch].lines;
  workspace.open(listing.launch, stop, [&](OpenLaunch& open) {
    listing.code = open.code(gpu.architecture, true);
    listing.source = open.source().empty() ? plan.variant->source() : open.source();
    listing.files = open.source_files();
    if (!open.source().empty()) listing.title = open.launch.name;
  });
  return listing;
}

}  // namespace warpglass
