#include "core/analysis/performance_text.hpp"

#include <cmath>

#include "core/base/text.hpp"

namespace warpglass {

std::vector<WhyFigure> figures_of(const PerformanceReport& report) {
  const Occupancy& occupancy = report.occupancy;
  const double waves = report.waves();
  const double last_wave = waves - std::ceil(waves) + 1;
  const double ways = report.cost.conflict_ways();
  const bool uses_shared = report.cost.shared_requests > 0;
  return {
      {"Registers", report.registers != 0 ? std::to_string(report.registers) : "unknown",
       report.registers != 0 ? "a thread" : fmt::format("no ptxas, so {} assumed", assumed_registers),
       "The registers of an SM (streaming multiprocessor) are divided among its threads. NVIDIA's assembler, ptxas, decides how many a kernel needs."},
      {"Shared memory",
       report.shared_bytes != 0 ? grouped(static_cast<double>(report.shared_bytes)) + " B" : "none",
       report.shared_bytes != 0 ? "a block" : "",
       "The shared memory that the kernel declares, plus the amount that the launch adds."},
      {"Occupancy", percent_text(occupancy.share()), "limited by " + printable(occupancy.limit),
       "The warps that an SM holds at once, out of the most that it could. While some wait for memory, others run.",
       occupancy.share()},
      {"Waves", ratio_text(waves),
       last_wave < 0.01 ? "the last nearly empty" : "the last " + percent_text(last_wave) + " full",
       "The number of blocks in the grid, divided by the number that the whole GPU holds at once. A last wave that is nearly empty leaves most SMs idle.",
       waves / std::ceil(waves)},
      {"Idle lanes", percent_text(report.cost.idle_lanes()), "of issued instructions",
       "A warp has 32 lanes, but an instruction does not always run on all of them. A lane is idle if it has no thread, or if its thread has ended or is in another branch.",
       report.cost.idle_lanes(), true},
      {"Sector use", percent_text(report.cost.sector_use()), "of the bytes moved",
       "Global memory moves in sectors of 32 bytes. This is the share of those bytes that the warps asked for.",
       report.cost.sector_use()},
      {"Bank conflicts", uses_shared && ways > 1.05 ? ratio_text(ways) + "-way" : "none",
       uses_shared ? "on average" : "",
       "Shared memory has 32 banks. Lanes that want different words of one bank are served in turn.",
       uses_shared ? 1 / ways : -1}};
}

std::string registers_text(const KernelCode& code) {
  if (code.registers == 0) return "registers unknown";
  return fmt::format("{}, {}{}", counted(code.registers, "register"),
                     code.spilled_bytes != 0 ? grouped(code.spilled_bytes) + " B spilled" : "no spills",
                     code.stack_bytes != 0 ? ", " + grouped(code.stack_bytes) + " B of local memory" : "");
}

std::string sample_text(const CodeListing& listing) {
  return fmt::format("The counts are for the whole launch, from {} of its {}.{}",
                     grouped(listing.sampled_blocks), counted(listing.blocks, "block"),
                     listing.was_cut_off
                         ? " A long loop was stopped early and the rest was estimated, so they are not exact."
                         : "");
}

std::string empty_launch_text(double empty_us, double kernel_us) {
  return fmt::format("an empty launch is {}, or {} of the kernel", duration_text(empty_us),
                     percent_text(std::min(empty_us / kernel_us, 1.0)));
}

}  // namespace warpglass
