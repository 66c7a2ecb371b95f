// Also compiled by NVRTC, which has no standard headers.
#pragma once

namespace warpglass {

// In nanoseconds of %globaltimer. It starts as zeros.
struct ProbeRecord {
  unsigned long long start;
  unsigned long long end;
  unsigned sm;
};

// Where a launch's blocks report. Block n has the number `first` + n, and one number in `every` is kept.
struct Probe {
  ProbeRecord* records;
  unsigned first;
  unsigned every;
};

}  // namespace warpglass
