#pragma once

#include "core/analysis/costs/estimate.hpp"

namespace warpglass {

// A job, and the launch of it that a limit holds up most.
struct LimitedJob {
  const GpuModel& gpu;
  const Launch& launch;
  Cost cost;  // of the whole launch
  Occupancy occupancy;
  double launch_bytes;  // that it reads, each counted once
  std::size_t launches;
  double job_bytes;  // that come from memory or go to it
  double useful_bytes;
  bool has_straggler;  // one block outlasts all the others
};

// One sentence on why that is the limit.
std::string cause_of(Limit limit, const LimitedJob& job);

struct LimitWords {
  const char* name;
  const char* in_sentence;
  const char* help;
};

LimitWords words_for(Limit limit);

}  // namespace warpglass
