#include "core/analysis/checks/unset_checker.hpp"

#include <algorithm>
#include <cstring>

namespace warpglass {
namespace {

constexpr unsigned most_slots_in_operand = 33;

std::string name_at(const Frame& function, unsigned byte) {
  const auto found = std::ranges::find_if(function.variables, [&](const Frame::Variable& variable) {
    return byte - variable.first_byte < variable.bytes;
  });
  return found != function.variables.end() ? found->name : "";
}

}  // namespace

void UnsetChecker::SlotState::put(unsigned byte, LaneMask lanes, LaneMask unset) {
  bytes[byte] = (bytes[byte] & ~lanes) | (unset & lanes);
  any = bytes[0] | bytes[1] | bytes[2] | bytes[3];
}

void UnsetChecker::allocation(const Region& region) {
  global_[region.id] = PageBuffer::reserve(region.bytes + 1);
}

void UnsetChecker::copy(const Region& to, std::size_t to_offset, const Region* from, std::size_t from_offset,
                        std::size_t bytes) {
  const auto target = global_.find(to.id);
  if (target == global_.end() || target->second.size() == 0) return;
  auto* states = static_cast<std::uint8_t*>(target->second.data()) + to_offset;
  const auto source = from != nullptr ? global_.find(from->id) : global_.end();
  if (source != global_.end() && source->second.size() != 0) {
    std::memmove(states, static_cast<const std::uint8_t*>(source->second.data()) + from_offset, bytes);
  } else if (bytes == to.bytes) {
    global_.erase(target);
  } else {
    std::memset(states, is_set, bytes);
    partly_copied_.insert(to.id);
  }
}

void UnsetChecker::begin_block(const BlockState& block) {
  Block& state = blocks_[block];
  state.shared.assign(block.shared_bytes, never_written);
  state.stacks.resize(std::max<std::size_t>(state.stacks.size(), block.warps));
  for (auto& stack : state.stacks) {
    if (stack.size() < block.stack_slots) stack.resize(block.stack_slots);
  }
}

void UnsetChecker::enter(const WarpState& warp, const Frame& function) {
  blocks_[warp].functions[warp.frame] = &function;
  SlotState* frame = frame_of(warp);
  for (SlotState& slot : std::span(frame + function.first_variable, frame + function.end_of_variables)) {
    for (LaneMask& byte : slot.bytes) byte |= warp.active;
    slot.any |= warp.active;
    slot.origin = never_written;
  }
}

std::uint8_t UnsetChecker::number_of(const Origin& origin) {
  const auto key = [](const Origin& each) {
    return std::tie(each.line, each.computed, each.region.space, each.region.id, each.region.name);
  };
  const auto known = std::ranges::find(origins_.begin() + 2, origins_.end(), key(origin), key);
  if (known != origins_.end()) return static_cast<std::uint8_t>(known - origins_.begin());
  if (origins_.size() <= UINT8_MAX) origins_.push_back(origin);
  return static_cast<std::uint8_t>(origins_.size() - 1);
}

// The compiler copies variables about at lines of its own choosing, so theirs is the line that first
// computes.
std::uint8_t UnsetChecker::computed_from(std::uint8_t origin, int line) {
  if (origins_[origin].computed) return origin;
  Origin computed = origins_[origin];
  computed.computed = true;
  if (computed.region.space == Space::local) computed.line = line;
  return number_of(computed);
}

std::uint8_t UnsetChecker::origin_of_slot(const WarpState& warp, const Instruction& instruction,
                                          Operand operand, unsigned slot) {
  if (const std::uint8_t known = frame_of(warp)[slot].origin; known != never_written) return known;
  const Frame& function = *blocks_[warp].functions.at(warp.frame);
  std::string name = name_at(function, 4 * slot + operand.first_byte);
  if (name.empty() && instruction.effect == Effect::move)
    name = name_at(function, 4 * instruction.result.slot);
  return number_of({{Space::local, std::move(name)}, warp.line_of(instruction)});
}

UnsetChecker::Taint UnsetChecker::taint_of(const WarpState& warp, const Instruction& instruction,
                                           Operand operand, bool only_if_wholly) {
  if (operand.bytes == 0 || operand.constant) return {};
  const SlotState* frame = frame_of(warp);
  Taint taint;
  LaneMask wholly = warp.active;
  for (unsigned byte = operand.first_byte; byte < operand.first_byte + operand.bytes; ++byte) {
    const LaneMask unset = frame[operand.slot + byte / 4].bytes[byte % 4] & warp.active;
    if (unset != 0 && taint.lanes == 0)
      taint.origin = origin_of_slot(warp, instruction, operand, operand.slot + byte / 4);
    taint.lanes |= unset;
    wholly &= unset;
  }
  const Origin& origin = origins_[taint.origin];
  if (!only_if_wholly || origin.computed) return taint;
  // Setting the first bit-field of a variable masks the rest of its word.
  const bool is_masked = std::ranges::any_of(
      instruction.sources, [](Operand source) { return source.bytes != 0 && source.constant; });
  return {is_masked && origin.region.space == Space::local ? 0 : wholly, taint.origin};
}

void UnsetChecker::set_result(const WarpState& warp, Operand result, Taint taint) {
  for (SlotState& slot : std::span(frame_of(warp) + result.slot, result.slots())) {
    for (unsigned byte = 0; byte < 4; ++byte) slot.put(byte, warp.active, taint.lanes);
    if (taint.lanes != 0) slot.origin = taint.origin;
  }
}

void UnsetChecker::report(const WarpState& warp, const Instruction& instruction, Taint taint) {
  if (taint.lanes == 0) return;
  const Origin& origin = origins_[computed_from(taint.origin, warp.line_of(instruction))];
  log_->suspect(log_->note({Flaw::unset, origin.line, &origin.region}, warp, taint.lanes), warp, taint.lanes);
}

void UnsetChecker::instruction(const WarpState& warp, const Instruction& instruction) {
  SlotState* frame = frame_of(warp);
  LaneMask unset = 0;
  for (const Operand source : instruction.sources) {
    if (source.constant) continue;
    for (unsigned i = 0; 4 * i < source.bytes; ++i) unset |= frame[source.slot + i].any;
  }
  if ((unset & warp.active) != 0) {
    follow(warp, instruction);
    return;
  }
  const Operand result = instruction.result;
  const bool partly = instruction.effect == Effect::move && result.bytes < 4;
  for (unsigned i = 0; 4 * i < result.bytes; ++i) {
    SlotState& slot = frame[result.slot + i];
    if ((slot.any & warp.active) == 0) continue;
    for (unsigned byte = partly ? result.first_byte : 0;
         byte < (partly ? result.first_byte + result.bytes : 4U); ++byte)
      slot.bytes[byte] &= ~warp.active;
    slot.any = slot.bytes[0] | slot.bytes[1] | slot.bytes[2] | slot.bytes[3];
  }
}

// Some source is unset.
void UnsetChecker::follow(const WarpState& warp, const Instruction& instruction) {
  const auto& sources = instruction.sources;
  const auto taint_of_source = [&](std::size_t i) {
    return taint_of(warp, instruction, sources[i], instruction.effect == Effect::pick_bits);
  };
  Taint taint;
  const auto add = [&](Taint more) {
    taint = {taint.lanes | more.lanes, taint.lanes != 0 ? taint.origin : more.origin};
  };
  switch (instruction.effect) {
    case Effect::move: move(warp, instruction); return;
    // A function such as sinf() branches and looks into tables, but its result may still be thrown away.
    case Effect::branch:
    case Effect::load:
      if (instruction.line != 0) report(warp, instruction, taint_of_source(0));
      break;
    case Effect::store:
    case Effect::atomic: report(warp, instruction, taint_of_source(0)); break;
    case Effect::shuffle: return;
    case Effect::select: {
      LaneMask first = 0;
      for_lanes(warp.active, [&](unsigned lane) {
        first |= static_cast<LaneMask>(warp.value(sources[2], lane) != 0) << lane;
      });
      add({taint_of_source(0).lanes & first, taint_of_source(0).origin});
      add({taint_of_source(1).lanes & ~first, taint_of_source(1).origin});
      add(taint_of_source(2));
      break;
    }
    default:
      for (std::size_t i = 0; i < sources.size(); ++i) add(taint_of_source(i));
  }
  if (taint.lanes != 0) taint.origin = computed_from(taint.origin, warp.line_of(instruction));
  set_result(warp, instruction.result, taint);
}

void UnsetChecker::move(const WarpState& warp, const Instruction& instruction) {
  const Operand from = instruction.sources[0];
  const Operand to = instruction.result;
  SlotState* frame = frame_of(warp);
  std::array<SlotState, most_slots_in_operand> before;
  for (unsigned i = 0; i < from.slots(); ++i) {
    before[i] = frame[from.slot + i];
    if ((before[i].any & warp.active) != 0)
      before[i].origin = origin_of_slot(warp, instruction, from, from.slot + i);
  }
  for (unsigned i = 0; i < to.bytes; ++i) {
    const SlotState& source = before[(from.first_byte + i) / 4];
    const LaneMask unset = i < from.bytes ? source.bytes[(from.first_byte + i) % 4] & warp.active : 0;
    SlotState& target = frame[to.slot + (to.first_byte + i) / 4];
    target.put((to.first_byte + i) % 4, warp.active, unset);
    if (unset != 0) target.origin = source.origin;
  }
}

void UnsetChecker::shuffle(const WarpState& warp, const Instruction& by, const Slot& sources) {
  const Taint offered = taint_of(warp, by, by.sources[0]);
  Taint taken{0, offered.origin};
  if (offered.lanes != 0)
    for_lanes(warp.active, [&](unsigned lane) {
      taken.lanes |= static_cast<LaneMask>(has_lane(offered.lanes, sources.lane[lane])) << lane;
    });
  set_result(warp, by.result, {});
  set_result(warp, {by.result.slot, 4}, taken);
}

// These two take the states from the access's origin on.
bool UnsetChecker::are_all_set(const std::uint8_t* states, const Access& access) {
  std::uint32_t differences = 0;
  for_lanes(access.lanes, [&](unsigned lane) {
    const std::uint8_t* first = states + access.offsets->lane[lane];
    if (access.bytes < 4) differences |= (first[0] ^ is_set) | (first[access.bytes - 1] ^ is_set);
    for (unsigned byte = 0; byte + 4 <= access.bytes; byte += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, first + byte, 4);
      differences |= word ^ word_is_set;
    }
  });
  return differences == 0;
}

void UnsetChecker::set_all(std::uint8_t* states, const Access& access) {
  for_lanes(access.lanes, [&](unsigned lane) {
    std::uint8_t* first = states + access.offsets->lane[lane];
    if (access.bytes < 4) first[0] = first[access.bytes - 1] = is_set;
    for (unsigned byte = 0; byte + 4 <= access.bytes; byte += 4) std::memcpy(first + byte, &word_is_set, 4);
  });
}

// `states` is null for local memory, whose states are those of its slots.
void UnsetChecker::load(const WarpState& warp, const Instruction& by, const Access& access,
                        const std::uint8_t* states) {
  SlotState* frame = frame_of(warp);
  const SlotState* stack = frame - warp.frame;
  if (states != nullptr && are_all_set(states + access.place + access.origin, access)) return;
  std::uint8_t first_read = never_written;
  for_lanes(access.lanes, [&](unsigned lane) {
    const std::size_t start = access.place + static_cast<std::size_t>(access.offset(lane));
    for (unsigned byte = 0; byte < access.bytes; ++byte) {
      const std::size_t at = start + byte;
      std::uint8_t state = is_set;
      if (states != nullptr) state = states[at];
      if (states == nullptr && has_lane(stack[at / 4].bytes[at % 4], lane)) state = stack[at / 4].origin;
      if (state == is_set) continue;
      if (state == never_written && first_read == never_written)
        first_read = number_of({*access.region, warp.line_of(by)});
      if (state == never_written) state = first_read;
      if (by.effect == Effect::print) {
        report(warp, by, {1U << lane, state});
        return;
      }
      frame[by.result.slot + byte / 4].put(byte % 4, 1U << lane, all_lanes);
      frame[by.result.slot + byte / 4].origin = state;
    }
  });
}

void UnsetChecker::store(const WarpState& warp, const Instruction& by, const Access& access,
                         std::uint8_t* states) {
  const Operand value = by.sources[1];
  const Space space = access.region->space;
  const Taint taint = taint_of(warp, by, value);
  // A program's buffers may hold padding, which kernels copy. That never comes from these two places.
  const Region& from = origins_[taint.origin].region;
  const bool is_no_padding =
      from.space == Space::scratch ? partly_copied_.contains(from.id) : from.space == Space::shared;
  const bool is_result = space == Space::output || (is_no_padding && log_->is_output(space));
  if (is_global(space) && (is_result || origins_[taint.origin].computed))
    report(warp, by, {taint.lanes & access.lanes, taint.origin});
  if (states == nullptr && space != Space::local) return;
  if (states != nullptr && taint.lanes == 0) {
    set_all(states + access.place + access.origin, access);
    return;
  }
  SlotState* frame = frame_of(warp);
  SlotState* stack = frame - warp.frame;
  for_lanes(access.lanes, [&](unsigned lane) {
    const std::size_t start = access.place + static_cast<std::size_t>(access.offset(lane));
    for (unsigned byte = 0; byte < access.bytes; ++byte) {
      const std::size_t at = start + byte;
      const bool unset =
          has_lane(taint.lanes, lane) && has_lane(frame[value.slot + byte / 4].bytes[byte % 4], lane);
      if (states != nullptr) {
        states[at] = unset ? taint.origin : std::uint8_t{is_set};
      } else if (unset || has_lane(stack[at / 4].any, lane)) {
        stack[at / 4].put(at % 4, 1U << lane, unset ? all_lanes : 0);
        if (unset) stack[at / 4].origin = taint.origin;
      }
    }
  });
}

// An atomic computes with what the place holds.
void UnsetChecker::update(const WarpState& warp, const Instruction& by, const Access& access,
                          std::uint8_t* states) {
  const Taint operand = taint_of(warp, by, by.sources[1]);
  const int line = warp.line_of(by);
  for_lanes(access.lanes, [&](unsigned lane) {
    const std::span<std::uint8_t> place(
        states != nullptr ? states + access.place + access.offset(lane) : nullptr,
        states != nullptr ? access.bytes : 0);
    const auto unset = std::ranges::find_if(place, [](std::uint8_t state) { return state != is_set; });
    std::uint8_t state = has_lane(operand.lanes, lane) ? operand.origin : std::uint8_t{is_set};
    if (unset != place.end() && by.ordering != Ordering::exchange)
      state = *unset != never_written ? *unset : number_of({*access.region, line});
    if (state != is_set) state = computed_from(state, line);
    if (state != is_set && is_global(access.region->space))
      report(warp, by, {1U << lane, std::exchange(state, is_set)});
    std::ranges::fill(place, state);
  });
}

void UnsetChecker::access(const WarpState& warp, const Instruction& by, const Access& access) {
  const Space space = access.region->space;
  if (access.outside || space == Space::constant || space == Space::parameter) return;
  std::uint8_t* states = space == Space::shared ? blocks_[warp].shared.data() : nullptr;
  if (const auto tracked = is_global(space) ? global_.find(access.region->id) : global_.end();
      tracked != global_.end())
    states = static_cast<std::uint8_t*>(tracked->second.data());
  if (access.use == Use::write) {
    store(warp, by, access, states);
    return;
  }
  if (access.use == Use::atomic) {
    update(warp, by, access, states);
    return;
  }
  if (states != nullptr || space == Space::local) load(warp, by, access, states);
}

}  // namespace warpglass
