#include "core/lab/readings.hpp"

namespace warpglass {
namespace {

auto& samples_in(auto& timings, Series series) {
  switch (series) {
    case Series::cpu_plain: return timings.cpu_plain;
    case Series::cpu_best: return timings.cpu_best;
    case Series::round_trip: return timings.round_trip.total;
    case Series::kernel: break;
  }
  return timings.kernel;
}

}  // namespace

void keep_recent(Samples& samples, const Samples& fresh) {
  constexpr std::ptrdiff_t kept = 120;
  samples.insert(samples.end(), fresh.begin(), fresh.end());
  if (std::ssize(samples) > kept) samples.erase(samples.begin(), samples.end() - kept);
}

const Samples& Readings::samples(Series series) const { return samples_in(timings, series); }

void Readings::add(Series series, const Samples& fresh) {
  if (fresh.empty()) return;
  keep_recent(samples_in(timings, series), fresh);

  constexpr double plot_resolution_us = 40'000;
  std::deque<HistoryPoint>& points = history[series];
  const double now = now_us();
  if (!points.empty() && now - points.back().at_us < plot_resolution_us) return;
  points.push_back({now, median(fresh)});
  // One point past the plot's left edge stays, so that the line reaches it.
  while (points.size() > 2 && now - points[1].at_us > history_seconds * 1e6) points.pop_front();
}

void Readings::add(const RoundTrip& fresh) {
  keep_recent(timings.round_trip.upload, fresh.upload);
  keep_recent(timings.round_trip.download, fresh.download);
  timings.round_trip.last_run = fresh.last_run;
  timings.round_trip.pinning_failed = fresh.pinning_failed;
  add(Series::round_trip, fresh.total);
}

}  // namespace warpglass
