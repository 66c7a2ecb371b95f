#include "core/run/lone_kernel.hpp"

#include <array>
#include <bit>

namespace warpglass {

Launch LoneKernel::launch_for(const Work& work, const void* kernel) const {
  return {name.c_str(), work.grid_over_picture(), work.block, work.shared_bytes, kernel};
}

void LoneKernel::issue(Launcher& launcher, const Launch& launch, const Work& work) const {
  // A narrower parameter takes the first bytes of its word.
  std::vector<std::uint64_t> words{reinterpret_cast<std::uintptr_t>(work.input),
                                   reinterpret_cast<std::uintptr_t>(work.output)};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double value =
        i < 2 ? std::array{work.width, work.height}[i] : work.setting(settings[i - 2].c_str());
    const std::array<std::uint64_t, 3> forms{static_cast<std::uint64_t>(static_cast<std::int64_t>(value)),
                                             std::bit_cast<std::uint32_t>(static_cast<float>(value)),
                                             std::bit_cast<std::uint64_t>(value)};
    words.push_back(forms[static_cast<std::size_t>(numbers[i])]);
  }
  std::vector<void*> arguments;
  arguments.reserve(words.size());
  for (std::uint64_t& word : words) arguments.push_back(&word);
  launcher.launch(launch, arguments.data());
}

}  // namespace warpglass
