#include "core/analysis/accesses/array_reads.hpp"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

class CellSet {
 public:
  explicit CellSet(std::size_t cells) : words_(cells / 64 + 1) {}

  void add(std::size_t cell) { words_[cell / 64] |= std::uint64_t{1} << cell % 64; }

  [[nodiscard]] std::vector<PixelRun> runs(int width) const {
    constexpr std::size_t most_runs = 100'000;
    std::vector<PixelRun> found;
    for (std::size_t i = 0; i < words_.size() && found.size() < most_runs; ++i) {
      for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) {
        const int cell = static_cast<int>(i) * 64 + std::countr_zero(bits);
        const PixelRun next{cell % width, cell / width};
        if (!found.empty() && found.back().y == next.y && found.back().x + found.back().length == next.x) {
          ++found.back().length;
        } else {
          found.push_back(next);
        }
      }
    }
    return found;
  }

 private:
  std::vector<std::uint64_t> words_;
};

class ReadLog final : public Observer {
 public:
  struct Array {
    const BufferType* type;
    CellSet by_block;
    CellSet by_thread;
  };

  ReadLog(const Plan& plan, unsigned thread) : thread_(thread) {
    for (const Buffer& input : plan.inputs.buffers())
      arrays.push_back({&input.type(), CellSet(input.type().count()), CellSet(input.type().count())});
  }

  std::vector<Array> arrays;

 private:
  void access(const WarpState& warp, const Instruction& /*by*/, const Access& access) override {
    if (access.outside || access.use != Use::read || access.region->space != Space::input) return;
    Array& array = *std::ranges::find_if(
        arrays, [&](const Array& each) { return each.type->name == access.region->name; });
    const std::size_t each = bytes_of(array.type->element);
    for_lanes(access.lanes, [&](unsigned lane) {
      const auto first = static_cast<std::size_t>(access.offset(lane));
      for (std::size_t cell = first / each; cell * each < first + access.bytes; ++cell) {
        array.by_block.add(cell);
        if (warp.index * warp_size + lane == thread_) array.by_thread.add(cell);
      }
    });
  }

  unsigned thread_;
};

}  // namespace

std::vector<ArrayReads> array_reads(const Plan& plan, OpenLaunch& open, std::size_t block, unsigned thread) {
  ReadLog log(plan, thread);
  open.run_block(block, log);
  std::vector<ArrayReads> reads;
  for (const ReadLog::Array& array : log.arrays) {
    const int width = as_grid(*array.type).width;
    reads.push_back({array.type->name, array.by_block.runs(width), array.by_thread.runs(width)});
  }
  return reads;
}

}  // namespace warpglass
