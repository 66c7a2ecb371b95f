#include "core/model/buffer_view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/half.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

template <class T>
T value_at(std::string_view bytes, std::size_t index) {
  T value{};
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

Pixel colour_along(const std::array<std::array<double, 3>, 5>& stops, double share) {
  const double at = std::clamp(share, 0.0, 1.0) * 4;
  const std::size_t stop = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  const auto channel = [&](std::size_t i) {
    return static_cast<std::uint8_t>(
        std::lerp(stops[stop][i], stops[stop + 1][i], at - static_cast<double>(stop)));
  };
  return {channel(0), channel(1), channel(2), 255};
}

}  // namespace

std::size_t bytes_of(ValueType type) {
  return std::array<std::size_t, 12>{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 4}[static_cast<std::size_t>(type)];
}

std::optional<ValueType> value_type_named(std::string_view name) {
  // The first that fits counts, so `unsigned long` comes to `long` before `int`.
  constexpr std::array<std::pair<std::string_view, ValueType>, 12> words{{
      {"uchar4", ValueType::rgba},
      {"float float2 float3 float4 cuComplex cuFloatComplex", ValueType::float32},
      {"double double2 double3 double4 cuDoubleComplex", ValueType::float64},
      {"half __half half2 __half2", ValueType::half},
      {"uint8_t uchar uchar2 uchar3 bool", ValueType::uint8},
      {"char int8_t char2 char4", ValueType::int8},
      {"uint16_t ushort", ValueType::uint16},
      {"short int16_t", ValueType::int16},
      {"size_t uint64_t", ValueType::uint64},
      {"long int64_t", ValueType::int64},
      {"uint uint32_t uint2 uint3 uint4", ValueType::uint32},
      {"int int32_t int2 int3 int4 unsigned", ValueType::int32},
  }};
  const auto has = [&](std::string_view word) { return find_word(name, word) != nowhere; };
  const auto* const found = std::ranges::find_if(
      words, [&](const auto& each) { return std::ranges::any_of(words_of(each.first), has); });
  if (found == words.end()) return std::nullopt;
  return has("unsigned") && found->second < ValueType::half
             ? static_cast<ValueType>(static_cast<unsigned>(found->second) | 1U)
             : found->second;
}

Size BufferView::size(std::size_t bytes) const {
  return {static_cast<int>(columns),
          static_cast<int>(std::max<std::size_t>((count(bytes) + columns - 1) / columns, 1))};
}

double BufferView::value(std::string_view bytes, std::size_t index) const {
  switch (type) {
    case ValueType::int8: return value_at<std::int8_t>(bytes, index);
    case ValueType::uint8: return value_at<std::uint8_t>(bytes, index);
    case ValueType::int16: return value_at<std::int16_t>(bytes, index);
    case ValueType::uint16: return value_at<std::uint16_t>(bytes, index);
    case ValueType::int32: return value_at<std::int32_t>(bytes, index);
    case ValueType::uint32: return value_at<std::uint32_t>(bytes, index);
    case ValueType::int64: return static_cast<double>(value_at<std::int64_t>(bytes, index));
    case ValueType::uint64: return static_cast<double>(value_at<std::uint64_t>(bytes, index));
    case ValueType::half: return from_half(value_at<std::uint16_t>(bytes, index));
    case ValueType::float32: return value_at<float>(bytes, index);
    case ValueType::float64: return value_at<double>(bytes, index);
    case ValueType::rgba: break;
  }
  const auto pixel = value_at<Pixel>(bytes, index);
  return (pixel.r + pixel.g + pixel.b) / 3.0;
}

std::string BufferView::text(std::string_view bytes, std::size_t index, int digits) const {
  if (type == ValueType::rgba) {
    const auto pixel = value_at<Pixel>(bytes, index);
    return fmt::format("{:02X}{:02X}{:02X}", pixel.r, pixel.g, pixel.b);
  }
  // A double cannot hold every one of these.
  if (digits > 8 && type == ValueType::int64) return std::to_string(value_at<std::int64_t>(bytes, index));
  if (digits > 8 && type == ValueType::uint64) return std::to_string(value_at<std::uint64_t>(bytes, index));
  const double number = value(bytes, index);
  const bool is_short_whole = number == std::floor(number) && std::abs(number) < std::pow(10.0, digits + 3);
  return is_short_whole ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
}

void BufferView::fit_range(std::string_view before, std::string_view after) {
  low = HUGE_VAL;
  high = -HUGE_VAL;
  for (const std::string_view bytes : {before, after}) {
    for (std::size_t i = 0; i < count(bytes.size()); ++i) {
      const double number = value(bytes, i);
      if (std::isfinite(number))
        std::tie(low, high) = std::pair(std::min(low, number), std::max(high, number));
    }
  }
  if (low > high) low = high = 0;
  if (style == Style::picture && type == ValueType::uint8) std::tie(low, high) = std::pair(0, 255);
}

Image BufferView::picture(std::string_view bytes) const {
  constexpr Pixel no_number{255, 0, 255, 255};
  std::array<Pixel, 256> colours{};
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const auto gray = static_cast<std::uint8_t>(i);
    colours[i] =
        style == Style::picture ? Pixel{gray, gray, gray, 255} : heat_colour(static_cast<double>(i) / 255);
  }
  Canvas canvas(size(bytes.size()));
  // Halved, so that the widest range stays finite.
  const double scale = high > low ? 255 / (high / 2 - low / 2) : 0;
  for (std::size_t i = 0; i < count(bytes.size()); ++i) {
    Pixel& pixel = canvas.data()[i];
    if (type == ValueType::rgba) {
      pixel = value_at<Pixel>(bytes, i);
      pixel.a = 255;
    } else if (const double level = (value(bytes, i) / 2 - low / 2) * scale; std::isfinite(level)) {
      pixel = colours[static_cast<std::size_t>(std::lround(std::clamp(level, 0.0, 255.0)))];
    } else {
      pixel = no_number;
    }
  }
  return Image(std::move(canvas));
}

BufferView usual_view(std::size_t bytes, ValueType type, std::size_t columns) {
  constexpr std::size_t most_cells = 64;
  using Style = BufferView::Style;
  BufferView view{bytes < bytes_of(type) ? ValueType::uint8 : type, columns};
  const std::size_t count = std::max<std::size_t>(view.count(bytes), 1);
  const bool has_rows = columns != 0 && std::max(columns, count / columns + 1) <= max_picture_side;
  if (!has_rows)
    view.columns = std::min(count, std::bit_ceil(static_cast<std::size_t>(std::sqrt(count / 2 + 1))));
  if (count <= 8 && !has_rows) view.columns = std::min<std::size_t>(count, 4);
  if (count > most_cells) view.style = has_rows ? Style::heat_map : Style::line;
  if (count > most_cells && (type == ValueType::rgba || (type == ValueType::uint8 && has_rows)))
    view.style = Style::picture;
  return view;
}

Pixel heat_colour(double share) {
  return colour_along({{{18, 24, 58}, {36, 84, 156}, {40, 156, 176}, {150, 208, 130}, {253, 238, 150}}},
                      share);
}

Pixel glow_colour(double share) {
  return colour_along({{{6, 4, 22}, {92, 20, 104}, {196, 56, 76}, {248, 146, 28}, {253, 250, 190}}}, share);
}

}  // namespace warpglass
