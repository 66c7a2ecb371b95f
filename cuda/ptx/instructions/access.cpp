#include "cuda/ptx/instructions/access.hpp"

#include <cstring>

#include "core/base/failure.hpp"
#include "cuda/ptx/block.hpp"

namespace warpglass::ptx {
namespace {

// Offsets within one part of an access have 31 bits.
constexpr std::int64_t reach = 1U << 30U;

[[noreturn]] void fault(const Warp& warp, const Op& op, const Fault& what) {
  warp.tell<const Instruction&, const Fault&>(&Observer::fault, op, what);
  constexpr std::array texts{"touches memory that is not there",
                             "uses an address that is no multiple of the value's size",
                             "writes to memory that can only be read"};
  throw Failure(Cause::failed, fmt::format("It {}, in {}.", texts[static_cast<std::size_t>(what.kind)],
                                           warp.thread_text(what.lane)))
      .on_line(warp.line_of(op));
}

std::uint64_t address_of(const Warp& warp, const Op& op, unsigned lane) {
  const std::uint64_t address = warp.value(op.sources[0], lane) + static_cast<std::uint64_t>(op.immediate);
  return op.form.has(Form::in_shared) ? window::shared | static_cast<std::uint32_t>(address) : address;
}

// Fails where a GPU would.
Place checked_place(const Warp& warp, const Op& op, unsigned lane, Use use, std::uint64_t address,
                    unsigned bytes) {
  const Place place = warp.owner->find(address);
  if (place.region == nullptr) fault(warp, op, {Fault::Kind::no_such_memory, lane, use, address});
  if ((address & (bytes - 1)) != 0) fault(warp, op, {Fault::Kind::misaligned, lane, use, address});
  if (use == Use::read) return place;
  if (place.region->space == Space::parameter || (place.segment != nullptr && place.segment->read_only))
    fault(warp, op, {Fault::Kind::read_only, lane, use, address, place.region});
  if (place.segment != nullptr && !place.segment->written.load(std::memory_order_relaxed))
    place.segment->written = true;
  return place;
}

bool lies_within(const Place& place, unsigned bytes, std::int64_t beyond) {
  return place.offset >= -beyond &&
         place.offset + bytes <= static_cast<std::int64_t>(place.region->bytes) + beyond;
}

// Calls `move` for each set of lanes that touch one region. An access outside every region is reported, and
// then reads zeros or writes nothing: a GPU does not notice most of them either.
template <class Move>
void for_each_part(Warp& warp, const Op& op, Use use, Move move) {
  const unsigned bytes = op.form.mode;
  const Slot* addresses = warp.at(op.sources[0]);
  Slot offsets;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled in below
  for (LaneMask left = warp.active; left != 0;) {
    const unsigned lane = first_lane(left);
    const std::uint64_t address = address_of(warp, op, lane);
    const Place place = checked_place(warp, op, lane, use, address, bytes);
    Access access{place.region, use,      bytes,       1U << lane, !lies_within(place, bytes, 0),
                  place.offset, &offsets, place.place, place.data};
    if (access.outside) {
      offsets = {};
      if (warp.observers.empty() && place.region->space <= Space::shared)
        warp.owner->grid().note_stray(
            *place.region,
            {{}, use, place.offset, warp.line_of(op), warp.block->number, warp.index * warp_size + lane});
    } else {
      access.origin = std::max<std::int64_t>(place.offset - reach, 0);
      const auto span =
          std::min(static_cast<std::int64_t>(place.region->bytes - bytes) - access.origin, 2 * reach - 1);
      const std::uint64_t base =
          address - static_cast<std::uint64_t>(op.immediate + place.offset - access.origin);
      access.lanes =
          left & warp.vectors->locate(addresses[0], op.form.has(Form::in_shared) ? nullptr : &addresses[1],
                                      base, static_cast<std::uint32_t>(span), bytes, offsets);
    }
    left &= ~access.lanes;
    warp.tell<const Instruction&, const Access&>(&Observer::access, op, access);
    const bool in_guard = place.segment != nullptr && place.segment->guard != 0 &&
                          lies_within(place, bytes, static_cast<std::int64_t>(place.segment->guard));
    move(access, access.outside && !in_guard ? nullptr : &place);
  }
}

// A thread's local memory lies across the slots, a word in each.
std::byte* local_byte(const Warp& warp, unsigned lane, std::size_t place) {
  return reinterpret_cast<std::byte*>(&warp.stack[place / 4].lane[lane]) + place % 4;
}

std::byte* byte_of(const Warp& warp, Operand operand, unsigned lane, unsigned byte) {
  return reinterpret_cast<std::byte*>(&warp.at(operand)[byte / 4].lane[lane]) + byte % 4;
}

template <bool Loading>
void move_local(const Warp& warp, const Access& access, Operand operand) {
  for_lanes(access.lanes, [&](unsigned lane) {
    const std::size_t start = access.place + static_cast<std::size_t>(access.offset(lane));
    const unsigned piece = access.bytes >= 4 && start % 4 == 0 ? 4 : 1;
    if (Loading && access.bytes < 4) warp.at(operand)->lane[lane] = 0;
    for (unsigned byte = 0; byte < access.bytes; byte += piece) {
      std::byte* in_memory = local_byte(warp, lane, start + byte);
      std::byte* in_register = byte_of(warp, operand, lane, byte);
      const auto [to, from] = Loading ? std::pair(in_register, in_memory) : std::pair(in_memory, in_register);
      if (piece == 4) std::memcpy(to, from, 4);
      if (piece == 1) *to = *from;
    }
  });
}

template <class Part>
void scatter_parts(std::byte* data, const Access& access, const Slot& values) {
  for_lanes(access.lanes, [&](unsigned lane) {
    const auto part = static_cast<Part>(values.lane[lane]);
    std::memcpy(data + access.offsets->lane[lane], &part, sizeof part);
  });
}

// The commonest atomic by far. Neighbouring lanes with one address share one of the processor's atomics.
void add_words(Warp& warp, const Op& op, const Access& access, std::byte* data) {
  const Slot& values = *warp.at(op.sources[1]);
  const bool other_threads_see_it = is_global(access.region->space);
  Slot before;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled in below
  for (LaneMask left = access.lanes; left != 0;) {
    const std::uint32_t offset = access.offsets->lane[first_lane(left)];
    const LaneMask from_here = left;
    std::uint32_t sum = 0;
    for (; left != 0 && access.offsets->lane[first_lane(left)] == offset; left &= left - 1)
      before.lane[first_lane(left)] = std::exchange(sum, sum + values.lane[first_lane(left)]);
    auto& word = *reinterpret_cast<std::uint32_t*>(data + offset);
    const std::uint32_t old =
        other_threads_see_it ? std::atomic_ref(word).fetch_add(sum) : std::exchange(word, word + sum);
    if (sum != 0) warp.owner->made_progress = true;
    if (op.result.bytes == 0) continue;
    if (sum == 0 && from_here == warp.active) warp.polled(op, reinterpret_cast<std::uintptr_t>(&word), old);
    for_lanes(from_here & ~left,
              [&](unsigned lane) { warp.at(op.result)->lane[lane] = old + before.lane[lane]; });
  }
}

template <class Word>
void update(Warp& warp, const Op& op, const Access& access, std::byte* data) {
  const bool other_threads_see_it = is_global(access.region->space);
  Form form = op.form;
  // Only the adder in the L2 cache flushes denormals.
  if (other_threads_see_it && form.type == Type::f32) form.flags |= Form::flush;
  for_lanes(access.lanes, [&](unsigned lane) {
    Word& word = *reinterpret_cast<Word*>(data + access.offsets->lane[lane]);
    const std::atomic_ref<Word> shared_word(word);
    Inputs inputs{0, warp.value(op.sources[1], lane), warp.value(op.sources[2], lane)};
    Word old = shared_word.load(std::memory_order_acquire);
    Word fresh = 0;
    do {
      inputs[0] = old;
      fresh = static_cast<Word>(op.scalar(form, inputs));
    } while (fresh != old && other_threads_see_it && !shared_word.compare_exchange_weak(old, fresh));
    if (!other_threads_see_it) word = fresh;
    if (fresh != old) warp.owner->made_progress = true;
    if (op.result.bytes == 0) return;
    if (fresh == old && lane == first_lane(warp.active))
      warp.polled(op, reinterpret_cast<std::uintptr_t>(&word), old);
    warp.set(op.result, lane, old);
  });
}

}  // namespace

const Op* run_load(Warp& warp, const Op* op) {
  Slot* result = warp.at(op->result);
  for_each_part(warp, *op, Use::read, [&](const Access& access, const Place* place) {
    if (place != nullptr && place->data == nullptr) {
      move_local<true>(warp, access, op->result);
      return;
    }
    for (unsigned word = 0; 4 * word < access.bytes; ++word) {
      if (place == nullptr) {
        result[word].lane[first_lane(access.lanes)] = 0;
      } else {
        warp.vectors->gather(place->data + access.origin + 4 * word, *access.offsets, access.bytes,
                             access.lanes, result[word]);
      }
    }
    if (op->ordering == Ordering::plain || place == nullptr) return;
    std::atomic_thread_fence(std::memory_order_acquire);
    const unsigned lane = first_lane(access.lanes);
    warp.polled(*op, reinterpret_cast<std::uintptr_t>(place->data + place->offset), result->lane[lane]);
  });
  return op + 1;
}

const Op* run_store(Warp& warp, const Op* op) {
  const Slot* values = warp.at(op->sources[1]);
  for_each_part(warp, *op, Use::write, [&](const Access& access, const Place* place) {
    if (place == nullptr) return;
    if (place->data == nullptr) {
      move_local<false>(warp, access, op->sources[1]);
      return;
    }
    std::byte* data = place->data + access.origin;
    if (access.bytes == 1) {
      scatter_parts<std::uint8_t>(data, access, *values);
      return;
    }
    if (access.bytes == 2) {
      scatter_parts<std::uint16_t>(data, access, *values);
      return;
    }
    for (unsigned word = 0; 4 * word < access.bytes; ++word)
      warp.vectors->scatter(data + 4 * word, *access.offsets, access.lanes, values[word]);
  });
  return op + 1;
}

const Op* run_atomic(Warp& warp, const Op* op) {
  for_each_part(warp, *op, Use::atomic, [&](const Access& access, const Place* place) {
    const unsigned lane = first_lane(access.lanes);
    if (place == nullptr && op->result.bytes != 0) warp.set(op->result, lane, 0);
    if (place == nullptr) return;
    if (place->data == nullptr)
      throw Failure(Cause::failed,
                    "It uses an atomic on a thread's own variable. Atomics work on global and shared memory.")
          .on_line(warp.line_of(*op));
    std::byte* data = place->data + access.origin;
    if (op->scalar == nullptr) {
      add_words(warp, *op, access, data);
      return;
    }
    if (access.bytes == 2) update<std::uint16_t>(warp, *op, access, data);
    if (access.bytes == 4) update<std::uint32_t>(warp, *op, access, data);
    if (access.bytes == 8) update<std::uint64_t>(warp, *op, access, data);
  });
  return op + 1;
}

std::uint64_t load_lane(Warp& warp, const Op& op, unsigned lane, std::uint64_t address, unsigned bytes) {
  static constexpr Slot no_offsets{};
  const Place place = checked_place(warp, op, lane, Use::read, address, bytes);
  const Access access{place.region, Use::read,   bytes,       1U << lane, !lies_within(place, bytes, 0),
                      place.offset, &no_offsets, place.place, place.data};
  warp.tell<const Instruction&, const Access&>(&Observer::access, op, access);
  std::uint64_t value = 0;
  for (unsigned i = 0; i < bytes && !access.outside; ++i) {
    const std::size_t at = static_cast<std::size_t>(place.offset) + i;
    value |= std::to_integer<std::uint64_t>(place.data != nullptr ? place.data[at]
                                                                  : *local_byte(warp, lane, place.place + at))
             << 8 * i;
  }
  return value;
}

void set_access(Op& op, const Address& address, unsigned bytes) {
  require(std::has_single_bit(bytes) && bytes <= 32);
  op.immediate = address.offset;
  op.form.mode = static_cast<std::uint8_t>(bytes);
  if (address.in_shared) op.form.flags |= Form::in_shared;
}

Op& emit_load(Builder& builder, Value result, const Address& from, unsigned bytes) {
  Op& op = builder.emit(run_load, Effect::load, result, {from.base});
  set_access(op, from, bytes);
  return op;
}

Op& emit_store(Builder& builder, const Address& to, Value value) {
  Op& op = builder.emit(run_store, Effect::store, {}, {to.base, value});
  set_access(op, to, value.bytes);
  return op;
}

bool take_is_shared(Opcode& opcode) {
  if (opcode.take_one_of({"shared", "shared::cta"})) return true;
  opcode.take_one_of({"global", "local", "const", "param", "param::entry", "param::func"});
  return false;
}

}  // namespace warpglass::ptx
