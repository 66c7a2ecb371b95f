// Loads, stores, atomics, fences and asynchronous copies.
#include "cuda/ptx/block.hpp"
#include "cuda/ptx/instructions/access.hpp"
#include "cuda/ptx/instructions/scalars.hpp"

namespace warpglass::ptx {
namespace {

using Kind = Argument::Kind;

const Op* run_nothing(Warp& /*warp*/, const Op* op) { return op + 1; }

const Op* run_fence(Warp& /*warp*/, const Op* op) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return op + 1;
}

const Op* run_sleep(Warp& warp, const Op* op) {
  warp.spinning = true;
  return op + 1;
}

const Op* run_await_copies(Warp& warp, const Op* op) {
  warp.tell<unsigned>(&Observer::await_copies, static_cast<unsigned>(op->immediate));
  return op + 1;
}

// Loads only as many bytes as the second source says, and fills the rest with zeros.
const Op* run_partial_load(Warp& warp, const Op* op) {
  const LaneMask all = warp.active;
  LaneMask whole = 0;
  for_lanes(all, [&](unsigned lane) {
    const std::uint64_t bytes = warp.value(op->sources[1], lane);
    whole |= static_cast<LaneMask>(bytes >= op->form.mode) << lane;
    if (bytes >= op->form.mode) return;
    Slot* result = warp.at(op->result);
    for (unsigned word = 0; word < op->result.slots(); ++word) result[word].lane[lane] = 0;
    const std::uint64_t address =
        warp.value(op->sources[0], lane) + static_cast<std::uint64_t>(op->immediate);
    for (unsigned i = 0; i < bytes; ++i)
      result[i / 4].lane[lane] |= static_cast<std::uint32_t>(load_lane(warp, *op, lane, address + i, 1))
                                  << 8 * (i % 4);
  });
  warp.activate(whole, warp.frame);
  run_load(warp, op);
  warp.activate(all, warp.frame);
  return op + 1;
}

void drop_scope_and_hints(Opcode& opcode) {
  opcode.drop({"cta", "cluster", "gpu", "sys", "weak", "nc", "ca", "cs", "lu", "wb", "wt"});
  while (!opcode.take_starting("L1::").empty() || !opcode.take_starting("L2::").empty()) {
  }
}

Ordering take_ordering(Builder& builder, Opcode& opcode) {
  drop_scope_and_hints(opcode);
  // These two go past the SM's own cache, as a volatile access does.
  if (opcode.take_one_of({"volatile", "cg", "cv"})) return Ordering::is_volatile;
  const auto semantics = opcode.take_one_of({"release", "acq_rel", "relaxed", "acquire"});
  if (semantics && *semantics < 2) builder.emit(run_fence, Effect::fence);
  return semantics ? Ordering::relaxed : Ordering::plain;
}

unsigned take_vector_length(Opcode& opcode) {
  const auto length = opcode.take_one_of({"v2", "v4", "v8"});
  return length ? 2U << *length : 1;
}

void decode_load(Builder& builder, Opcode& opcode) {
  const Ordering ordering = take_ordering(builder, opcode);
  const bool shared = take_is_shared(opcode);
  const Type type = opcode.take_type();
  const unsigned bytes = size_of(type) * take_vector_length(opcode);
  require(bytes != 0);
  if (const auto known = builder.in_frame(opcode[1], bytes)) {
    builder.unpack(opcode[0], type, *known);
    return;
  }
  const Address address = builder.address(opcode[1], shared);
  if (opcode[0].kind == Kind::name) {
    const Value result = builder.target(opcode[0], bytes);
    if (result.bytes == bytes || (result.bytes <= 4 && !is_signed(type))) {
      emit_load(builder, result, address, bytes).ordering = ordering;
      builder.note_repeated_load();
      return;
    }
  }
  const Value loaded = builder.temporary(bytes);
  emit_load(builder, loaded, address, bytes).ordering = ordering;
  builder.note_repeated_load();
  builder.unpack(opcode[0], type, loaded);
}

void decode_store(Builder& builder, Opcode& opcode) {
  const Ordering ordering = take_ordering(builder, opcode);
  const bool shared = take_is_shared(opcode);
  const Value value = builder.packed(opcode[1], opcode.take_type());
  take_vector_length(opcode);
  if (const auto known = builder.in_frame(opcode[0], value.bytes); known && !known->constant) {
    builder.assign(*known, value);
    return;
  }
  emit_store(builder, builder.address(opcode[0], shared), value).ordering = ordering;
}

std::pair<Scalar, Ordering> take_atomic_operation(Opcode& opcode, Type type) {
  if (opcode.take("cas"))
    return {[](const Form&, const Inputs& in) { return in[0] == in[1] ? in[2] : in[0]; },
            Ordering::compare_and_swap};
  if (opcode.take("exch")) return {[](const Form&, const Inputs& in) { return in[1]; }, Ordering::exchange};
  if (opcode.take("inc"))
    return {[](const Form&, const Inputs& in) { return in[0] >= in[1] ? 0 : in[0] + 1; }, Ordering::relaxed};
  if (opcode.take("dec"))
    return {[](const Form&, const Inputs& in) { return in[0] == 0 || in[0] > in[1] ? in[1] : in[0] - 1; },
            Ordering::relaxed};
  for (const std::string_view name : {"add", "min", "max", "and", "or", "xor"}) {
    if (opcode.take(name)) return {find_scalar_op(name, type).function, Ordering::relaxed};
  }
  throw Unsupported();
}

std::uint64_t add_pairs(const Form& form, const Inputs& inputs) {
  return for_both_halves(find_scalar_op("add", form.type).function, form, inputs);
}

void decode_atomic(Builder& builder, Opcode& opcode) {
  const bool returns = opcode.mnemonic == "atom";
  take_ordering(builder, opcode);
  const bool shared = take_is_shared(opcode);
  const Type type = opcode.take_type();
  const unsigned each = size_of(type);
  const unsigned count = take_vector_length(opcode);
  opcode.take("noftz");
  const auto [function, ordering] = take_atomic_operation(opcode, type);
  require(each >= 2 && each <= 8 && (count == 1 || each >= 4));
  const Address address = builder.address(opcode[returns], shared);
  const Value values = builder.packed(opcode[1 + returns], type);
  const Value other =
      ordering == Ordering::compare_and_swap ? builder.read(opcode[2 + returns], type) : builder.constant(0);
  require(values.bytes == count * each &&
          (!is_pair(type) || function == find_scalar_op("add", type).function));
  const Value old = returns ? builder.temporary(count * each) : Value{};
  for (unsigned i = 0; i < count; ++i) {
    Op& op = builder.emit(run_atomic, Effect::atomic, returns ? old.part(i * each, each) : old,
                          {address.base, values.part(i * each, each), other});
    op.form.type = type;
    op.ordering = ordering;
    op.scalar = is_pair(type) ? add_pairs : function;
    if ((type == Type::u32 || type == Type::s32) && function == find_scalar_op("add", type).function)
      op.scalar = nullptr;
    op.arithmetic = is_float(type) ? 1 : 0;
    set_access(op, {address.base, address.offset + i * each, address.in_shared}, each);
  }
  if (returns) builder.unpack(opcode[0], type, old);
}

// The bytes move at once. The observers are told when the thread waits for them.
void decode_copy(Builder& builder, Opcode& opcode) {
  require(opcode.take("async"));
  const bool waits_for_all = opcode.take("wait_all");
  if (waits_for_all || opcode.take("commit_group")) builder.emit(run_nothing, Effect::commit_copies);
  if (waits_for_all || opcode.take("wait_group"))
    builder.emit(run_await_copies, Effect::none).immediate =
        waits_for_all ? 0 : static_cast<std::int64_t>(opcode[0].value);
  if (opcode.size() < 3) return;
  const bool has_policy = opcode.take("L2::cache_hint");
  drop_scope_and_hints(opcode);
  opcode.take("cg");
  require(take_is_shared(opcode) && opcode.take("global") && opcode[2].value >= 4 && opcode[2].value <= 16);
  const auto bytes = static_cast<unsigned>(opcode[2].value);
  const Value data = builder.temporary(bytes);
  const Address from = builder.address(opcode[1], false);
  if (opcode.size() == 3U + has_policy) {
    emit_load(builder, data, from, bytes);
  } else {
    Value size = builder.read(opcode[3], Type::u32);
    if (builder.is_predicate(opcode[3]))
      size = builder.compute("selp.b32", builder.temporary(4),
                             {builder.constant(0), builder.constant(bytes), size});
    set_access(builder.emit(run_partial_load, Effect::load, data, {from.base, size}), from, bytes);
  }
  emit_store(builder, builder.address(opcode[0], true), data).ordering = Ordering::asynchronous;
}

// Hints to the caches change no result.
bool decode_hint(Builder& builder, Opcode& opcode) {
  constexpr std::array<std::string_view, 6> hints{"prefetch",     "prefetchu",      "applypriority",
                                                  "createpolicy", "griddepcontrol", "pmevent"};
  if (std::ranges::find(hints, opcode.mnemonic) == hints.end()) return false;
  drop_scope_and_hints(opcode);
  opcode.drop(
      {"global", "local", "L1", "L2", "fractional", "range", "b64", "wait", "launch_dependents", "mask"});
  if (opcode.mnemonic == "createpolicy") builder.assign(builder.target(opcode[0], 8), builder.constant(0, 8));
  return true;
}

}  // namespace

bool decode_memory(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  if (name == "ld" || name == "ldu") {
    decode_load(builder, opcode);
  } else if (name == "st") {
    decode_store(builder, opcode);
  } else if (name == "atom" || name == "red") {
    decode_atomic(builder, opcode);
  } else if (name == "membar" || name == "fence") {
    opcode.drop({"cta", "cluster", "gl", "gpu", "sys", "sc", "acq_rel", "acquire", "release"});
    builder.emit(run_fence, Effect::fence);
  } else if (name == "cp") {
    decode_copy(builder, opcode);
  } else if (name == "nanosleep") {
    opcode.take_type();
    builder.emit(run_sleep, Effect::none);
  } else {
    return decode_hint(builder, opcode);
  }
  return true;
}

}  // namespace warpglass::ptx
