#pragma once

#include <string>

#include "core/media/formats/decoding.hpp"

namespace warpglass {

// By its first bytes.
bool looks_like_picture(const std::string& path);

// The content decides the format, never the name. A failure names the file and the cause.
Image load_image(const std::string& path, const Progress& progress = {});

// The same from memory. A failure gives the cause alone.
Canvas decode_picture(formats::Bytes bytes, formats::Decoding decoding = {});

}  // namespace warpglass
