#pragma once

#include <string>

#include "core/image.hpp"
#include "core/progress.hpp"

namespace warpglass {

// By its first bytes.
bool looks_like_picture(const std::string& path);

// A failure names the file and the cause.
Image load_image(const std::string& path, const Progress& progress = {});

}  // namespace warpglass
