#pragma once

#include <memory>
#include <ranges>

#include "core/analysis/performance_report.hpp"
#include "core/analysis/scaling.hpp"
#include "core/analysis/sweep.hpp"
#include "core/analysis/trace.hpp"

namespace warpglass {

struct Pin {
  Setup setup;
  bool correct = false;
  Medians times;
  double spread_us = 0;  // of the kernel's time
  Transfer transfer = Transfer::pinned;
};

Pin pin_of(const Result& result, const Timings& timings, const std::string& picture_name);

// How many times faster the first kernel is. Nothing unless both are right, solve the same problem, and
// were timed the same way: an emulated time is never held against a GPU's.
std::optional<double> speed_over(const Pin& pin, const Pin& other);

template <class Entry>
using Kept = std::vector<std::shared_ptr<const Entry>>;

// What the user has kept, oldest first.
struct History {
  Kept<Pin> pins;
  Kept<Trace> traces;
  Kept<PerformanceReport> reports;
  Kept<Sweep> sweeps;
  Kept<Scaling> scalings;

  // Calls `visit` with a pointer to each list's member.
  static void for_each_list(const auto& visit) {
    visit(&History::pins);
    visit(&History::traces);
    visit(&History::reports);
    visit(&History::sweeps);
    visit(&History::scalings);
  }
};

// By variant, the times that came in a lab from one GPU, for the same problem and at each variant's own
// launch. Empty unless there are two or more.
using RecordedLadder = std::map<std::string, const Pin*, std::less<>>;
RecordedLadder recorded_ladder(const Kept<Pin>& pins, const Setup& problem);

template <class Entry>
std::shared_ptr<const Entry> newest(const Kept<Entry>& list, const auto& matches) {
  for (const auto& entry : std::views::reverse(list)) {
    if (matches(entry->setup)) return entry;
  }
  return nullptr;
}

}  // namespace warpglass
