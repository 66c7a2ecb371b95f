#pragma once

#include <memory>

#include "cuda/ptx/grid.hpp"
#include "cuda/ptx/warp.hpp"

namespace warpglass::ptx {

// Where an address lies. The offset may be outside the region.
struct Place {
  const Region* region = nullptr;
  std::int64_t offset = 0;
  std::byte* data = nullptr;  // null for local memory
  std::size_t place = 0;
  const Segment* segment = nullptr;
};

// The warps and the shared memory of one block. It is used for one block of its grid after another.
class Block : public BlockState {
 public:
  static constexpr unsigned barrier_count = 16;

  explicit Block(Grid& grid);

  Dim3 index;
  bool made_progress = false;
  std::array<unsigned, barrier_count> arrived_warps{};  // by bar.arrive, which does not wait

  void start(std::size_t block, unsigned as_resident, std::span<Observer* const> observers);
  // Returns whether it has ended. If not, its threads spin on something that another block has to do.
  bool run();

  [[nodiscard]] Grid& grid() const { return *grid_; }
  [[nodiscard]] const Kernel& kernel() const { return grid_->kernel(); }
  [[nodiscard]] Place find(std::uint64_t address) const;
  [[nodiscard]] const std::vector<Observer*>& observers_of(Effect effect) const {
    return by_effect_[static_cast<std::size_t>(effect)];
  }
  void check_limits(int line);

 private:
  bool release_barriers();
  void release_barrier(unsigned barrier);
  [[noreturn]] void fail_as_deadlocked();

  Grid* grid_;
  std::vector<Warp> warps_;
  std::unique_ptr<Slot[]> stacks_;
  std::unique_ptr<std::byte[]> shared_;
  Array dynamic_shared_;
  mutable std::array<const Segment*, 8> recent_segments_{};
  std::span<Observer* const> observers_;
  std::array<std::vector<Observer*>, static_cast<std::size_t>(Effect::commit_copies) + 1> by_effect_;
};

}  // namespace warpglass::ptx
