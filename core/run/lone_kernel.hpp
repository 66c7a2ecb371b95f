#pragma once

#include <string>
#include <vector>

#include "core/model/launcher.hpp"

namespace warpglass {

// A kernel that takes the input, the output, the width, the height, and then some of the operation's
// settings.
struct LoneKernel {
  enum class Number : std::uint8_t { integer, single, real };

  std::string name;
  std::vector<Number> numbers;
  std::vector<std::string> settings;

  // Over the picture. `kernel` is what the launcher knows it by.
  [[nodiscard]] Launch launch_for(const Work& work, const void* kernel) const;
  void issue(Launcher& launcher, const Launch& launch, const Work& work) const;
};

}  // namespace warpglass
