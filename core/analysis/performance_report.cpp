#include "core/analysis/performance_report.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/trace.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// About what an empty launch takes between two events.
constexpr double launch_bound_us = 8;

// The faults that the launch's shape alone shows.
std::string shape_fault(const PerformanceReport& report) {
  const double threads = report.block.count();
  if (report.grid.count() < report.gpu.multiprocessors * 0.6) {
    return fmt::format("Only {} of the {} SMs {} a block, so most of the GPU stands idle.",
                       grouped(report.grid.count()), report.gpu.multiprocessors,
                       report.grid.count() == 1 ? "gets" : "get");
  }
  if (threads < warp_size) {
    return fmt::format("A block of {} still takes a whole warp, so {} of its 32 lanes do nothing.",
                       counted(threads, "thread"), warp_size - threads);
  }
  if (report.launches > 20)
    return fmt::format("The job is {} launches, and each goes through all of the data again.",
                       report.launches);
  return {};
}

std::string access_fault(const PerformanceReport& report) {
  const Cost& cost = report.cost;
  const double input_bytes =
      report.input_bytes > 0 ? report.input_bytes : static_cast<double>(report.setup.size.bytes());
  if (cost.atomics > input_bytes / sizeof(Pixel) / 2)
    return fmt::format("Its {} atomics on global memory queue up, one after another.", grouped(cost.atomics));
  if (const double reads = cost.bytes_read / input_bytes; reads > 6) {
    return fmt::format(
        "It loads {} times the bytes of its data; the caches answer, but every load costs instructions.",
        grouped(reads));
  }
  if (report.sector_use() < 0.45) {
    return fmt::format(
        "Accesses are scattered: a warp uses only {} of the bytes in the sectors that it moves.",
        percent_text(report.sector_use()));
  }
  if (report.conflict_ways() >= 3) {
    return fmt::format("Bank conflicts: shared memory takes {} turns, on average, to serve a warp once.",
                       ratio_text(report.conflict_ways()));
  }
  if (report.idle_lanes() > 0.35)
    return fmt::format("Threads of a warp go different ways, which leaves {} of the lanes waiting.",
                       percent_text(report.idle_lanes()));
  return {};
}

}  // namespace

double PerformanceReport::idle_lanes() const {
  return cost.warp_instructions > 0 ? 1 - cost.lane_instructions / (cost.warp_instructions * warp_size) : 0;
}

double PerformanceReport::sector_use() const {
  return cost.requests > 0 ? cost.bytes_used / ((cost.load_sectors + cost.store_sectors) * sector_bytes) : 1;
}

double PerformanceReport::conflict_ways() const {
  return cost.shared_requests > 0 ? cost.shared_turns / cost.shared_requests : 1;
}

double PerformanceReport::share_of_bandwidth() const {
  return kernel_us > 0 ? bytes / kernel_us / 1e3 / ceilings.gigabytes_per_second : 0;
}

std::string PerformanceReport::bottleneck() const {
  if (kernel_us > 0 && kernel_us < launch_bound_us && share_of_bandwidth() < 0.5)
    return fmt::format("At {} the job is too small to fill this GPU: most of that is the launch itself.",
                       duration_text(kernel_us));
  if (share_of_bandwidth() > 1.05)
    return "The picture stays in the L2 cache between runs, so this beats the memory; try a larger one.";
  if (share_of_bandwidth() > 0.78)
    return fmt::format("Memory is the limit: the kernel moves its bytes at {} of the measured peak.",
                       percent_text(share_of_bandwidth()));
  for (const std::string& fault : {shape_fault(*this), access_fault(*this)}) {
    if (!fault.empty()) return fault;
  }
  if (arithmetic / bytes > ceilings.gigaflops / ceilings.gigabytes_per_second / 2)
    return fmt::format("Arithmetic is the limit: {} operations for each byte moved.",
                       ratio_text(arithmetic / bytes));
  if (occupancy.share() < 0.4) {
    return fmt::format("Occupancy is {}, limited by {}: too few warps are there to hide the wait for memory.",
                       percent_text(occupancy.share()), occupancy.limit);
  }
  const double each = cost.bytes_read / (grid.count() * block.count());
  if (block.count() <= 64 && each <= 8 && waves() > 4)
    return "Blocks are so small that the GPU cannot start them as fast as they finish.";
  if (each > 0 && each <= 8)
    return fmt::format("A thread loads only {:.0f} bytes, too few in flight to keep the memory busy.", each);
  if (launches > 1)
    return fmt::format("Memory: each of the {} passes moves data that one fused pass could keep on the chip.",
                       launches);
  return kernel_us > 0
             ? "No one fault stands out: the time goes on the instructions between the loads and the stores."
             : "No fault stands out, so the memory's bandwidth is the likeliest limit.";
}

PerformanceReport explain_launch(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model,
                                 double accesses, const Progress& progress) {
  check_analyzable(*plan);
  const auto& real = plan->backend->info().model;
  if (model == nullptr && !real) model = gpu_models().data();
  const Plan examined = model != nullptr ? plan_for_model(*plan, *model) : *plan;
  const Profile profile = recorder.profile(examined, accesses, progress);
  if (profile.empty()) fail(Cause::bad_request, "The job launches no kernel.");

  PerformanceReport report;
  report.setup = setup_of(*plan);
  report.gpu = model != nullptr ? *model : *real;
  report.launches = profile.size();
  report.input_bytes = static_cast<double>(std::max(plan->inputs.bytes(), plan->variant->program_bytes));
  report.bytes = static_cast<double>(plan->useful_bytes());
  std::size_t heaviest = 0;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const Cost cost = profile[i].sampled.times(examined.launches[i].grid.count() / profile[i].sampled.blocks);
    report.arithmetic += cost.arithmetic;
    if (i > 0 && cost.warp_instructions <= report.cost.warp_instructions) continue;
    heaviest = i;
    report.cost = cost;
  }
  const Launch& launch = examined.launches[heaviest];
  KernelFacts facts{.static_shared_bytes = profile[heaviest].static_shared_bytes};
  if (model != nullptr) {
    report.setup.origin = Origin::simulated;
    report.setup.device = model->name;
    report.ceilings = {model->gigabytes_per_second,
                       2 * model->gigahertz * model->lanes * model->multiprocessors};
  } else {
    facts = plan->backend->kernel_facts(*plan, heaviest);
    report.ceilings = plan->backend->ceilings();
    report.kernel_us =
        median(plan->backend->time(*plan, Method::warm, {.most = 25, .budget_us = 40'000}, progress.stop));
  }
  report.launch_name = launch.name;
  report.grid = launch.grid;
  report.block = launch.block;
  report.registers = facts.registers;
  report.shared_bytes = facts.static_shared_bytes + launch.shared_bytes;
  report.occupancy = occupancy_of(report.gpu, static_cast<unsigned>(launch.block.count()), report.registers,
                                  report.shared_bytes);
  report.sampled_blocks = profile[heaviest].sampled.blocks;
  return report;
}

}  // namespace warpglass
