// Shuffles, votes and the like. The lanes that take part may be at different instructions.
#include "cuda/ptx/instructions/collective.hpp"

#include "cuda/ptx/block.hpp"
#include "cuda/ptx/instructions/scalars.hpp"

namespace warpglass::ptx {
namespace {

using Kind = Argument::Kind;

LaneMask members_of(const Warp& warp, unsigned lane) { return warp.members.lane[lane] & warp.live; }

std::uint64_t offer_of(const Warp& warp, const Op& op, unsigned lane) {
  return warp.offered[0].lane[lane] |
         (op.sources[0].bytes > 4 ? std::uint64_t{warp.offered[1].lane[lane]} << 32U : 0);
}

const Op* run_collective(Warp& warp, const Op* op) {
  warp.vectors->store(warp, warp.members, *warp.at(op->sources[3]));
  for (unsigned i = 0; i < std::min(op->sources[0].slots(), 2U); ++i)
    warp.vectors->store(warp, warp.offered[i], warp.at(op->sources[0])[i]);
  LaneMask needed = 0;
  if (!warp.converged) for_lanes(warp.active, [&](unsigned lane) { needed |= members_of(warp, lane); });
  if ((needed & ~warp.active) == 0) {
    warp.tell<LaneMask>(&Observer::lanes_synchronised, warp.active);
    return op->finish(warp, op);
  }
  warp.suspend(op, Group::State::at_collective);
  complete_collectives(warp);
  return op;
}

const Op* finish_nothing(Warp& /*warp*/, const Op* op) { return op + 1; }

// The second slot of the result says whether the source lane was in range.
const Op* finish_shuffle(Warp& warp, const Op* op) {
  Slot sources{};
  Slot values{};
  Slot in_range{};
  const Slot& distances = *warp.at(op->sources[1]);
  const Slot& limits = *warp.at(op->sources[2]);
  for (int lane = 0; lane < static_cast<int>(warp_size); ++lane) {
    const auto distance = static_cast<int>(distances.lane[lane] & 31U);
    const auto segment = static_cast<int>(limits.lane[lane] >> 8U & 31U);
    const int bound = (lane & segment) | (static_cast<int>(limits.lane[lane] & 31U) & ~segment);
    const int source = std::array{lane - distance, lane + distance, lane ^ distance,
                                  (lane & segment) | (distance & ~segment)}[op->form.mode];
    const bool valid = op->form.mode == 0 ? source >= bound : source <= bound;
    const auto from = static_cast<unsigned>(valid ? source : lane);
    sources.lane[lane] = from;
    // The manual leaves it open what a lane that takes no part gives. On an H100 it is zero.
    values.lane[lane] = has_lane(members_of(warp, static_cast<unsigned>(lane)) | warp.active, from)
                            ? warp.offered[0].lane[from]
                            : 0;
    in_range.lane[lane] = valid ? ~0U : 0;
  }
  warp.tell<const Instruction&, const Slot&>(&Observer::shuffle, *op, sources);
  warp.vectors->store(warp, *warp.at(op->result), values);
  if (op->result.bytes > 4) warp.vectors->store(warp, warp.at(op->result)[1], in_range);
  return op + 1;
}

const Op* finish_vote(Warp& warp, const Op* op) {
  const LaneMask in_favour = ~warp.vectors->lanes_equal(warp.offered[0], 0);
  for_lanes(warp.active, [&](unsigned lane) {
    const LaneMask members = members_of(warp, lane);
    const LaneMask votes = in_favour & members;
    const bool holds =
        std::array{votes == members, votes != 0, votes == members || votes == 0, false}[op->form.mode];
    warp.set(op->result, lane, op->form.mode == 3 ? votes : 0U - holds);
  });
  return op + 1;
}

const Op* finish_match(Warp& warp, const Op* op) {
  for_lanes(warp.active, [&](unsigned lane) {
    LaneMask equal =
        warp.vectors->lanes_equal(warp.offered[0], warp.offered[0].lane[lane]) & members_of(warp, lane);
    if (op->sources[0].bytes > 4)
      equal &= warp.vectors->lanes_equal(warp.offered[1], warp.offered[1].lane[lane]);
    const bool all = equal == members_of(warp, lane);
    if (op->form.mode == 1 && !all) equal = 0;
    warp.set(op->result, lane, equal | (all ? ~low_bits(32) : 0));
  });
  return op + 1;
}

const Op* finish_reduction(Warp& warp, const Op* op) {
  LaneMask reduced = 0;
  std::uint64_t total = 0;
  for_lanes(warp.active, [&](unsigned lane) {
    const LaneMask members = members_of(warp, lane) | 1U << lane;
    if (std::exchange(reduced, members) != members) {
      total = offer_of(warp, *op, first_lane(members));
      for_lanes(members & (members - 1), [&](unsigned other) {
        total = static_cast<std::uint32_t>(op->scalar(op->form, {total, offer_of(warp, *op, other)}));
      });
    }
    warp.set(op->result, lane, total);
  });
  return op + 1;
}

const Op* finish_election(Warp& warp, const Op* op) {
  for_lanes(warp.active, [&](unsigned lane) {
    const unsigned leader = first_lane(members_of(warp, lane));
    warp.set(op->result, lane, leader | (lane == leader ? ~low_bits(32) : 0));
  });
  return op + 1;
}

// The result is d, or d|p.
void emit_with_predicate(Builder& builder, Opcode& opcode, Run finish, std::array<Value, 3> sources,
                         Form form, Effect effect) {
  const Value members = builder.read(opcode[opcode.size() - 1], Type::b32);
  const Value result = builder.temporary(opcode[0].kind == Kind::list ? 8 : 4);
  Op& op = emit_collective(builder, finish, members, result, sources);
  op.form = form;
  op.effect = effect;
  builder.unpack(opcode[0], Type::b32, result);
}

std::uint8_t mode_among(Opcode& opcode, std::initializer_list<std::string_view> modes) {
  const auto mode = opcode.take_one_of(modes);
  require(mode.has_value());
  return *mode;
}

void decode_reduction(Builder& builder, Opcode& opcode) {
  const Type type = opcode.take_type();
  constexpr std::array<std::string_view, 6> names{"add", "min", "max", "and", "or", "xor"};
  const std::string_view name = names[mode_among(opcode, {"add", "min", "max", "and", "or", "xor"})];
  require(size_of(type) == 4 && !is_pair(type));
  const Value value = builder.read(opcode[1], type);
  Op& op = emit_collective(builder, finish_reduction, builder.read(opcode[2], Type::b32),
                           builder.target(opcode[0], 4), {value});
  op.form.type = type;
  op.scalar = find_scalar_op(name, type).function;
}

}  // namespace

Op& emit_collective(Builder& builder, Run finish, Value members, Value result, std::array<Value, 3> sources) {
  Op& op =
      builder.emit(run_collective, Effect::compute, result, {sources[0], sources[1], sources[2], members});
  op.finish = finish;
  return op;
}

void complete_collectives(Warp& warp) {
  std::array<const Op*, warp_size> waits_at{};
  LaneMask waiting = 0;
  for (const Group& group : warp.groups) {
    if (group.state != Group::State::at_collective) continue;
    waiting |= group.lanes;
    for_lanes(group.lanes, [&](unsigned lane) { waits_at[lane] = group.next; });
  }
  LaneMask ready = 0;
  for_lanes(waiting, [&](unsigned lane) {
    const LaneMask needed = members_of(warp, lane);
    bool all_there = (needed & ~waiting) == 0;
    // A lane that waits for other lanes, or at another kind of instruction, will come to this one later.
    for_lanes(all_there ? needed : 0, [&](unsigned other) {
      all_there = all_there &&
                  (waits_at[other] == waits_at[lane] ||
                   (members_of(warp, other) == needed && waits_at[other]->finish == waits_at[lane]->finish));
    });
    ready |= static_cast<LaneMask>(all_there) << lane;
  });
  if (ready == 0) return;
  warp.tell<LaneMask>(&Observer::lanes_synchronised, ready);
  for (Group group : std::exchange(warp.groups, {})) {
    if (const LaneMask going = group.lanes & ready; going != 0) {
      warp.activate(going, group.frame);
      warp.park({group.next->finish(warp, group.next), group.frame, going});
    }
    group.lanes &= ~ready;
    if (group.lanes != 0) warp.park(group);
  }
  warp.active = 0;
}

bool decode_collective(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  const auto source = [&](std::size_t i, Type type) { return builder.read(opcode[i], type); };
  if (name == "bar") {
    emit_collective(builder, finish_nothing, source(0, Type::b32), {});
  } else if (name == "shfl") {
    const Form form{opcode.take_type(), {}, {}, {}, mode_among(opcode, {"up", "down", "bfly", "idx"})};
    emit_with_predicate(builder, opcode, finish_shuffle,
                        {source(1, Type::b32), source(2, Type::b32), source(3, Type::b32)}, form,
                        Effect::shuffle);
  } else if (name == "vote") {
    const Form form{opcode.take_type(), {}, {}, {}, mode_among(opcode, {"all", "any", "uni", "ballot"})};
    emit_with_predicate(builder, opcode, finish_vote, {source(1, Type::pred)}, form, Effect::compute);
  } else if (name == "match") {
    const Form form{opcode.take_type(), {}, {}, {}, mode_among(opcode, {"any", "all"})};
    emit_with_predicate(builder, opcode, finish_match, {source(1, form.type)}, form, Effect::compute);
  } else if (name == "elect") {
    emit_with_predicate(builder, opcode, finish_election, {}, {}, Effect::compute);
  } else if (name == "redux") {
    decode_reduction(builder, opcode);
  } else {
    return false;
  }
  require(opcode.take("sync"));
  return true;
}

}  // namespace warpglass::ptx
