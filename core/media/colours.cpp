#include "core/media/colours.hpp"

#include <lcms2.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr int linear_transfer = 8;
constexpr int pq_transfer = 16;
constexpr int hlg_transfer = 18;
constexpr std::size_t table_steps = 16'383;

bool is_bt2020(ColourSpace space) { return space.primaries == 9; }
bool is_p3(ColourSpace space) { return space.primaries == 11 || space.primaries == 12; }

// The constants are those of ITU-R BT.2100 and of sRGB.
double to_linear(double value, int transfer) {
  if (transfer == linear_transfer) return value;
  if (transfer == pq_transfer) {
    const double root = std::pow(value, 1 / 78.84375);
    return 10'000.0 / 203 *
           std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
  }
  if (transfer == hlg_transfer)
    return value <= 0.5 ? value * value / 3 : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

std::array<float, 9> matrix_to_srgb(ColourSpace space) {
  if (is_bt2020(space))
    return {1.66049f, -0.58764f, -0.07285f, -0.12455f, 1.13290f, -0.00835f, -0.01815f, -0.10058f, 1.11873f};
  if (is_p3(space)) return {1.22494f, -0.22494f, 0, -0.04206f, 1.04206f, 0, -0.01964f, -0.07864f, 1.09828f};
  return {1, 0, 0, 0, 1, 0, 0, 0, 1};
}

// NaN gives the first entry.
std::size_t table_index(float share) {
  return share > 0 ? static_cast<std::size_t>(std::min(share, 1.0f) * table_steps + 0.5f) : 0;
}

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Transform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

void transform_pixels(const Transform& transform, std::span<Pixel> pixels, bool inks) {
  cmsDoTransform(transform.get(), pixels.data(), pixels.data(), static_cast<cmsUInt32Number>(pixels.size()));
  if (!inks) return;
  for (Pixel& pixel : pixels) pixel.a = 255;
}

// There are many sRGB profiles, which differ in their rounding.
bool changes_colours(const Transform& transform, bool gray) {
  std::vector<Pixel> probes;
  for (unsigned i = 0; i < 6 * 6 * 6; ++i) {
    const auto level = [](unsigned step) { return static_cast<std::uint8_t>(30 + step % 6 * 39); };
    probes.push_back(gray ? Pixel{level(i), level(i), level(i), 255}
                          : Pixel{level(i), level(i / 6), level(i / 36), 255});
  }
  std::vector<Pixel> converted = probes;
  transform_pixels(transform, converted, false);
  return !std::ranges::equal(probes, converted, [](Pixel a, Pixel b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= 2;
  });
}

}  // namespace

std::string ColourSpace::name() const {
  if (transfer == pq_transfer) return "HDR (PQ)";
  if (transfer == hlg_transfer) return "HDR (HLG)";
  if (is_bt2020(*this)) return "BT.2020";
  if (is_p3(*this)) return "Display P3";
  return transfer == linear_transfer ? "linear light" : "";
}

ColourConverter::ColourConverter(ColourSpace space) : to_srgb_(matrix_to_srgb(space)) {
  for (int value = 0; value <= 0xFFFF; ++value)
    linear_.push_back(static_cast<float>(to_linear(value / 65'535.0, space.transfer)));
  for (std::size_t step = 0; step <= table_steps; ++step) {
    const double light = static_cast<double>(step) / table_steps;
    const double value = light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    encoded_.push_back(static_cast<std::uint8_t>(std::lround(255 * value)));
    if (space.transfer == hlg_transfer)
      hlg_gain_.push_back(usual_hdr_peak * static_cast<float>(std::pow(light, 0.2)));
  }
  if (space.transfer == pq_transfer || space.transfer == hlg_transfer) peak_ = usual_hdr_peak;
}

void ColourConverter::set_peak(float peak) { peak_ = std::max(peak, 1.0f); }

std::array<float, 3> ColourConverter::light_of(const std::uint16_t* sample) const {
  const std::array light{linear_[sample[0]], linear_[sample[1]], linear_[sample[2]]};
  if (hlg_gain_.empty()) return light;
  const float gain = hlg_gain_[table_index(0.2627f * light[0] + 0.678f * light[1] + 0.0593f * light[2])];
  return {gain * light[0], gain * light[1], gain * light[2]};
}

float ColourConverter::peak_of(std::span<const std::uint16_t> samples) const {
  float peak = 0;
  for (std::size_t i = 0; i < samples.size(); i += 4)
    peak = std::max(peak, std::ranges::max(light_of(&samples[i])));
  return peak;
}

Pixel ColourConverter::encode(std::array<float, 3> linear, std::uint8_t alpha) const {
  // Reinhard's curve, from this level up. It scales all channels alike, which keeps the hue.
  constexpr float knee = 0.6f;
  float scale = 1;
  if (const float most = std::max({linear[0], linear[1], linear[2]}); peak_ > 1 && most > knee) {
    const float above = (std::min(most, peak_) - knee) / (1 - knee);
    const float white = (peak_ - knee) / (1 - knee);
    scale = (knee + (1 - knee) * above * (1 + above / (white * white)) / (1 + above)) / most;
  }
  const auto byte = [&](float light) { return encoded_[table_index(light * scale)]; };
  return {byte(linear[0]), byte(linear[1]), byte(linear[2]), alpha};
}

void ColourConverter::convert(std::span<const std::uint16_t> samples, Pixel* pixels) const {
  parallel_for(samples.size() / 4, 1U << 16U, [&](std::size_t begin, std::size_t end) {
    const auto& m = to_srgb_;
    for (std::size_t i = begin; i < end; ++i) {
      const auto [r, g, b] = light_of(&samples[4 * i]);
      pixels[i] = encode(
          {m[0] * r + m[1] * g + m[2] * b, m[3] * r + m[4] * g + m[5] * b, m[6] * r + m[7] * g + m[8] * b},
          static_cast<std::uint8_t>(samples[4 * i + 3] >> 8U));
    }
  });
}

Canvas convert_to_srgb(std::span<const std::uint16_t> samples, Size size, ColourSpace space) {
  ColourConverter converter(space);
  converter.set_peak(converter.peak_of(samples));
  Canvas canvas(size);
  converter.convert(samples, canvas.data());
  return canvas;
}

bool apply_profile(const Canvas& canvas, std::span<const std::uint8_t> profile, ColourChoice choice,
                   ColourFacts& facts, bool inks) {
  if (profile.empty()) return false;
  const Profile from(cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
                     cmsCloseProfile);
  const Profile to(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const bool gray = from && cmsGetColorSpace(from.get()) == cmsSigGrayData;
  // A gray picture's level is in its first channel.
  const cmsUInt32Number gray_of_four = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(1);
  const cmsUInt32Number light = gray ? gray_of_four : TYPE_RGBA_8;
  const Transform transform(from ? cmsCreateTransform(from.get(), inks ? TYPE_CMYK_8 : light, to.get(),
                                                      TYPE_RGBA_8, INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE)
                                 : nullptr,
                            cmsDeleteTransform);
  if (!transform) {
    facts.problem = "Its colour profile is damaged or does not fit its pixels, so the colours may be off.";
    return false;
  }
  if (!inks && !changes_colours(transform, gray)) return false;
  std::array<char, 64> name{};
  cmsGetProfileInfoASCII(from.get(), cmsInfoDescription, "en", "US", name.data(), name.size());
  facts.space = name[0] != '\0' ? printable(name.data()) : "its colour profile";
  if (choice.raw) return false;
  parallel_for(canvas.size().pixels(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
    transform_pixels(transform, canvas.pixels().subspan(begin, end - begin), inks);
  });
  return true;
}

}  // namespace warpglass
