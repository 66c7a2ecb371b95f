#pragma once

#include <memory>
#include <set>

#include "core/model/step_record.hpp"

namespace warpglass {

// A place in a block's record, seen from one warp. The place is the moment after a step.
class Stepper {
 public:
  struct Value {
    std::uint64_t bits;
    std::uint32_t step;  // that wrote it
  };

  // It starts where the record's request points.
  explicit Stepper(std::shared_ptr<const StepRecord> record);

  [[nodiscard]] const StepRecord& record() const { return *record_; }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] unsigned warp() const { return warp_; }
  // The warp's latest step; nothing if it has not started.
  [[nodiscard]] std::optional<std::size_t> step_of(unsigned warp) const;
  // Of the followed warp.
  [[nodiscard]] std::optional<Value> value(std::uint32_t track, unsigned lane) const;
  // The lanes that have a later step.
  [[nodiscard]] LaneMask running_lanes(unsigned warp) const;
  [[nodiscard]] std::span<const RecordedAccess> accesses_of(std::size_t step) const;

  void go_to(std::size_t position, unsigned warp);
  // And follows the warp that took it.
  void go_to(std::size_t step) { go_to(step, record_->steps[step].warp); }

  // Each takes 1 or -1, and gives nothing where it cannot go further.
  [[nodiscard]] std::optional<std::size_t> next_line(int direction) const;
  // The moment at which all warps have come to a barrier, or else the record's end.
  [[nodiscard]] std::optional<std::size_t> next_barrier(int direction) const;
  [[nodiscard]] std::optional<std::size_t> next_breakpoint(int direction, const std::set<int>& lines) const;
  // The step in which that side of the request's race touches the place. Nothing if it is of another block.
  [[nodiscard]] std::optional<std::size_t> race_step(std::size_t side) const;

 private:
  struct Holder {
    std::uint32_t write;
    LaneMask lanes;
  };

  [[nodiscard]] std::size_t starting_step() const;

  std::shared_ptr<const StepRecord> record_;
  std::vector<std::vector<std::uint32_t>> steps_of_warp_;
  std::vector<std::array<std::uint32_t, warp_size>> ends_of_lanes_;  // after each lane's last step
  std::size_t position_ = 0;
  unsigned warp_ = 0;
  // For each track, the writes whose values its lanes hold.
  std::vector<std::vector<Holder>> holders_;
  std::size_t writes_applied_ = 0;
};

// The bits as a number, for a colour. A pointer gives its offset.
double number_of(const Field& field, std::uint64_t bits);
std::string field_text(const Field& field, std::uint64_t bits, int digits);
// A pointer reads as "input+12".
std::string value_text(const StepRecord& record, const Track& track, std::uint64_t bits, int digits);
// "tile[3][5]"
std::string element_text(const RecordedArray& array, std::int64_t offset);

}  // namespace warpglass
