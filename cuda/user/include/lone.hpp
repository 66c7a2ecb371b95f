// Follows a file that is one kernel, and launches it over the picture.
#pragma once

#include <utility>

#include "cuda/user/include/module.hpp"

namespace warpglass::module {

// `settings` names the operation's parameters that the kernel takes after the width and the height.
template <auto Kernel, class In, class Out, class... Numbers>
void launch_lone(void (* /*kernel*/)(In*, Out*, Numbers...), const char* name, const char* const* settings,
                 Launcher& launcher, const Work& work) {
  double values[sizeof...(Numbers)] = {static_cast<double>(work.width), static_cast<double>(work.height)};
  for (std::size_t i = 2; i < sizeof...(Numbers); ++i) values[i] = work.setting(settings[i - 2]);
  const auto launch = [&](In* in, Out* out, Numbers... numbers) {
    Launch launch{name, work.grid_over_picture(), work.block, work.shared_bytes};
#ifdef __CUDACC__
    void* arguments[] = {static_cast<void*>(&in), static_cast<void*>(&out), static_cast<void*>(&numbers)...};
    launch.kernel = reinterpret_cast<const void*>(Kernel);
    launcher.launch(launch, arguments);
#else
    emulator::launch_threads(launcher, launch, [=]() WARPGLASS_UNSEEN { Kernel(in, out, numbers...); });
#endif
  };
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    launch(static_cast<In*>(const_cast<void*>(work.input)), static_cast<Out*>(work.output),
           static_cast<Numbers>(values[Index])...);
  }(std::index_sequence_for<Numbers...>{});
}

}  // namespace warpglass::module
