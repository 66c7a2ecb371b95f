#pragma once

#include <string>

#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// Fails if the name's extension is of no format that can be written.
void check_save_name(const std::string& path);
// A failure names the file and the cause, and leaves any old file as it was.
void save_image(const Image& image, const std::string& path, const Progress& progress = {});

}  // namespace warpglass
