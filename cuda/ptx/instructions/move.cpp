// Moves, special registers, and conversions of addresses.
#include "core/base/timing.hpp"
#include "cuda/ptx/block.hpp"
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {
namespace {

using Kind = Argument::Kind;

constexpr std::array<unsigned Dim3::*, 3> axes{&Dim3::x, &Dim3::y, &Dim3::z};

const Op* run_thread_index(Warp& warp, const Op* op) {
  warp.vectors->store(warp, *warp.at(op->result), warp.thread_index[op->form.mode]);
  return op + 1;
}

const Op* run_shape(Warp& warp, const Op* op) {
  const Launch& launch = warp.owner->grid().launch();
  const std::array<const Dim3*, 3> shapes{&warp.owner->index, &launch.block, &launch.grid};
  warp.fill(op->result, shapes[static_cast<std::size_t>(op->immediate)]->*axes[op->form.mode]);
  return op + 1;
}

struct Special {
  std::string_view name;
  unsigned bytes;
  std::uint64_t (*value)(const Warp&, unsigned lane);
};

std::uint64_t nanoseconds(const Warp& /*warp*/, unsigned /*lane*/) {
  return static_cast<std::uint64_t>(now_us() * 1e3);
}
std::uint64_t cycles(const Warp& warp, unsigned /*lane*/) {
  return 4 * static_cast<std::uint64_t>(warp.steps);
}

constexpr unsigned multiprocessors = 16;

constexpr std::array<Special, 19> specials{{
    {"%envreg1", 4,
     [](const Warp& warp, unsigned) { return warp.owner->grid().memory().grid_workspace >> 32U; }},
    {"%envreg2", 4, [](const Warp& warp, unsigned) { return warp.owner->grid().memory().grid_workspace; }},
    {"%laneid", 4, [](const Warp&, unsigned lane) -> std::uint64_t { return lane; }},
    {"%lanemask_eq", 4, [](const Warp&, unsigned lane) -> std::uint64_t { return 1U << lane; }},
    {"%lanemask_lt", 4, [](const Warp&, unsigned lane) { return low_bits(lane); }},
    {"%lanemask_le", 4, [](const Warp&, unsigned lane) { return low_bits(lane + 1); }},
    {"%lanemask_gt", 4, [](const Warp&, unsigned lane) { return ~low_bits(lane + 1); }},
    {"%lanemask_ge", 4, [](const Warp&, unsigned lane) { return ~low_bits(lane); }},
    {"%warpid", 4, [](const Warp& warp, unsigned) -> std::uint64_t { return warp.index; }},
    {"%nwarpid", 4, [](const Warp&, unsigned) -> std::uint64_t { return 64; }},
    {"%smid", 4,
     [](const Warp& warp, unsigned) -> std::uint64_t { return warp.block->number % multiprocessors; }},
    {"%nsmid", 4, [](const Warp&, unsigned) -> std::uint64_t { return multiprocessors; }},
    {"%dynamic_smem_size", 4,
     [](const Warp& warp, unsigned) -> std::uint64_t { return warp.owner->grid().launch().shared_bytes; }},
    {"%total_smem_size", 4,
     [](const Warp& warp, unsigned) -> std::uint64_t { return warp.block->shared_bytes; }},
    {"%activemask", 4, [](const Warp& warp, unsigned) -> std::uint64_t { return warp.active; }},
    {"%clock", 4, cycles},
    {"%clock64", 8, cycles},
    {"%globaltimer", 8, nanoseconds},
    {"%globaltimer_lo", 4, nanoseconds},
}};

const Op* run_special(Warp& warp, const Op* op) {
  const Special& special = specials[op->form.mode];
  for_lanes(warp.active, [&](unsigned lane) { warp.set(op->result, lane, special.value(warp, lane)); });
  // That brings the count of instructions up to date, so that a loop which waits for the clock ends.
  return special.value == cycles ? warp.suspend(op + 1) : op + 1;
}

const Op* run_is_space(Warp& warp, const Op* op) {
  for_lanes(warp.active, [&](unsigned lane) {
    const std::uint64_t address = warp.value(op->sources[0], lane);
    const Segment* segment = warp.owner->grid().memory().find(address);
    const bool constant = segment != nullptr && segment->space == Space::constant;
    const std::array is{window::is_shared(address), window::is_local(address), constant,
                        window::is_parameter(address),
                        !constant && !window::is_shared(address) && !window::is_local(address)};
    warp.set(op->result, lane, is[op->form.mode] ? ~0U : 0);
  });
  return op + 1;
}

// In the order of run_is_space().
std::uint8_t take_space(Opcode& opcode) {
  if (opcode.take_one_of({"shared::cta", "shared::cluster"})) return 0;
  const auto space = opcode.take_one_of({"shared", "local", "const", "param", "global"});
  require(space.has_value());
  return *space;
}

// Only shared memory has addresses of its own. All others are generic from the start.
void decode_address_conversion(Builder& builder, Opcode& opcode) {
  const bool to_space = opcode.take("to");
  const bool shared = take_space(opcode) == 0;
  require(opcode.take_type() == Type::u64);
  if (builder.is_frame_pointer(opcode[0])) return;
  const Value from = builder.read(opcode[1], Type::u64);
  const Value to = builder.target(opcode[0], 8);
  if (!shared) {
    builder.assign(to, from);
    return;
  }
  builder.assign(to, from.part(0, 4));
  if (!to_space) builder.assign(to.part(4, 4), builder.constant(window::shared >> 32U));
}

Type bits_type(std::size_t bytes) {
  for (const Type type : {Type::b8, Type::b16, Type::b32, Type::b64}) {
    if (size_of(type) == bytes) return type;
  }
  throw Unsupported();
}

void decode_mov(Builder& builder, Opcode& opcode) {
  const Type type = opcode.take_type();
  const Argument& to = opcode[0];
  const Argument& from = opcode[1];
  if (builder.is_frame_pointer(to)) return;
  // Every kernel starts with several of these.
  if (size_of(type) == 4 && to.kind == Kind::name && from.name.find("id.") != std::string_view::npos) {
    const Value result = builder.target(to, 4);
    if (result.bytes == 4 && read_special_register(builder, from.name, result)) return;
  }
  const std::size_t parts = std::max({to.items.size(), from.items.size(), std::size_t{1}});
  const Type part = parts == 1 ? type : bits_type(size_of(type) / parts);
  const Value value = from.kind == Kind::list ? builder.packed(from, part) : builder.read(from, type);
  builder.unpack(to, to.kind == Kind::list ? part : type, value);
}

}  // namespace

const Op* run_local_address(Warp& warp, const Op* op) {
  warp.fill(op->result,
            static_cast<std::uint64_t>(op->immediate) + (std::uint64_t{warp.frame} << window::frame_shift));
  return op + 1;
}

std::optional<Value> read_special_register(Builder& builder, std::string_view name, Value into) {
  // Cooperative groups keep their scratch space there.
  if (name == "%reserved_smem_offset_1") return builder.linker().reserved_shared_address();
  if (name == "WARP_SZ") return builder.constant(warp_size);
  constexpr std::array<std::string_view, 4> shapes{"%ctaid.", "%ntid.", "%nctaid.", "%tid."};
  const auto* const shape = std::ranges::find(shapes, name.substr(0, name.size() - 1));
  if (shape != shapes.end() && name.back() >= 'x' && name.back() <= 'z') {
    const Value result = into.bytes == 4 ? into : builder.temporary(4);
    Op& op = builder.emit(*shape == "%tid." ? run_thread_index : run_shape, Effect::compute, result);
    op.immediate = shape - shapes.begin();
    op.form.mode = static_cast<std::uint8_t>(name.back() - 'x');
    return result;
  }
  const auto* const special = std::ranges::find(specials, name, &Special::name);
  if (special == specials.end()) return std::nullopt;
  const Value result = builder.temporary(special->bytes);
  builder.emit(run_special, Effect::compute, result).form.mode =
      static_cast<std::uint8_t>(special - specials.begin());
  return result;
}

bool decode_move(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  if (name == "mov") {
    decode_mov(builder, opcode);
  } else if (name == "cvta") {
    decode_address_conversion(builder, opcode);
  } else if (name == "isspacep") {
    const Value address = builder.read(opcode[1], Type::u64);
    builder.emit(run_is_space, Effect::compute, builder.target(opcode[0], 4), {address}).form.mode =
        take_space(opcode);
  } else if (name == "activemask") {
    builder.unpack(opcode[0], opcode.take_type(), *read_special_register(builder, "%activemask"));
  } else if (name == "add" && builder.is_frame_pointer(opcode[1]) && opcode[2].kind == Kind::integer) {
    builder.unpack(opcode[0], opcode.take_type(), builder.address_in_frame(opcode[2].value));
  } else {
    return false;
  }
  return true;
}

}  // namespace warpglass::ptx
