#pragma once

#include "core/base/files.hpp"
#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass::formats {

// JPEG and PPM have no alpha, so they get the picture laid over white.
void encode_png(const Image& image, OutputFile& file, const Progress& progress);
void encode_jpeg(const Image& image, OutputFile& file, const Progress& progress);
void encode_bmp(const Image& image, OutputFile& file, const Progress& progress);
void encode_ppm(const Image& image, OutputFile& file, const Progress& progress);

}  // namespace warpglass::formats
