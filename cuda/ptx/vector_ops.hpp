// The work that is done for all 32 lanes at once, in the processor's widest vectors.
#pragma once

#include "cuda/ptx/kernel.hpp"

namespace warpglass::ptx {

struct VectorOps {
  // Common instructions, by their opcodes. Integers are of 32 or 64 bits, and `b` stands for either sign.
  std::map<std::string_view, Run> by_opcode;

  // For Effect::move: whole slots; a narrower value, widened without or with its sign; part of a slot.
  Run copy_one;
  Run copy;
  Run zero_extend;
  Run sign_extend;
  Run insert;

  LaneMask (*lanes_equal)(const Slot& values, std::uint32_t word);
  // These two store to the active lanes.
  void (*fill)(const Warp& warp, Slot& result, std::uint32_t word);
  void (*store)(const Warp& warp, Slot& result, const Slot& value);
  // The lanes whose address is a multiple of `bytes`, from `base` to `base + span`. The others get an offset
  // of 0. `high` is null for addresses of 32 bits.
  LaneMask (*locate)(const Slot& low, const Slot* high, std::uint64_t base, std::uint32_t span,
                     unsigned bytes, Slot& offsets);
  // Loads a word, or a part of one, into each of `lanes`. Every offset has to be valid.
  void (*gather)(const std::byte* data, const Slot& offsets, unsigned bytes, LaneMask lanes, Slot& result);
  void (*scatter)(std::byte* data, const Slot& offsets, LaneMask lanes, const Slot& words);
};

const VectorOps& vector_ops();

}  // namespace warpglass::ptx
