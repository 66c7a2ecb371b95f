// The names under which a lab file keeps things. Files that users have saved depend on every one.
#pragma once

#include "core/store/archive.hpp"
#include "core/store/lab_file.hpp"

// Stores each listed member under its own name.
#define WARPGLASS_VISIT(member) visit(#member, value.member);
#define WARPGLASS_FIELDS(Type, ...)                                         \
  void fields(Type& value, auto&& visit) {                                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPGLASS_VISIT, __VA_ARGS__)) \
  }

namespace warpglass {

template <>
inline constexpr bool store::stored_raw<BlockRun> = true;

constexpr auto names_of(Origin /*tag*/) { return std::array{"gpu", "cpu", "emulated", "simulated"}; }
constexpr auto names_of(SweepPoint::State /*tag*/) {
  return std::array{"waiting", "right", "wrong", "refused"};
}
constexpr auto names_of(Pattern /*tag*/) { return std::array{"sample", "noise", "flat"}; }
constexpr auto names_of(Transfer /*tag*/) { return std::array{"pageable", "pinned", "overlapped"}; }

WARPGLASS_FIELDS(Size, width, height)
WARPGLASS_FIELDS(Dim3, x, y, z)
WARPGLASS_FIELDS(LaunchRequest, block, grid, shared_bytes)
WARPGLASS_FIELDS(Setup, op, variant, backend, settings, launch, size, picture, origin, device, date, source)
WARPGLASS_FIELDS(Medians, cpu_plain, cpu_best, round_trip, kernel)
WARPGLASS_FIELDS(Pin, setup, correct, times, spread_us, transfer)
WARPGLASS_FIELDS(SweepPoint, block, grid, state, median_us, spread_us, note)
WARPGLASS_FIELDS(Sweep, setup, points)
WARPGLASS_FIELDS(ScalingPoint, size, measured, times, note)
WARPGLASS_FIELDS(Scaling, setup, points)
WARPGLASS_FIELDS(LaidOutPass, name, grid, block, first_block, layer)
WARPGLASS_FIELDS(Layout, passes, layers)
WARPGLASS_FIELDS(Schedule, runs, every, multiprocessors, tick_ns)
WARPGLASS_FIELDS(Trace, setup, layout, schedule, kernel_us)
WARPGLASS_FIELDS(GpuModel, name, multiprocessors, threads, blocks, shared_bytes, shared_reserve, registers,
                 lanes)
WARPGLASS_FIELDS(Occupancy, blocks, warps, most_warps, limit)
WARPGLASS_FIELDS(Ceilings, gigabytes_per_second, gigaflops)
WARPGLASS_FIELDS(Cost, blocks, warp_instructions, lane_instructions, longest_warp, arithmetic, requests,
                 load_sectors, store_sectors, bytes_used, bytes_read, atomics, shared_requests, shared_turns)
WARPGLASS_FIELDS(Why, setup, gpu, pass_name, passes, grid, block, registers, shared_bytes, occupancy,
                 sampled_blocks, cost, input_bytes, arithmetic, bytes, ceilings, kernel_us)
WARPGLASS_FIELDS(Notebook, pins, traces, whys, sweeps, scalings)
WARPGLASS_FIELDS(LabKernel, op, text)
WARPGLASS_FIELDS(LabFile, job, transfer, pattern, pixels, notebook, editor)

}  // namespace warpglass
