#pragma once

#include <string>

#include "core/media/formats/decoding.hpp"

namespace warpglass {

// These two go by its first bytes. A video counts as a picture.
bool looks_like_video(const std::string& path);
bool looks_like_picture(const std::string& path);

// The content decides the format, never the name. A failure names the file and the cause.
Image load_image(const std::string& path, const formats::Decoding& decoding = {});

// The same from memory. A failure gives the cause alone.
Canvas decode_picture(formats::Bytes bytes, formats::Decoding decoding = {});

}  // namespace warpglass
