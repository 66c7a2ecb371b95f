// Branches, calls and the end of a thread.
#include "core/base/text.hpp"
#include "core/model/finding.hpp"
#include "cuda/ptx/block.hpp"
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {
namespace {

// Ends a run of the interpreter from inside a thread.
[[noreturn]] void stop(const Warp& warp, const Op& op, const std::string& message) {
  throw Failure(Cause::failed, message).on_line(warp.line_of(op));
}

const Op* run_exit(Warp& warp, const Op* /*op*/) { return warp.end_lanes(); }

const Op* run_trap(Warp& warp, const Op* op) {
  stop(warp, *op, fmt::format("The kernel trapped in {}.", warp.thread_text(first_lane(warp.active))));
}

const Op* enter(Warp& warp, const Op* op, std::size_t routine) {
  const Kernel& kernel = warp.owner->kernel();
  const Routine& callee = kernel.routines[routine];
  const unsigned frame = warp.frame + kernel.routines[static_cast<std::size_t>(op->immediate >> 32U)].slots;
  if (frame + callee.slots_with_arguments > kernel.stack_slots)
    stop(warp, *op, fmt::format("It recurses too deeply, in {}.", warp.thread_text(first_lane(warp.active))));
  const int line = warp.line_of(*op);
  warp.activate(warp.active, frame);
  warp.fill({WarpState::return_slot, 4}, static_cast<std::uint64_t>(op - kernel.ops.data()));
  warp.fill({WarpState::line_slot, 4}, static_cast<std::uint64_t>(line));
  warp.tell<const Frame&>(&Observer::enter, callee);
  warp.run_freely();
  const Op* first = &kernel.ops[callee.first_op];
  return --warp.fuel > 0 ? first : warp.suspend(first);
}

// The immediate has the caller's number in its top half, and the callee's below.
const Op* run_call(Warp& warp, const Op* op) {
  return enter(warp, op, static_cast<std::uint32_t>(op->immediate));
}

// Takes the lanes that have the first one's value out of `lanes`.
LaneMask take_equal(const Warp& warp, Operand operand, LaneMask& lanes) {
  const std::uint64_t first = warp.value(operand, first_lane(lanes));
  LaneMask equal = 0;
  for_lanes(lanes, [&](unsigned lane) {
    equal |= static_cast<LaneMask>(warp.value(operand, lane) == first) << lane;
  });
  lanes &= ~equal;
  return equal;
}

const Op* run_indirect_call(Warp& warp, const Op* op) {
  LaneMask others = warp.active;
  warp.activate(take_equal(warp, op->sources[0], others), warp.frame);
  if (others != 0) warp.park({op, warp.frame, others});
  const auto& routines = warp.owner->kernel().routine_at_address;
  const auto callee = routines.find(warp.value(op->sources[0], first_lane(warp.active)));
  if (callee == routines.end())
    stop(
        warp, *op,
        "It calls through a pointer that holds no device function. Was the pointer, or the object, made on the host?");
  return enter(warp, op, callee->second);
}

std::vector<Value> passed_list(Builder& builder, const Argument& list) {
  std::vector<Value> values;
  values.reserve(list.items.size());
  for (const Argument& item : list.items) values.push_back(builder.passed(item));
  return values;
}

void decode_call(Builder& builder, Opcode& opcode) {
  const bool returns = opcode[0].kind == Argument::Kind::list;
  const std::vector<Value> results = returns ? passed_list(builder, opcode[0]) : std::vector<Value>{};
  const Argument& callee = opcode[returns];
  const std::vector<Value> arguments =
      opcode.size() > 1U + returns ? passed_list(builder, opcode[1 + returns]) : std::vector<Value>{};
  require(std::ranges::none_of(results, &Value::constant));
  Linker& linker = builder.linker();
  const auto& functions = linker.program->module().functions;
  const auto function = functions.find(callee.name);
  if (function != functions.end() && !function->second.is_defined) {
    if (decode_library_call(builder, callee.name, results.empty() ? Value{} : results[0], arguments)) return;
    builder.emit(run_missing, Effect::none).immediate = std::ssize(linker.kernel.missing);
    linker.kernel.missing.push_back("the function " + printable(short_name(callee.name).substr(0, 100)));
    builder.end_block();
    return;
  }
  unsigned slot = WarpState::line_slot + 1;
  const auto next_place = [&](const Value& value) {
    return Builder::next_frame(std::exchange(slot, slot + (value.bytes + 3) / 4), value.bytes);
  };
  for (const Value& argument : arguments) builder.assign(next_place(argument), argument);
  const auto caller = static_cast<std::int64_t>(builder.routine() << 32U);
  if (function == functions.end()) {
    linker.note_call(builder.routine(), std::nullopt);
    builder.emit(run_indirect_call, Effect::branch, {}, {builder.read(callee, Type::u64)}).immediate = caller;
  } else {
    require(!function->second.is_kernel);
    const std::size_t routine = linker.routine_of(function->second);
    linker.note_call(builder.routine(), routine);
    builder.emit(run_call, Effect::none).immediate = caller + static_cast<std::int64_t>(routine);
  }
  for (const Value& result : results) builder.assign(result, next_place(result));
}

void decode_jump_table(Builder& builder, Opcode& opcode) {
  require(opcode.take("idx"));
  const Value index = builder.read(opcode[0], Type::u32);
  for (std::uint64_t i = 0; const Argument& label : builder.targets_of(opcode[1]))
    builder.branch(builder.compute("setp.eq.b32", builder.temporary(4), {index, builder.constant(i++)}),
                   false, builder.block_of(label));
  builder.emit(run_trap, Effect::none);
  builder.end_block();
}

}  // namespace

const Op* run_branch(Warp& warp, const Op* op) {
  LaneMask taken = warp.lanes_where(op->sources[0]);
  if (op->form.has(Form::negated)) taken ^= warp.active;
  if (taken == warp.active) return op + op->immediate;
  if (taken != 0) {
    warp.park({op + op->immediate, warp.frame, taken});
    warp.activate(warp.active & ~taken, warp.frame);
  }
  return op + 1;
}

const Op* run_jump(Warp& /*warp*/, const Op* op) { return op + op->immediate; }

const Op* run_loop(Warp& warp, const Op* op) {
  const Op* head = op + op->immediate;
  --warp.fuel;
  if (std::exchange(warp.spinning, false)) return warp.suspend(head, Group::State::spinning);
  return warp.fuel > 0 ? head : warp.suspend(head);
}

// Lanes that were called from different places may have met here.
const Op* run_return(Warp& warp, const Op* /*op*/) {
  if (warp.frame == 0) return warp.end_lanes();
  const Kernel& kernel = warp.owner->kernel();
  constexpr Operand call_site{WarpState::return_slot, 4};
  const Slot& sites = *warp.at(call_site);
  for (LaneMask left = warp.active; left != 0;) {
    const std::uint32_t site = sites.lane[first_lane(left)];
    const LaneMask lanes = warp.vectors->lanes_equal(sites, site) & left;
    const Op* call = &kernel.ops[site];
    const unsigned frame =
        warp.frame - kernel.routines[static_cast<std::size_t>(call->immediate >> 32U)].slots;
    if (lanes == warp.live) {
      warp.activate(lanes, frame);
      return call + 1;
    }
    warp.park({call + 1, frame, lanes});
    left &= ~lanes;
  }
  warp.active = 0;
  return warp.suspend(nullptr);
}

const Op* run_missing(Warp& warp, const Op* op) {
  throw Failure(Cause::unavailable,
                fmt::format("The interpreter lacks {}{}, which is not your mistake.",
                            warp.owner->kernel().missing[static_cast<std::size_t>(op->immediate)],
                            on_line(warp.line_of(*op))))
      .with_detail(Detail::unsupported)
      .on_line(warp.line_of(*op));
}

bool decode_control(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  if (name == "bra") {
    builder.jump(builder.block_of(opcode[0]));
  } else if (name == "brx") {
    decode_jump_table(builder, opcode);
  } else if (name == "call") {
    decode_call(builder, opcode);
  } else if (name == "ret" || name == "exit" || name == "trap" || name == "brkpt") {
    const Run ending = name == "ret" ? run_return : run_exit;
    builder.emit(name == "trap" || name == "brkpt" ? run_trap : ending, Effect::none);
    builder.end_block();
  } else {
    return false;
  }
  opcode.take("uni");
  return true;
}

}  // namespace warpglass::ptx
