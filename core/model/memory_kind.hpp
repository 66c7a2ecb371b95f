#pragma once

#include <cstdint>

namespace warpglass {

// `variable` is a __device__ or __constant__ one.
enum class MemoryKind : std::uint8_t { device, pinned, managed, variable };

}  // namespace warpglass
