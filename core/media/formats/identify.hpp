#pragma once

#include <optional>

#include "core/media/formats/decoders.hpp"

namespace warpglass::formats {

struct Format {
  const char* name;
  Decoder decode;
};

// This much of a file's start is enough for these functions.
inline constexpr std::size_t bytes_to_identify = 4096;

std::optional<Format> identify(Bytes start);
bool is_video(Bytes start);
// What a file that is no readable picture seems to be, and the way out.
std::string explain_unknown(Bytes start);

}  // namespace warpglass::formats
