#pragma once

#include <string>
#include <vector>

#include "core/model/launcher.hpp"

namespace warpglass::gpu {

// A kernel that takes the input, the output, the width, the height, and then some of the operation's
// settings.
struct LoneKernel {
  std::string cubin;
  std::string entry;
  std::string name;
  std::vector<std::string> number_types;  // "int", "long", "float" or "double"
  std::vector<std::string> settings;
};

// Host code that launches it over the picture. A process holds one such kernel, and one with probes.
HostCode load_lone_kernel(LoneKernel kernel, bool probed);

}  // namespace warpglass::gpu
