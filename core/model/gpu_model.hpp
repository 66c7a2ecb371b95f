#pragma once

#include <span>
#include <string>

namespace warpglass {

// What decides how a GPU takes on blocks.
struct GpuModel {
  std::string key{};  // for --gpu
  std::string name{};
  int multiprocessors = 1;
  // For each SM.
  int threads = 1024;
  int blocks = 16;
  int shared_bytes = 64 * 1024;
  int shared_reserve = 0;  // what the driver adds to each block's
  int registers = 65'536;
  int lanes = 64;
  // From the maker's figures. Zero for a real device, whose ceilings are measured.
  double gigahertz = 0;
  double gigabytes_per_second = 0;
  int architecture = 0;  // 90 for compute capability 9.0
  double l2_bytes = 0;
};

// The GPUs that a schedule can be simulated for. The first is the default.
std::span<const GpuModel> gpu_models();
const GpuModel& find_gpu_model(std::string_view key);

// What the compiler made of a kernel.
struct KernelFacts {
  int registers = 0;  // zero when unknown
  std::size_t static_shared_bytes = 0;
  int resident_blocks = 0;  // CUDA's own answer for the launch; zero when unknown
};

// What a kernel is taken to need where neither a GPU nor ptxas can say.
inline constexpr int assumed_registers = 32;

struct Occupancy {
  int blocks = 0;  // on an SM at once
  int warps = 0;
  int most_warps = 0;
  std::string limit{};  // "threads", "block slots", "registers" or "shared memory"

  [[nodiscard]] double share() const { return static_cast<double>(warps) / most_warps; }
};

Occupancy occupancy_of(const GpuModel& gpu, unsigned block_threads, int registers, std::size_t shared_bytes);

}  // namespace warpglass
