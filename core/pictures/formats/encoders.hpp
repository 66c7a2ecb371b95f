#pragma once

#include "core/files.hpp"
#include "core/image.hpp"
#include "core/progress.hpp"

namespace warpglass::formats {

// JPEG and PPM have no alpha, so they get the picture laid over white.
void encode_png(const Image& image, OutputFile& file, const Progress& progress);
void encode_jpeg(const Image& image, OutputFile& file, const Progress& progress);
void encode_bmp(const Image& image, OutputFile& file, const Progress& progress);
void encode_ppm(const Image& image, OutputFile& file, const Progress& progress);

}  // namespace warpglass::formats
