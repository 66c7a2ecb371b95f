#include "cuda/ptx/grid.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/parallel.hpp"
#include "core/base/progress.hpp"
#include "cuda/ptx/block.hpp"

namespace warpglass::ptx {
namespace {

// As many as an H100 holds, so that a barrier across the grid that works there works here.
constexpr std::size_t most_resident_blocks = std::size_t{132} * 32;
constexpr std::size_t most_resident_warps = std::size_t{132} * 64;

class Scheduler {
 public:
  explicit Scheduler(const BlockSource& source) : source_(&source) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() {
    if (spare_) spare_->grid().give_back(std::move(spare_));
  }

  void run() {
    while (start_next() || !waiting_.empty()) {
      // Each round may start as many more blocks as wait already, so the rounds are few.
      for (std::size_t more = waiting_.size(); more > 1 && start_next();) --more;
      for (std::unique_ptr<Block>& block : waiting_) {
        if (block->run()) retire(std::move(block));
      }
      std::erase(waiting_, nullptr);
    }
  }

 private:
  // Returns whether there was one.
  bool start_next() {
    if (waiting_.size() >= most_resident_blocks ||
        (!waiting_.empty() && waiting_.size() * waiting_[0]->warps >= most_resident_warps))
      return false;
    const std::optional<BlockTask> task = (*source_)(!waiting_.empty());
    if (!task) return false;
    std::unique_ptr<Block> block =
        spare_ && &spare_->grid() == task->grid ? std::move(spare_) : task->grid->take_block();
    if (free_numbers_.empty()) free_numbers_.push_back(static_cast<unsigned>(waiting_.size()));
    block->start(task->number, free_numbers_.back(), task->observers);
    free_numbers_.pop_back();
    if (block->run()) {
      retire(std::move(block));
    } else {
      waiting_.push_back(std::move(block));
    }
    return true;
  }

  void retire(std::unique_ptr<Block> block) {
    free_numbers_.push_back(block->resident);
    if (spare_) spare_->grid().give_back(std::move(spare_));
    spare_ = std::move(block);
  }

  const BlockSource* source_;
  std::vector<std::unique_ptr<Block>> waiting_;
  std::vector<unsigned> free_numbers_;
  std::unique_ptr<Block> spare_;
};

}  // namespace

Grid::Grid(const Kernel& kernel, Memory& memory, const Launch& launch, void* const* arguments,
           std::stop_token stop)
    : kernel_(&kernel),
      memory_(&memory),
      launch_(launch),
      stop_(std::move(stop)),
      parameters_{Space::parameter, "", kernel.parameter_bytes},
      parameter_bytes_(rounded_up(kernel.parameter_bytes, 4)),
      constants_(kernel.constants.size()) {
  for (const Kernel::Parameter& parameter : kernel.parameters)
    std::memcpy(parameter_bytes_.data() + parameter.offset, *arguments++, parameter.bytes);
  for (std::size_t i = 0; i < constants_.size(); ++i) {
    std::uint32_t word = kernel.constants[i];
    if (4 * i < parameter_bytes_.size()) std::memcpy(&word, &parameter_bytes_[4 * i], 4);
    std::ranges::fill(constants_[i].lane, word);
  }
}

Grid::~Grid() = default;

void Grid::stop_if_cancelled() const {
  throw_if_cancelled(stop_);
  if (failed_) fail(Cause::cancelled, "Another block has failed.");
}

std::unique_ptr<Block> Grid::take_block() {
  const std::scoped_lock lock(mutex_);
  if (idle_blocks_.empty()) return std::make_unique<Block>(*this);
  std::unique_ptr<Block> block = std::move(idle_blocks_.back());
  idle_blocks_.pop_back();
  return block;
}

void Grid::give_back(std::unique_ptr<Block> block) {
  const std::scoped_lock lock(mutex_);
  idle_blocks_.push_back(std::move(block));
}

void Grid::note_stray(const Region& region, Stray stray) {
  if (has_strayed_.load(std::memory_order_relaxed) || has_strayed_.exchange(true)) return;
  stray.region = region;
  stray_ = std::move(stray);
}

std::optional<Stray> Grid::take_stray() { return std::exchange(stray_, std::nullopt); }

std::size_t Grid::run(std::size_t first, std::size_t end) {
  const std::size_t count = end - first;
  // Enough threads to outweigh the hand-over, and enough batches to balance.
  const std::size_t batch = std::max<std::size_t>(
      std::min(static_cast<std::size_t>(16'384 / launch_.block.count()), count / 64), 1);
  std::atomic<std::size_t> unclaimed{first};
  const auto claim = [&](std::size_t limit) {
    std::size_t start = unclaimed.load();
    while (start < limit && !unclaimed.compare_exchange_weak(start, std::min(start + batch, limit))) {
    }
    return std::pair(start, std::clamp(limit, start, start + batch));
  };
  std::exception_ptr first_error;
  parallel_for(std::min<std::size_t>(thread_count(), count), 1,
               [&](std::size_t /*begin*/, std::size_t /*end*/) {
                 std::size_t next = 0;
                 std::size_t last = 0;
                 try {
                   run_blocks([&](bool needed) {
                     if (next == last) {
                       stop_if_cancelled();
                       std::tie(next, last) = claim(needed ? blocks() : end);
                     }
                     return next < last ? std::optional(BlockTask{this, next++}) : std::nullopt;
                   });
                 } catch (...) {
                   // The other threads' blocks may wait for this one's.
                   if (!failed_.exchange(true)) first_error = std::current_exception();
                 }
               });
  if (first_error) std::rethrow_exception(first_error);
  return unclaimed;
}

void run_blocks(const BlockSource& source) { Scheduler(source).run(); }

}  // namespace warpglass::ptx
