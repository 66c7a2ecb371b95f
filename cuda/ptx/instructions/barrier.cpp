// The sources of a barrier are its number, its count of threads if it has one, and the predicate of a
// reduction.
#include "cuda/ptx/instructions/barrier.hpp"

#include "cuda/ptx/block.hpp"
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {
namespace {

const Op* run_barrier(Warp& warp, const Op* op) {
  // One with a count is for some of the warps, so the others are right not to come.
  if (op->sources[1].bytes == 0) warp.tell<const Instruction&>(&Observer::arrive, *op);
  return warp.suspend(op, Group::State::at_barrier);
}

const Op* run_arrive(Warp& warp, const Op* op) {
  if (has_lane(warp.active, first_lane(warp.live))) ++warp.owner->arrived_warps[barrier_number(warp, *op)];
  return op + 1;
}

}  // namespace

unsigned barrier_number(const Warp& warp, const Op& op) {
  return warp.at(op.sources[0])->lane[first_lane(warp.active)] % Block::barrier_count;
}

std::optional<unsigned> warps_expected(const Warp& warp, const Op& op) {
  if (op.sources[1].bytes == 0) return std::nullopt;
  return (warp.at(op.sources[1])->lane[first_lane(warp.active)] + warp_size - 1) / warp_size;
}

void BarrierVotes::add(const Warp& warp, const Op& op) {
  if (op.result.bytes == 0) return;
  threads_ += static_cast<unsigned>(std::popcount(warp.active));
  in_favour_ += static_cast<unsigned>(std::popcount(warp.lanes_where(op.sources[2])));
}

void BarrierVotes::hand_out(const Warp& warp, const Op& op) const {
  if (op.result.bytes == 0) return;
  warp.fill(op.result, std::array{in_favour_, in_favour_ == threads_ ? ~0U : 0,
                                  in_favour_ != 0 ? ~0U : 0}[op.form.mode]);
}

bool decode_barrier(Builder& builder, Opcode& opcode) {
  if (opcode.mnemonic != "bar" && opcode.mnemonic != "barrier") return false;
  const auto kind = opcode.take_one_of({"warp", "sync", "arrive", "red"});
  require(kind.has_value());
  if (*kind == 0) return false;  // which is a collective
  opcode.drop({"cta", "aligned"});
  const bool reduces = *kind == 3;
  const Value number = builder.read(opcode[reduces], Type::u32);
  const Value threads =
      opcode.size() > (reduces ? 3 : 1) ? builder.read(opcode[1 + reduces], Type::u32) : Value{};
  if (!reduces) {
    builder.emit(*kind == 1 ? run_barrier : run_arrive, Effect::none, {}, {number, threads});
    return true;
  }
  const auto reduction = opcode.take_one_of({"popc", "and", "or"});
  require(reduction && opcode.take_type() != Type::none);
  const Value predicate = builder.read(opcode[opcode.size() - 1], Type::pred);
  builder.emit(run_barrier, Effect::compute, builder.target(opcode[0], 4), {number, threads, predicate})
      .form.mode = *reduction;
  return true;
}

}  // namespace warpglass::ptx
