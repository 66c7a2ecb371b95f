#pragma once

#include <cstddef>
#include <cstdint>

#include "core/model/launch_analyzer.hpp"
#include "cuda/instrument/site.hpp"

extern "C" constinit thread_local warpglass::emulator::Site warpglass_site;

namespace warpglass::emulator {

// Is told what the threads of a recording build do, on one host thread. The built-in variables say which
// thread it is, and `warpglass_site` where it is.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Before the access is made.
  virtual void access(std::uintptr_t address, std::size_t bytes, Use use) = 0;
  virtual void misaligned(std::uintptr_t /*address*/, Use /*use*/) {}
  virtual void basic_block() {}
  virtual void barrier() {}
  virtual void warp_barrier() {}
};

inline constinit thread_local Observer* observer = nullptr;

}  // namespace warpglass::emulator
