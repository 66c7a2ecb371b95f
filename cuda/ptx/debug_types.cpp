#include "cuda/ptx/debug_types.hpp"

#include <dwarf.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace warpglass::ptx {
namespace {

// Damaged sections may have types that hold themselves.
constexpr int deepest_type = 64;

bool is_pointer(const DebugEntry& entry) {
  return entry.tag == DW_TAG_pointer_type || entry.tag == DW_TAG_reference_type ||
         entry.tag == DW_TAG_rvalue_reference_type;
}

// Without typedefs, const and the like. Null for void.
const DebugEntry* plain_type(const DebugEntries& entries, std::size_t type) {
  for (int depth = 0; depth < deepest_type && type != 0; ++depth) {
    const DebugEntry& entry = entries.at(type);
    if (is_pointer(entry) || entry.tag == DW_TAG_array_type || entry.bytes != 0) return &entry;
    type = entry.type;
  }
  return nullptr;
}

std::optional<Field> scalar_of(const DebugEntry& entry) {
  if (is_pointer(entry)) return Field{.type = ValueType::uint64, .kind = Field::Kind::pointer};
  if (entry.name == "__half") return Field{.type = ValueType::half};
  const bool is_enum = entry.tag == DW_TAG_enumeration_type;
  if ((entry.tag != DW_TAG_base_type && !is_enum) || entry.bytes > 8 || !std::has_single_bit(entry.bytes))
    return std::nullopt;
  if (entry.encoding == DW_ATE_boolean) return Field{.type = ValueType::uint8, .kind = Field::Kind::boolean};
  if (entry.encoding == DW_ATE_float && entry.bytes >= 4)
    return Field{.type = entry.bytes == 8 ? ValueType::float64 : ValueType::float32};
  const bool has_sign = is_enum || entry.encoding == DW_ATE_signed || entry.encoding == DW_ATE_signed_char;
  return Field{.type = static_cast<ValueType>(2 * std::countr_zero(entry.bytes) + (has_sign ? 0 : 1))};
}

std::string index_path(const DebugEntries& entries, const DebugEntry& array, std::size_t index) {
  std::string path;
  for (const std::size_t dimension : std::views::reverse(array.parts)) {
    const std::size_t length = std::max<std::size_t>(entries.at(dimension).elements, 1);
    path.insert(0, "[" + std::to_string(index % length) + "]");
    index /= length;
  }
  return path;
}

// A library's type with hidden members, such as a cooperative group, has nothing to show. uchar4 has none.
bool is_opaque(const DebugEntries& entries, const DebugEntry& type, std::uint64_t own_file) {
  return type.file != own_file && std::ranges::any_of(type.parts, [&](std::size_t part) {
           return entries.at(part).name.starts_with('_');
         });
}

std::string member_path(const DebugEntry& member) {
  const bool is_base_class = member.name.empty() || member.name.starts_with("__b_");
  return is_base_class ? "" : "." + member.name;
}

DataType data_type(const DebugEntries& entries, std::size_t type, std::uint64_t own_file) {
  struct Part {
    std::size_t type;
    std::string path;
    std::size_t offset;
  };
  DataType made{size_of_type(entries, type)};
  std::vector<Part> open{{type, "", 0}};
  for (int visits = 0; !open.empty() && made.fields.size() < DataType::most_fields && visits < 1024;
       ++visits) {
    const Part part = open.back();
    open.pop_back();
    const DebugEntry* entry = plain_type(entries, part.type);
    if (entry == nullptr || part.offset >= made.bytes) continue;
    if (const auto field = scalar_of(*entry)) {
      if (part.offset + bytes_of(field->type) <= made.bytes)
        made.fields.push_back({part.path, static_cast<unsigned>(part.offset), field->type, field->kind});
    } else if (entry->tag == DW_TAG_array_type) {
      const std::size_t each = size_of_type(entries, entry->type);
      for (std::size_t i = std::min(entry->elements, DataType::most_fields + 1); i-- > 0;)
        open.push_back({entry->type, part.path + index_path(entries, *entry, i), part.offset + i * each});
    } else if (!is_opaque(entries, *entry, own_file)) {
      for (const std::size_t place : std::views::reverse(entry->parts)) {
        const DebugEntry& member = entries.at(place);
        made.has_more_fields = made.has_more_fields || member.is_bit_field;
        if (!member.is_bit_field)
          open.push_back(
              {member.type, part.path + member_path(member), part.offset + member.member_offset.value_or(0)});
      }
    }
  }
  made.has_more_fields = made.has_more_fields || !open.empty();
  return made;
}

}  // namespace

std::size_t size_of_type(const DebugEntries& entries, std::size_t type) {
  std::size_t elements = 1;
  for (int depth = 0; depth < deepest_type && type != 0; ++depth) {
    const DebugEntry& entry = entries.at(type);
    if (is_pointer(entry)) return elements * 8;
    if (entry.bytes != 0) return elements * entry.bytes;
    elements *= entry.elements;
    type = entry.type;
  }
  return 0;
}

void describe_type(const DebugEntries& entries, const DebugEntry& variable, Symbol& symbol) {
  const std::size_t type = variable.type;
  symbol.type = data_type(entries, type, variable.file);
  const DebugEntry* outer = plain_type(entries, type);
  if (outer == nullptr || (!is_pointer(*outer) && outer->tag != DW_TAG_array_type)) return;
  std::size_t dimensions = 0;
  std::size_t element = is_pointer(*outer) ? outer->type : type;
  for (const DebugEntry* array = plain_type(entries, element);
       array != nullptr && array->tag == DW_TAG_array_type && !array->parts.empty() &&
       dimensions < deepest_type;
       array = plain_type(entries, element = array->type)) {
    dimensions += array->parts.size();
    if (dimensions > 1) symbol.columns = entries.at(array->parts.back()).elements;
  }
  symbol.element = data_type(entries, element, variable.file);
}

}  // namespace warpglass::ptx
