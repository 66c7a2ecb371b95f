#include "tests/unit/ptx_forms.hpp"

#include <fmt/format.h>

#include <random>

namespace warpglass::test {
namespace {

using ptx::low_bits;
using ptx::Type;
using u64 = std::uint64_t;

constexpr unsigned edge_count = 32;
using Edges = std::array<u64, edge_count>;

Edges integer_edges(unsigned bits) {
  const u64 top = u64{1} << (bits - 1);
  return {0,
          1,
          2,
          3,
          7,
          10,
          127,
          128,
          255,
          256,
          0x7FFF,
          0x8000,
          0xFFFF,
          0x1'0000,
          0x7F'FFFF,
          0x80'0000,
          0x100'0001,
          0x100'0003,
          0xFFFF'FFFF,
          0x20'0000'0000'0001,
          65'520,
          top,
          top - 1,
          top + 1,
          ~u64{0},
          ~u64{1},
          ~u64{6},
          ~u64{127},
          ~u64{128},
          ~u64{0x8000},
          0x5555'5555'5555'5555,
          0x80FF'7F01'80FF'7F01};
}

constexpr Edges counts{0,  1,  2,  3,   4,   5,   7,   8,        9,           12,         15,
                       16, 17, 23, 24,  25,  30,  31,  32,       33,          40,         48,
                       63, 64, 65, 127, 255, 256, 257, 0x1'0000, 0x8000'0000, 0xFFFF'FFFF};

// The bits of a floating-point type, worked out apart from the interpreter's own code.
struct Layout {
  unsigned bits;
  unsigned fraction;

  [[nodiscard]] u64 sign() const { return u64{1} << (bits - 1); }
  [[nodiscard]] u64 infinity() const { return (sign() - 1) & ~low_bits(fraction); }
  [[nodiscard]] u64 power(int exponent) const {
    return std::min(static_cast<u64>(static_cast<int>(low_bits(bits - fraction - 2)) + exponent) << fraction,
                    infinity() - 2);
  }

  [[nodiscard]] Edges edges() const {
    const u64 half = u64{1} << (fraction - 1);
    const u64 one = power(0);
    return {0,
            sign(),
            1,
            sign() | 1,
            2 * half - 1,
            2 * half,
            sign() | (2 * half + 1),
            half,
            one,
            sign() | one,
            one + 1,
            one - 1,
            power(-1),
            sign() | power(-1),
            one | half,
            power(1) | half / 2,
            sign() | power(1) | half / 2,
            power(1) | half,
            power(8) - 1,
            power(16) - 1,
            power(31),
            sign() | power(31),
            power(32),
            power(63),
            power(64),
            infinity() - 1,
            sign() | (infinity() - 1),
            infinity(),
            sign() | infinity(),
            infinity() | half | 5,
            sign() | infinity() | 1,
            power(-14) - 1};
  }

  // Of about the same size, so that sums round and cancel.
  [[nodiscard]] u64 moderate(u64 random) const {
    return (random & (sign() | low_bits(fraction))) | power(static_cast<int>(random >> 53U & 7U) - 4);
  }
};

Layout layout_of(Type type) {
  if (type == Type::f16 || type == Type::bf16) return {16, type == Type::f16 ? 10U : 7U};
  return type == Type::f64 ? Layout{64, 52} : Layout{32, 23};
}

// The first half of the cases pairs every edge with every other. Then come random bits, and then moderate
// values.
u64 value_of(Type type, bool is_count, unsigned edge, unsigned quarter, u64 random) {
  if (is_count) return quarter < 2 ? counts[edge] : random % 70;
  if (type == Type::pred) return quarter < 2 ? edge % 2 : random % 2;
  const bool real = type >= Type::f16 && type <= Type::f64;
  if (quarter < 2) return (real ? layout_of(type).edges() : integer_edges(ptx::bits_of(type)))[edge];
  if (quarter == 2) return random;
  return real ? layout_of(type).moderate(random)
              : static_cast<u64>(ptx::sign_extended(random, 1 + random % 61));
}

std::string register_type(Type type) {
  return type == Type::pred ? "pred" : fmt::format("b{}", std::max(ptx::bits_of(type), 16U));
}

Type type_of(const std::string& source) {
  return source == "count" || source == "zero" ? Type::b32 : ptx::type_named(source);
}

}  // namespace

std::vector<u64> InstructionForm::inputs() const {
  std::mt19937_64 random(16);  // NOLINT(bugprone-random-generator-seed): the fixture depends on it
  std::vector<u64> all;
  for (unsigned number = 0; number < cases; ++number) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Type type = type_of(sources[i]);
      const Type each = ptx::is_pair(type) ? ptx::info(type).half : type;
      const auto other_edge = static_cast<unsigned>(random() % edge_count);
      const unsigned edge = i < 2 ? number >> 5 * i & (edge_count - 1) : other_edge;
      const auto make = [&](unsigned of) {
        return value_of(each, sources[i] == "count", of, 4 * number / cases, random()) &
               low_bits(ptx::bits_of(each));
      };
      all.push_back(sources[i] == "zero" ? 0 : make(edge));
      if (ptx::is_pair(type)) all.back() |= make(other_edge) << ptx::bits_of(each);
    }
  }
  return all;
}

std::string InstructionForm::kernel(const std::string& name) const {
  std::string loads;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string type = register_type(type_of(sources[i]));
    loads += fmt::format(
        fmt::runtime(type == "pred" ? ".reg .pred s{1}; ld.global.b32 t, [in+{2}]; setp.ne.b32 s{1}, t, 0;\n"
                                    : ".reg .{0} s{1}; ld.global.{0} s{1}, [in+{2}];\n"),
        type, i, 8 * i);
  }
  std::string stores;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::string type = register_type(results[i]);
    loads += fmt::format(".reg .{} d{};\n", type, i);
    stores +=
        fmt::format(fmt::runtime(type == "pred" ? "selp.b32 t, 1, 0, d{1}; st.global.b32 [out+{2}], t;\n"
                                                : "st.global.{0} [out+{2}], d{1};\n"),
                    type, i, 8 * i);
  }
  return fmt::format(R"(.visible .entry {}(.param .u64 inputs, .param .u64 outputs, .param .u64 spare) {{
.shared .align 128 .b8 ours[1024];
.reg .b64 in, out, own;
.reg .b32 t, thread, number, mine;
mov.u32 thread, %tid.x; mov.u32 number, %ctaid.x; mad.lo.u32 number, number, 32, thread;
ld.param.u64 in, [inputs]; mad.wide.u32 in, number, {}, in;
ld.param.u64 out, [outputs]; mad.wide.u32 out, number, {}, out;
ld.param.u64 own, [spare]; mad.wide.u32 own, number, 32, own;
mov.u32 mine, ours; mad.lo.u32 mine, thread, 32, mine;
{}{}
{}ret;
}}
)",
                     name, 8 * sources.size(), 8 * results.size(), loads, text, stores);
}

}  // namespace warpglass::test
