#pragma once

#include <bit>
#include <memory>

#include "core/analysis/trace.hpp"

namespace warpglass {

enum class ColourBy : std::uint8_t { sm, start, duration };
inline constexpr std::array all_colourings{ColourBy::sm, ColourBy::start, ColourBy::duration};
const char* colouring_name(ColourBy colouring);

// From dark blue through green to yellow. Brightness rises all the way, so colour-blind eyes can read it.
Pixel ramp_colour(double share);
// `weight` of 256 parts are the second colour's.
inline Pixel mixed(Pixel from, Pixel to, unsigned weight) {
  const auto a = std::bit_cast<std::uint32_t>(from);
  const auto b = std::bit_cast<std::uint32_t>(to);
  // Red and blue are far enough apart to share a multiplication.
  const auto mix = [&](std::uint32_t mask) {
    return ((a & mask) * (256 - weight) + (b & mask) * weight) >> 8U & mask;
  };
  return std::bit_cast<Pixel>(mix(0x00FF00FF) | mix(0x0000FF00) | 0xFF000000);
}

// A trace, with what playing it back needs to look up.
class Replay {
 public:
  Replay(std::shared_ptr<const Trace> trace, ColourBy colouring);

  [[nodiscard]] const Trace& trace() const { return *trace_; }
  [[nodiscard]] const std::vector<BlockRun>& runs() const { return trace_->schedule.runs; }
  [[nodiscard]] double span_ns() const { return span_ns_; }

  void colour_by(ColourBy colouring);
  [[nodiscard]] ColourBy colouring() const { return colouring_; }
  [[nodiscard]] Pixel colour_of(std::size_t run) const { return colours_[run]; }
  // What the two ends of the ramp stand for.
  [[nodiscard]] std::pair<std::string, std::string> legend() const;

  // Blocks that share an SM at the same time get different lanes in its row.
  [[nodiscard]] unsigned lanes() const { return lanes_; }
  [[nodiscard]] unsigned lane_of(std::size_t run) const { return lane_of_[run]; }

  [[nodiscard]] std::size_t launch_at(double ns) const;
  // Scaled up where only some blocks were kept.
  [[nodiscard]] double running_at(double ns) const;
  [[nodiscard]] double finished_at(double ns) const;
  // The next or the previous moment at which a block starts or ends.
  [[nodiscard]] double next_event(double ns, int direction) const;
  // A block's own number, if one ran there then. `row` is an SM and the share of the way through its lanes.
  [[nodiscard]] std::optional<std::uint32_t> block_at(double ns, double row) const;
  // "gray: block (3, 5) on SM 17, 1.2 µs to 2.0 µs"
  [[nodiscard]] std::string describe(std::uint32_t block) const;
  // Where the times come from, and what the probes cost.
  [[nodiscard]] std::string provenance() const;

 private:
  std::shared_ptr<const Trace> trace_;
  double span_ns_;
  ColourBy colouring_ = ColourBy::sm;
  std::vector<Pixel> colours_;
  std::pair<double, double> durations_;  // the range that most fall in
  unsigned lanes_ = 1;
  std::vector<std::uint8_t> lane_of_;
  std::vector<std::uint32_t> starts_;  // sorted, as are the ends
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint32_t> launch_starts_;
};

std::string nanoseconds_text(double ns);

}  // namespace warpglass
