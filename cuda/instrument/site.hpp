#pragma once

#include <cstdint>

namespace warpglass::emulator {

// A place in a recording build of a kernel. Every call that the kernel's own file makes first stores one
// of these in `warpglass_site`, so no debug information is needed at run time.
struct Site {
  std::uint16_t line = 0;
  std::uint16_t id = 0;
  // The rest describe the basic block that starts here, if one does.
  std::uint16_t double_line = 0;  // where it computes in double precision, or zero
  std::uint8_t instructions = 0;  // for a store without a hook, its bytes
  std::uint8_t arithmetic = 0;    // floating-point operations and CUDA intrinsics
};

}  // namespace warpglass::emulator
