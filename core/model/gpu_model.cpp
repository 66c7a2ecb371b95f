#include "core/model/gpu_model.hpp"

#include <algorithm>
#include <array>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr int rounded_up(int value, int unit) { return (value + unit - 1) / unit * unit; }

}  // namespace

std::span<const GpuModel> gpu_models() {
  constexpr int k = 1024;
  static const std::array models{
      GpuModel{"h100", "H100 SXM", 132, 2048, 32, 228 * k, k, 64 * k, 128, 1.98, 3350, 90, 50e6},
      GpuModel{"rtx4090", "GeForce RTX 4090", 128, 1536, 24, 100 * k, k, 64 * k, 128, 2.52, 1008, 89, 72e6},
      GpuModel{"rtx3060", "GeForce RTX 3060", 28, 1536, 16, 100 * k, k, 64 * k, 128, 1.78, 360, 86, 3e6},
      GpuModel{"t4", "Tesla T4", 40, 1024, 16, 64 * k, 0, 64 * k, 64, 1.59, 320, 75, 4e6},
      GpuModel{"toy", "toy GPU with 4 SMs", 4, 1024, 4, 64 * k, 0, 64 * k, 64, 1, 32, 75, 0.5e6}};
  return models;
}

const GpuModel& find_gpu_model(std::string_view key) {
  std::vector<std::string> keys;
  for (const GpuModel& model : gpu_models()) {
    if (key == keys.emplace_back(model.key)) return model;
  }
  fail(Cause::bad_request, "There is no GPU model \"{}\". Choose from {}.", printable(key), joined(keys));
}

Occupancy occupancy_of(const GpuModel& gpu, unsigned block_threads, int registers, std::size_t shared_bytes) {
  constexpr int lanes = warp_size;
  const int warps = rounded_up(static_cast<int>(block_threads), lanes) / lanes;
  // An SM has four register files, and a warp takes its registers from one, 256 at a time.
  const int warp_registers = rounded_up((registers != 0 ? registers : assumed_registers) * lanes, 256);
  const int shared =
      rounded_up(static_cast<int>(shared_bytes) + gpu.shared_reserve, gpu.shared_reserve != 0 ? 128 : 256);
  const std::array<std::pair<int, const char*>, 4> limits{
      {{gpu.threads / lanes / warps, "threads"},
       {gpu.blocks, "block slots"},
       {gpu.registers / 4 / warp_registers * 4 / warps, "registers"},
       {shared == 0 ? gpu.blocks : gpu.shared_bytes / shared, "shared memory"}}};
  const auto [blocks, limit] = *std::ranges::min_element(limits, {}, &std::pair<int, const char*>::first);
  return {blocks, blocks * warps, gpu.threads / lanes, limit};
}

}  // namespace warpglass
