#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpglass::ptx {

// In the order of `types`.
enum class Type : std::uint8_t {
  none,
  pred,
  b8,
  b16,
  b32,
  b64,
  b128,
  u8,
  u16,
  u32,
  u64,
  u16x2,
  s8,
  s16,
  s32,
  s64,
  s16x2,
  f16,
  bf16,
  tf32,
  f32,
  f64,
  f16x2,
  bf16x2,
  e4m3,
  e5m2,
  e4m3x2,
  e5m2x2,
};

struct TypeInfo {
  std::string_view name;
  std::uint8_t bytes;
  Type half = Type::none;  // for a pair of numbers
};

// A predicate is a word of all ones or all zeros.
inline constexpr std::array<TypeInfo, 28> types{{
    {"", 0},
    {"pred", 4},
    {"b8", 1},
    {"b16", 2},
    {"b32", 4},
    {"b64", 8},
    {"b128", 16},
    {"u8", 1},
    {"u16", 2},
    {"u32", 4},
    {"u64", 8},
    {"u16x2", 4, Type::u16},
    {"s8", 1},
    {"s16", 2},
    {"s32", 4},
    {"s64", 8},
    {"s16x2", 4, Type::s16},
    {"f16", 2},
    {"bf16", 2},
    {"tf32", 4},
    {"f32", 4},
    {"f64", 8},
    {"f16x2", 4, Type::f16},
    {"bf16x2", 4, Type::bf16},
    {"e4m3", 1},
    {"e5m2", 1},
    {"e4m3x2", 2, Type::e4m3},
    {"e5m2x2", 2, Type::e5m2},
}};

constexpr const TypeInfo& info(Type type) { return types[static_cast<std::size_t>(type)]; }
constexpr unsigned size_of(Type type) { return info(type).bytes; }
constexpr unsigned bits_of(Type type) { return 8 * size_of(type); }
constexpr bool is_float(Type type) { return type >= Type::f16; }
constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s16x2; }
constexpr bool is_pair(Type type) { return info(type).half != Type::none; }

constexpr Type type_named(std::string_view name) {
  for (std::size_t i = 1; i < types.size(); ++i) {
    if (types[i].name == name) return static_cast<Type>(i);
  }
  return Type::none;
}

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

constexpr std::int64_t sign_extended(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr std::size_t rounded_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace warpglass::ptx
