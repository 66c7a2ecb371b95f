// How the bytes of a program's buffer are read as rows of numbers, and drawn.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/model/image.hpp"

namespace warpglass {

enum class ValueType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  half,
  float32,
  float64,
  rgba
};

// As CUDA C++ writes them.
constexpr auto names_of(ValueType /*tag*/) {
  return std::array{"char",      "unsigned char",      "short", "unsigned short", "int",    "unsigned int",
                    "long long", "unsigned long long", "half",  "float",          "double", "uchar4"};
}

inline const char* type_name(ValueType type) { return names_of(type)[static_cast<std::size_t>(type)]; }
std::size_t bytes_of(ValueType type);
// Of a type's name in the source. A vector type gives its parts' type.
std::optional<ValueType> value_type_named(std::string_view name);

struct BufferView {
  enum class Style : std::uint8_t { cells, line, heat_map, picture };

  ValueType type = ValueType::float32;
  std::size_t columns = 1;
  Style style = Style::cells;
  // The values at the two ends of the colours.
  double low = 0;
  double high = 1;

  bool operator==(const BufferView&) const = default;

  [[nodiscard]] std::size_t count(std::size_t bytes) const { return bytes / bytes_of(type); }
  [[nodiscard]] Size size(std::size_t bytes) const;
  // For a pixel, it is the mean of red, green and blue.
  [[nodiscard]] double value(std::string_view bytes, std::size_t index) const;
  [[nodiscard]] std::string text(std::string_view bytes, std::size_t index, int digits) const;
  // Sets `low` and `high` so that both fit.
  void fit_range(std::string_view before, std::string_view after);
  // A pixel for each value.
  [[nodiscard]] Image picture(std::string_view bytes) const;
};

// `columns` is zero if the buffer has no rows of its own.
BufferView usual_view(std::size_t bytes, ValueType type, std::size_t columns);
// From 0 to 1. Its brightness rises evenly, so that it needs no colour vision.
Pixel heat_colour(double share);
// The same in the colours of hot metal.
Pixel glow_colour(double share);

}  // namespace warpglass
