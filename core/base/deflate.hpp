#pragma once

#include <string>

#include "core/base/progress.hpp"

namespace warpglass::store {

// A zlib stream, which ends in a checksum.
std::string deflated(std::string_view bytes, int level, const Progress& progress = {});
// Fails, with the cause alone, on a stream that is cut short, altered, followed by more, or too large.
std::string inflated(std::string_view stream, std::size_t most_bytes, const Progress& progress = {});

}  // namespace warpglass::store
