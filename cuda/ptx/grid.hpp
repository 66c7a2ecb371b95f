#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <stop_token>

#include "core/model/launcher.hpp"
#include "cuda/ptx/kernel.hpp"
#include "cuda/ptx/memory.hpp"

namespace warpglass::ptx {

class Block;

// One launch of a kernel. Its blocks can be run in any order, by any number of host threads.
class Grid {
 public:
  // `arguments` points to each of the kernel's arguments, as for cudaLaunchKernel.
  Grid(const Kernel& kernel, Memory& memory, const Launch& launch, void* const* arguments,
       std::stop_token stop = {});
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  // A block that runs more instructions is taken never to end.
  double most_steps_in_block = std::numeric_limits<double>::infinity();
  // One that runs more goes on without its observers.
  double most_watched_steps = std::numeric_limits<double>::infinity();
  // Gets what the kernel prints. Any of the host threads may call it.
  std::function<void(std::string_view)> print;

  // Every block, on all cores.
  void run() { run(0, blocks()); }
  // Returns the first block that has not run. That lies past `end` if these have waited for later ones.
  std::size_t run(std::size_t first, std::size_t end);

  void note_stray(const Region& region, Stray stray);
  std::optional<Stray> take_stray();

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] Memory& memory() const { return *memory_; }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] std::size_t blocks() const { return static_cast<std::size_t>(launch_.grid.count()); }
  [[nodiscard]] Slot* constants() { return constants_.data(); }
  [[nodiscard]] const Region& parameters() const { return parameters_; }
  [[nodiscard]] std::byte* parameter_bytes() { return parameter_bytes_.data(); }
  void stop_if_cancelled() const;

  std::unique_ptr<Block> take_block();
  void give_back(std::unique_ptr<Block> block);

 private:
  const Kernel* kernel_;
  Memory* memory_;
  Launch launch_;
  std::stop_token stop_;
  std::atomic<bool> failed_{false};
  std::atomic<bool> has_strayed_{false};
  std::optional<Stray> stray_;
  Region parameters_;
  std::vector<std::byte> parameter_bytes_;
  std::vector<Slot> constants_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Block>> idle_blocks_;
};

struct BlockTask {
  Grid* grid;
  std::size_t number;
  std::span<Observer* const> observers{};
};

// Gives the next block to run, or nothing at the end. `needed` says that the running blocks all wait for
// others.
using BlockSource = std::function<std::optional<BlockTask>(bool needed)>;

// On this thread. A block runs to its end before the next starts, unless it waits for another.
void run_blocks(const BlockSource& source);

}  // namespace warpglass::ptx
