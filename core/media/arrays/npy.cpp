#include "core/media/arrays/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/base/failure.hpp"
#include "core/base/half.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string type;  // "f8"
  bool big_endian = false;
  bool by_columns = false;
  Shape shape{};
  std::string_view data{};
};

// In the order of ElementType.
constexpr std::array npy_types{"", "i4", "u8", "f4", "f8", "u1", "f2"};

std::string numpy_name(std::string_view type) {
  const std::map<char, const char*> kinds{{'f', "float"}, {'i', "int"}, {'u', "uint"}, {'c', "complex"}};
  const auto bytes = parse_number(type.substr(1));
  if (bytes && kinds.contains(type[0])) return fmt::format("{}{}", kinds.at(type[0]), 8 * *bytes);
  const std::map<char, const char*> others{
      {'b', "bool"}, {'O', "Python objects"}, {'U', "text"}, {'S', "text"}};
  return others.contains(type[0]) ? others.at(type[0]) : "another type than numbers";
}

// What follows the key in the header's dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) fail(Cause::bad_file, "it is damaged: its header has no {}.", key);
  return trimmed(dictionary.substr(colon + 1));
}

Shape read_shape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos)
    fail(Cause::bad_file, "it is damaged: its shape cannot be read.");
  std::string lengths(text.substr(1, text.find(')') - 1));
  // Python 2 wrote an L after each.
  std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');
  Shape shape;
  for (const std::string_view word : words_of(lengths)) {
    const double length = parse_number(word).value_or(-1);
    if (length < 0 || length > 1e18 || length != std::floor(length))
      fail(Cause::bad_file, "it is damaged: its shape cannot be read.");
    shape.push_back(static_cast<std::size_t>(length));
  }
  return shape;
}

NpyHeader read_npy_header(std::string_view bytes) {
  if (bytes.size() < 12) fail(Cause::bad_file, "it is cut short in its header.");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    fail(Cause::bad_file, "it is in version {} of NumPy's format, and Warpglass reads 1 to 3.", version);
  const std::size_t start = version == 1 ? 10 : 12;
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 8, start - 8);
  if (bytes.size() < start + length) fail(Cause::bad_file, "it is cut short in its header.");
  const std::string_view dictionary = bytes.substr(start, length);
  const std::string_view type = value_of(dictionary, "descr");
  if (type.starts_with('['))
    fail(Cause::bad_file, "it holds records with named fields. Save one field by itself.");
  const std::size_t quote = type.empty() ? 0 : type.find(type[0], 1);
  if (quote < 3 || quote == std::string_view::npos)
    fail(Cause::bad_file, "it is damaged: its type cannot be read.");
  return {std::string(type.substr(2, quote - 2)), type[1] == '>',
          value_of(dictionary, "fortran_order").starts_with("True"),
          read_shape(value_of(dictionary, "shape")), bytes.substr(start + length)};
}

void check_npy_shape(const Shape& shape, const std::vector<std::string>& axes) {
  if (shape.size() != axes.size()) {
    fail(Cause::bad_file, "it is {}, and this input has {}: [{}].{}",
         shape.empty() ? "a single number" : array_shape_text(shape),
         axes.size() == 1 ? "one axis" : "two axes", joined(axes),
         axes.size() == 1 ? " Flatten it with ravel()." : " Give it that shape with reshape().");
  }
  if (std::ranges::min(shape) == 0) fail(Cause::bad_file, "it is empty.");
  if (shape.size() == 2 && std::ranges::max(shape) > max_picture_side)
    fail(Cause::bad_file, "it is {}, and a matrix may have {} rows and as many columns.",
         array_shape_text(shape), grouped(max_picture_side));
  if (BufferType{.name = "", .shape = shape}.count() > max_array_elements)
    fail(Cause::bad_file, "it has {} cells, and an array may have {}.", array_shape_text(shape),
         grouped(max_array_elements));
}

using CellReader = double (*)(const char*, bool);

template <class T>
double read_cell(const char* at, bool big_endian) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return static_cast<double>(std::bit_cast<T>(bytes));
}

// Floats stay floats and whole numbers stay whole. A change between the two is more often a mistake than
// meant.
CellReader reader_for(const std::string& type, ElementType wanted) {
  const CellReader half = [](const char* at, bool big_endian) -> double {
    return from_half(static_cast<std::uint16_t>(read_cell<std::uint16_t>(at, big_endian)));
  };
  const std::map<std::string, CellReader> readers{{"f2", half},
                                                  {"f4", read_cell<float>},
                                                  {"f8", read_cell<double>},
                                                  {"i1", read_cell<std::int8_t>},
                                                  {"i2", read_cell<std::int16_t>},
                                                  {"i4", read_cell<std::int32_t>},
                                                  {"i8", read_cell<std::int64_t>},
                                                  {"u1", read_cell<std::uint8_t>},
                                                  {"u2", read_cell<std::uint16_t>},
                                                  {"u4", read_cell<std::uint32_t>},
                                                  {"u8", read_cell<std::uint64_t>}};
  const std::string_view own = npy_types[static_cast<std::size_t>(wanted)];
  if (!readers.contains(type) || (type[0] == 'f') != (own[0] == 'f'))
    fail(Cause::bad_file, "it holds {0}, and this input is {1}. Convert it with astype(numpy.{1}).",
         numpy_name(type), numpy_name(own));
  return readers.at(type);
}

// Returns the number as it was stored.
double store_cell(double value, ElementType element, char* at) {
  const auto store = [&](auto cell) {
    std::memcpy(at, &cell, sizeof cell);
    return static_cast<double>(cell);
  };
  switch (element) {
    case ElementType::int32:
      return store(static_cast<std::int32_t>(std::clamp<double>(value, INT32_MIN, INT32_MAX)));
    case ElementType::uint8: return store(static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)));
    case ElementType::float16: return from_half(static_cast<std::uint16_t>(store(to_half(value))));
    default: return store(static_cast<float>(value));
  }
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(npy_magic); }

InputArray decode_npy(std::string_view bytes, ElementType wanted, const std::vector<std::string>& axes,
                      bool& rounded) {
  const NpyHeader header = read_npy_header(bytes);
  const CellReader read = reader_for(header.type, wanted);
  check_npy_shape(header.shape, axes);
  const BufferType type{"", wanted, header.shape};
  const std::size_t count = type.count();
  const auto each = static_cast<std::size_t>(header.type[1] - '0');
  if (header.data.size() < count * each)
    fail(Cause::bad_file, "it is cut short: it has {} of its {}.",
         grouped(std::floor(static_cast<double>(header.data.size()) / static_cast<double>(each))),
         counted(static_cast<double>(count), "number"));
  if (header.data.size() > count * each)
    fail(Cause::bad_file, "it has {} after its array. Save each array to a file of its own.",
         counted(static_cast<double>(header.data.size() - count * each), "byte"));

  std::string cells(type.bytes(), '\0');
  const std::size_t columns = header.shape.back();
  const std::size_t cell_bytes = bytes_of(wanted);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t from = header.by_columns ? i % columns * (count / columns) + i / columns : i;
    const double value = read(header.data.data() + from * each, header.big_endian);
    const double stored = store_cell(value, wanted, cells.data() + i * cell_bytes);
    if (stored == value || std::isnan(value)) continue;
    if (header.type[0] != 'f' || std::isinf(stored))
      fail(Cause::bad_file, "cell {} is {}, which does not fit this input's type, {}.",
           grouped(static_cast<double>(i)), value, numpy_name(npy_types[static_cast<std::size_t>(wanted)]));
    rounded = true;
  }
  InputArray array{"", header.shape};
  array.add_part(std::move(cells));
  return array;
}

void write_npy_header(const BufferType& type, OutputFile& file) {
  std::string dictionary = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                       npy_types[static_cast<std::size_t>(type.element)],
                                       fmt::join(type.shape, ", "), type.shape.size() == 1 ? "," : "");
  // The numbers start at byte 128.
  dictionary.resize(117, ' ');
  file.write(std::string(npy_magic) + '\1' + '\0' + static_cast<char>(118) + '\0' + dictionary + '\n');
}

}  // namespace warpglass
