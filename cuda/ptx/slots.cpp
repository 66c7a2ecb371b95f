// PTX never reuses a register. Most live for a few instructions of one basic block, and sharing their slots
// keeps a warp's stack in the processor's cache.
#include <algorithm>

#include "cuda/ptx/draft.hpp"

namespace warpglass::ptx {
namespace {

struct Life {
  std::optional<std::size_t> block;
  const DraftOp* last_use = nullptr;
};

unsigned slots_of(const Register& each) { return static_cast<unsigned>((each.bytes + 3) / 4); }

// The sources come first.
void for_registers(const DraftOp& op, auto&& visit) {
  for (const Value& source : op.sources) {
    if (source.bytes != 0 && !source.constant) visit(source.number, false);
  }
  if (op.result.bytes != 0) visit(op.result.number, true);
}

// Pins the registers that are used in several blocks, or read before they are written.
std::vector<Life> find_lives(std::vector<Register>& registers, const std::vector<BasicBlock>& blocks,
                             const std::vector<std::size_t>& order) {
  std::vector<Life> lives(registers.size());
  for (const std::size_t block : order) {
    for (const DraftOp& op : blocks[block].ops) {
      for_registers(op, [&](unsigned number, bool written) {
        Life& life = lives[number];
        if (life.block ? *life.block != block : !written) registers[number].pinned = true;
        life = {block, &op};
      });
    }
  }
  return lives;
}

}  // namespace

void assign_slots(std::vector<Register>& registers, const std::vector<BasicBlock>& blocks,
                  const std::vector<std::size_t>& order, unsigned first, Frame& frame) {
  std::vector<Life> lives = find_lives(registers, blocks, order);
  unsigned end = first;
  for (Register& each : registers) {
    if (each.pinned && !each.slot) each.slot = std::exchange(end, end + slots_of(each));
  }
  frame.end_of_variables = end;
  std::map<unsigned, std::vector<unsigned>> unused;  // by their number of slots
  for (const std::size_t block : order) {
    for (const DraftOp& op : blocks[block].ops) {
      if (op.result.bytes != 0 && !registers[op.result.number].slot) {
        Register& fresh = registers[op.result.number];
        std::vector<unsigned>& fitting = unused[slots_of(fresh)];
        if (fitting.empty()) fitting.push_back(std::exchange(end, end + slots_of(fresh)));
        fresh.slot = fitting.back();
        fitting.pop_back();
      }
      for_registers(op, [&](unsigned number, bool /*written*/) {
        if (registers[number].pinned || lives[number].last_use != &op) return;
        lives[number].last_use = nullptr;
        unused[slots_of(registers[number])].push_back(*registers[number].slot);
      });
    }
  }
  frame.slots = end;
}

}  // namespace warpglass::ptx
