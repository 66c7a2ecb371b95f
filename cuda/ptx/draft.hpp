// A function while it is decoded: basic blocks of instructions over registers that have no slots yet.
#pragma once

#include <optional>

#include "cuda/ptx/kernel.hpp"

namespace warpglass::ptx {

// Some bytes of a register, or a constant.
struct Value {
  unsigned number = 0;  // of the register, or of the constant's slot
  unsigned offset = 0;
  unsigned bytes = 0;
  bool constant = false;
  bool whole = false;  // nothing else lies in its slots, so writing it may fill them

  [[nodiscard]] Value part(unsigned first, unsigned count) const {
    return {number, offset + first, count, constant};
  }
};

struct Register {
  std::size_t bytes = 0;
  // It keeps its slots for the whole function. The others lend theirs out when they are not in use.
  bool pinned = false;
  std::optional<unsigned> slot{};
};

struct DraftOp {
  Op op;
  Value result;
  std::array<Value, 4> sources;
};

struct BasicBlock {
  std::vector<DraftOp> ops{};
  std::optional<std::size_t> taken{};  // by its last instruction, which is a branch
  std::optional<std::size_t> next{};
  bool jump_is_written = false;  // as an instruction of the PTX
  bool closes_loop = false;
  int line = 0;              // at its end
  std::size_t position = 0;  // of its first statement
};

// Returns the blocks that can be reached, in an order in which each comes after all that lead to it, and a
// loop's exits after its body. Otherwise they stay as they are written. Each loop gets one more block,
// through which it goes round.
std::vector<std::size_t> order_blocks(std::vector<BasicBlock>& blocks);

// Gives slots to the registers that have none, from `first` on, and notes the frame's sizes.
void assign_slots(std::vector<Register>& registers, const std::vector<BasicBlock>& blocks,
                  const std::vector<std::size_t>& order, unsigned first, Frame& frame);

}  // namespace warpglass::ptx
