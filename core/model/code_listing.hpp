// A kernel's source, PTX and SASS, linked by line.
#pragma once

#include <cstddef>
#include <string>
#include <vector>
#include "core/base/source_map.hpp"

namespace warpglass {

struct CodeLine {
  std::string text{};
  int line = 0;  // of the source; zero for none
};

struct KernelCode {
  std::vector<CodeLine> ptx{};
  std::vector<CodeLine> sass{};
  std::string why_no_sass{};  // with the way out
  // From ptxas, for each thread. No registers means that it could not say.
  int registers = 0;
  int spilled_bytes = 0;
  int stack_bytes = 0;
};

// Of the whole launch.
struct LineCost {
  int line = 0;
  double instructions = 0;  // of PTX, each counted once for its warp
  double sectors = 0;
  int conflict_ways = 1;  // of its worst request to shared memory
  double idle_lanes = 0;  // a share
};

struct CodeListing {
  std::string title{};  // of the job
  std::string gpu{};
  int architecture = 0;
  std::vector<std::string> launches{};
  std::size_t launch = 0;
  double blocks = 0;
  double sampled_blocks = 0;
  bool was_cut_off = false;  // a long block's counts are scaled up
  std::string source{};      // of a whole program: all of its files, end to end
  SourceMap files{};
  KernelCode code{};
  std::vector<LineCost> lines{};  // in order, and only those that ran
};

}  // namespace warpglass
