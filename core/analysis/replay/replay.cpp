#include "core/analysis/replay/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::size_t most_lanes = 32;

double count_until(const std::vector<std::uint32_t>& sorted, double ns) {
  return static_cast<double>(std::ranges::upper_bound(sorted, ns, std::less<>{}) - sorted.begin());
}

}  // namespace

const char* colouring_name(ColourBy colouring) {
  return std::array{"sm", "start", "duration"}[static_cast<std::size_t>(colouring)];
}

Pixel ramp_colour(double share) {
  constexpr std::array<Pixel, 5> stops{{{88, 62, 176, 255},
                                        {46, 116, 214, 255},
                                        {24, 174, 176, 255},
                                        {112, 212, 96, 255},
                                        {252, 232, 72, 255}}};
  const double place = (share > 0 ? std::min(share, 0.9999) : 0) * (stops.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return mixed(stops[below], stops[below + 1], static_cast<unsigned>((place - std::floor(place)) * 256));
}

std::string nanoseconds_text(double ns) {
  return ns < 999.5 ? fmt::format("{:.0f} ns", ns) : duration_text(ns / 1e3);
}

Replay::Replay(std::shared_ptr<const Trace> trace, ColourBy colouring)
    : trace_(std::move(trace)), span_ns_(trace_->span_ns()), lane_of_(runs().size()) {
  const Schedule& schedule = trace_->schedule;
  std::vector<std::uint32_t> order(runs().size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t run) { return runs()[run].start; });
  std::vector<std::vector<std::uint32_t>> busy_until(schedule.multiprocessors);
  std::vector<std::uint32_t> durations;
  for (const std::uint32_t index : order) {
    const BlockRun& run = runs()[index];
    std::vector<std::uint32_t>& lanes = busy_until[run.sm];
    auto lane = std::ranges::find_if(lanes, [&](std::uint32_t until) { return until <= run.start; });
    if (lane == lanes.end())
      lane = lanes.size() < most_lanes ? lanes.emplace(lane) : std::ranges::min_element(lanes);
    *lane = run.end;
    lane_of_[index] = static_cast<std::uint8_t>(lane - lanes.begin());
    lanes_ = std::max(lanes_, static_cast<unsigned>(lanes.size()));
    starts_.push_back(run.start);
    ends_.push_back(run.end);
    durations.push_back(run.end - run.start);
  }
  std::ranges::sort(ends_);
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(durations, durations.begin() + static_cast<std::ptrdiff_t>(rank));
    return static_cast<double>(durations[rank]);
  };
  durations_ = {ranked(durations.size() / 100), ranked(durations.size() - 1 - durations.size() / 100)};

  launch_starts_.assign(trace_->layout.launches.size(), UINT32_MAX);
  for (std::uint32_t i = 0; i < runs().size(); ++i) {
    std::uint32_t& start = launch_starts_[trace_->layout.launch_of(i * schedule.every)];
    start = std::min(start, runs()[i].start);
  }
  // A launch with no kept block takes no time.
  for (std::size_t i = launch_starts_.size() - 1; i > 0; --i)
    launch_starts_[i - 1] = std::min(launch_starts_[i - 1], launch_starts_[i]);
  colour_by(colouring);
}

void Replay::colour_by(ColourBy colouring) {
  colouring_ = colouring;
  colours_.clear();
  const auto [shortest, longest] = durations_;
  for (const BlockRun& run : runs()) {
    double share = run.sm / std::max(trace_->schedule.multiprocessors - 1.0, 1.0);
    if (colouring == ColourBy::start) share = run.start / std::max<double>(starts_.back(), 1);
    if (colouring == ColourBy::duration)
      share = (run.end - run.start - shortest) / std::max(longest - shortest, 1.0);
    colours_.push_back(ramp_colour(share));
  }
}

std::pair<std::string, std::string> Replay::legend() const {
  if (colouring_ == ColourBy::sm) return {"SM 0", fmt::format("SM {}", trace_->schedule.multiprocessors - 1)};
  if (colouring_ == ColourBy::start) return {"starts at 0", nanoseconds_text(starts_.back())};
  return {"lasts " + nanoseconds_text(durations_.first), nanoseconds_text(durations_.second)};
}

std::size_t Replay::launch_at(double ns) const {
  return static_cast<std::size_t>(std::max(count_until(launch_starts_, ns) - 1, 0.0));
}

double Replay::running_at(double ns) const {
  return (count_until(starts_, ns) - count_until(ends_, ns)) * trace_->schedule.every;
}

double Replay::finished_at(double ns) const {
  return std::min(count_until(ends_, ns) * trace_->schedule.every,
                  static_cast<double>(trace_->layout.blocks()));
}

double Replay::next_event(double ns, int direction) const {
  double next = direction > 0 ? span_ns_ : 0;
  for (const auto* times : {&starts_, &ends_}) {
    if (direction > 0) {
      if (const auto after = std::ranges::upper_bound(*times, ns, std::less<>{}); after != times->end())
        next = std::min<double>(next, *after);
    } else if (const auto at = std::ranges::lower_bound(*times, ns, std::less<>{}); at != times->begin()) {
      next = std::max<double>(next, *std::prev(at));
    }
  }
  return next;
}

std::optional<std::uint32_t> Replay::block_at(double ns, double row) const {
  const double lane = (row - std::floor(row)) * lanes_ - 0.5;
  std::optional<std::uint32_t> nearest;
  for (std::uint32_t i = 0; i < runs().size(); ++i) {
    const BlockRun& run = runs()[i];
    if (run.sm == std::floor(row) && run.start <= ns && ns <= run.end &&
        (!nearest || std::abs(lane_of_[i] - lane) < std::abs(lane_of_[*nearest] - lane)))
      nearest = i;
  }
  return nearest ? std::optional(*nearest * trace_->schedule.every) : std::nullopt;
}

std::string Replay::describe(std::uint32_t block) const {
  const Layout& layout = trace_->layout;
  const LaidOutLaunch& launch = layout.launches[layout.launch_of(block)];
  const BlockRun& run = trace_->schedule.run_of(block);
  const std::string name =
      fmt::format("{}: block {}", printable(launch.name),
                  index_text(index_in(launch.grid, block - launch.first_block), launch.grid));
  if (block % trace_->schedule.every != 0) return name + ", not sampled";
  return fmt::format("{} on SM {}, from {} for {}", name, run.sm, nanoseconds_text(run.start),
                     nanoseconds_text(run.end - run.start));
}

std::string Replay::provenance() const {
  const Schedule& schedule = trace_->schedule;
  std::string text = trace_->setup.label() + ". ";
  text +=
      trace_->simulated()
          ? "The order and the times come from a model, not from a GPU."
          : fmt::format(
                "With timing code added, the blocks take {}. Without it, the launch takes {}. The clock ticks every {}.",
                nanoseconds_text(span_ns_), duration_text(trace_->kernel_us),
                nanoseconds_text(schedule.tick_ns));
  if (schedule.every > 1)
    text += fmt::format(" One block in {} is recorded, and represents those after it.", schedule.every);
  return text;
}

}  // namespace warpglass
