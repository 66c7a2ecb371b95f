// Every picture becomes sRGB, which is what the window draws.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/model/image.hpp"

namespace warpglass {

struct ColourChoice {
  bool raw = false;      // keep the file's values, whatever colours it says that they stand for
  bool stretch = false;  // make the brightest value of a dark 16-bit picture white
  bool operator==(const ColourChoice&) const = default;
};

// What a file says of its colours.
struct ColourFacts {
  std::string space{};     // empty for sRGB, and if it says nothing
  std::string problem{};   // why they could not be converted
  unsigned brightest = 0;  // of 65,535; zero unless it is a 16-bit picture that looks black
};

// By the code points of ITU-T H.273, which videos, HEIC, AVIF and PNG share.
struct ColourSpace {
  int primaries = 1;
  int transfer = 13;

  // Empty where the values can be shown as they are.
  [[nodiscard]] std::string name() const;
  bool operator==(const ColourSpace&) const = default;
};

// Light is counted in units of the white of a sheet of paper, which is 203 cd/m² in PQ and HLG.
inline constexpr float usual_hdr_peak = 1000.0f / 203;

class ColourConverter {
 public:
  explicit ColourConverter(ColourSpace space);

  // The light that becomes white. If it is above 1, highlights are compressed to make room for it.
  void set_peak(float peak);
  // These take 16-bit RGBA.
  [[nodiscard]] float peak_of(std::span<const std::uint16_t> samples) const;
  void convert(std::span<const std::uint16_t> samples, Pixel* pixels) const;
  [[nodiscard]] Pixel encode(std::array<float, 3> linear, std::uint8_t alpha) const;

 private:
  [[nodiscard]] std::array<float, 3> light_of(const std::uint16_t* sample) const;

  std::vector<float> linear_;
  std::vector<float> hlg_gain_;  // by luminance
  std::vector<std::uint8_t> encoded_;
  std::array<float, 9> to_srgb_;
  float peak_ = 1;
};

// A still picture is tone-mapped to its own peak.
Canvas convert_to_srgb(std::span<const std::uint16_t> samples, Size size, ColourSpace space);

// Converts in place, unless the ICC profile is sRGB's or the choice is raw. With `inks`, the pixels are CMYK.
// Returns whether it did.
bool apply_profile(const Canvas& canvas, std::span<const std::uint8_t> profile, ColourChoice choice,
                   ColourFacts& facts, bool inks = false);

}  // namespace warpglass
