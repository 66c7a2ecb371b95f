// A kernel and the functions that it calls, decoded and ready to run.
#pragma once

#include <deque>
#include <map>
#include <utility>

#include "core/model/observer.hpp"
#include "cuda/ptx/types.hpp"

namespace warpglass::ptx {

class Warp;
struct Op;

enum class Rounding : std::uint8_t { nearest, zero, down, up, nearest_away };

// An instruction's types and modifiers.
struct Form {
  enum Flag : std::uint16_t {
    flush = 1U << 0U,
    saturate = 1U << 1U,
    relu = 1U << 2U,
    keep_nan = 1U << 3U,
    finite = 1U << 4U,
    xor_sign = 1U << 5U,
    to_integer = 1U << 6U,
    approximate = 1U << 7U,
    high = 1U << 8U,
    wide = 1U << 9U,
    clamp = 1U << 10U,
    right = 1U << 11U,
    shift_amount = 1U << 12U,
    accumulate = 1U << 13U,
    in_shared = 1U << 14U,
    negated = 1U << 15U,
  };

  Type type = Type::none;
  Type second = Type::none;
  Type third = Type::none;
  Rounding rounding = Rounding::nearest;
  std::uint8_t mode = 0;  // a comparison, or another choice that the instruction defines
  std::uint16_t flags = 0;

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
};

// Runs it for the active lanes, and returns the next.
using Run = const Op* (*)(Warp&, const Op*);
// One lane's result, from its sources.
using Inputs = std::array<std::uint64_t, 4>;
using Scalar = std::uint64_t (*)(const Form&, const Inputs&);

struct Op : Instruction {
  Run run = nullptr;
  std::int64_t immediate = 0;  // an offset, a distance to jump, or a number in one of the kernel's tables
  Form form{};
  Scalar scalar = nullptr;
  Run finish = nullptr;  // for an instruction that waits for other lanes
};

// Generic addresses outside global memory.
namespace window {

inline constexpr std::uint64_t shared = 0x0800'0000'0000;      // and a 32-bit address
inline constexpr std::uint64_t parameters = 0x0801'8000'0000;  // and an offset
inline constexpr std::uint64_t functions = std::uint64_t{2} << 62U;

// A local address has the array's number, its frame, and an offset from the middle of 26 bits.
inline constexpr std::uint64_t local = std::uint64_t{1} << 62U;
inline constexpr unsigned frame_shift = 26;
inline constexpr unsigned array_shift = 44;
inline constexpr unsigned field_bits = 18;
inline constexpr std::int64_t local_middle = 1U << 25U;

constexpr bool is_local(std::uint64_t address) { return address >> 62U == 1; }
constexpr bool is_shared(std::uint64_t address) { return address >> 32U == shared >> 32U; }
constexpr bool is_parameter(std::uint64_t address) { return address >> 32U == parameters >> 32U; }

}  // namespace window

struct Array : Region {
  std::size_t place = 0;  // in the block's shared memory, or in the frame
};

struct Routine : Frame {
  std::size_t first_op = 0;
  unsigned slots_with_arguments = 0;  // those of the calls that it makes
};

struct Kernel {
  struct Parameter {
    std::size_t offset;
    std::size_t bytes;
  };

  std::string name;
  int line = 0;
  unsigned most_threads = 0;
  std::vector<Parameter> parameters;
  std::size_t parameter_bytes = 0;
  std::vector<Op> ops;
  std::deque<Routine> routines;  // the kernel's own comes first
  std::map<std::uint64_t, std::size_t> routine_at_address;
  // Each fills a slot. A launch puts the words of the parameters into the first ones.
  std::vector<std::uint32_t> constants;
  std::vector<std::string> missing;  // instructions that the interpreter lacks
  // The dynamic shared memory is number 0, and lies behind the rest. An array's number is the top of its
  // addresses.
  std::vector<Array> shared_arrays;
  unsigned shared_shift = 0;
  std::size_t static_shared_bytes = 0;
  std::vector<Array> local_arrays;
  std::size_t stack_slots = 0;

  [[nodiscard]] std::uint32_t shared_address(std::size_t array) const {
    return static_cast<std::uint32_t>((2 * array + 1) << (shared_shift - 1));
  }
};

}  // namespace warpglass::ptx
