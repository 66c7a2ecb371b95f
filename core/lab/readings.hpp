#pragma once

#include <array>
#include <deque>
#include <map>

#include "core/analysis/costs/estimate.hpp"
#include "core/documents/views.hpp"
#include "core/lab/melt.hpp"
#include "core/lab/operation_display.hpp"

namespace warpglass {

enum class Series : std::uint8_t { cpu_plain, cpu_best, round_trip, kernel };

inline constexpr std::array all_series{Series::cpu_plain, Series::cpu_best, Series::round_trip,
                                       Series::kernel};
inline constexpr double history_seconds = 15;

struct HistoryPoint {
  double at_us = 0;  // on the clock of now_us()
  double took_us = 0;
};

// A variant at its own default launch.
struct LadderEntry {
  std::optional<Failure> failure;
  bool correct = false;
  Samples kernel;
  // Where it ran.
  std::string device{};
  Processor processor = Processor::cpu;

  // Why there is no time, in a word or two.
  [[nodiscard]] const char* absence() const {
    if (!failure) return "wrong";
    if (failure->cause() == Cause::unavailable) return "unavailable";
    return failure->cause() == Cause::too_slow ? "too slow" : "not run";
  }
};

// Measurements that are made only while something shows them. Loading a library is slow and takes memory.
struct Extras {
  bool libraries = false;
  bool transfers = false;
  bool replay = false;
  bool inspector = false;
  bool why = false;
  bool platforms = false;
  bool steps = false;
  bool code = false;
  bool resting = false;  // nothing on show would change with another run
  bool operator==(const Extras&) const = default;
};

inline Extras extras_for(Tab tab) {
  return {tab == Tab::ladder, tab == Tab::transfers, tab == Tab::replay, tab == Tab::inspect,
          tab == Tab::why,    tab == Tab::platforms, tab == Tab::step,   tab == Tab::ptx};
}

// All that has been measured of the current job.
struct Readings {
  // The newest result. While another is being computed, it is of an earlier plan.
  std::shared_ptr<const ShownResult> result;
  std::shared_ptr<const ShownResult> last_good;  // kept only behind a result that has no output
  Timings timings;
  std::map<Series, std::deque<HistoryPoint>> history;
  std::map<std::string, LadderEntry> ladder;
  std::map<Transfer, RoundTrip> transfers;
  std::map<std::string, LadderEntry> platforms{};
  // Of a filter that moves: the same plan at a later time.
  std::shared_ptr<const ShownResult> frame{};
  // On the emulator: of the current plan, and of each variant at its default launch. One that could not be
  // made has no time, and the reason as its cause.
  std::optional<Estimate> estimate{};
  std::map<std::string, Estimate> ladder_estimates{};
  const GpuModel* estimated_for = nullptr;
  std::shared_ptr<const MeltFrame> melt{};

  [[nodiscard]] const Samples& samples(Series series) const;
  // Keeps the newest samples only, so that memory stays flat.
  void add(Series series, const Samples& fresh);
  void add(const RoundTrip& fresh);
};

// Appends, and drops the oldest beyond what a median needs.
void keep_recent(Samples& samples, const Samples& fresh);

}  // namespace warpglass
