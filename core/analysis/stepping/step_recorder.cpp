#include "core/analysis/stepping/step_recorder.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace warpglass {
namespace {

constexpr const char* unnamed_shared = "shared memory";

std::uint64_t bytes_in_lane(const Slot* bank, std::size_t byte, std::size_t bytes, unsigned lane) {
  std::uint64_t value = 0;
  for (std::size_t done = 0; done < bytes;) {
    const std::size_t at = byte + done;
    value |= std::uint64_t{bank[at / 4].lane[lane] >> 8 * (at % 4)} << 8 * done;
    done += 4 - at % 4;
  }
  return bytes < 8 ? value & ((std::uint64_t{1} << 8 * bytes) - 1) : value;
}

template <class Write>
void add_pending(std::vector<Write>& writes, Write fresh) {
  for (Write& old : writes) {
    if (old.track != fresh.track) continue;
    const bool same = old.bank == fresh.bank && old.byte == fresh.byte;
    const LaneMask taken = same ? old.lanes : old.lanes & fresh.lanes;
    fresh.assigned = (fresh.assigned & fresh.lanes) | (old.assigned & taken);
    fresh.lanes |= taken;
    old.lanes &= ~taken;
  }
  std::erase_if(writes, [](const Write& old) { return old.lanes == 0; });
  writes.push_back(fresh);
}

}  // namespace

void StepRecorder::begin_block(const BlockState& block) {
  block_ = &block;
  warps_.resize(block.warps);
}

bool StepRecorder::follows(const WarpState& warp) const {
  return record_->request.only_warp.value_or(warp.index) == warp.index;
}

void StepRecorder::end_block(const BlockState& /*block*/) { pause_warp(); }

StepRecorder::Call& StepRecorder::push_call(const WarpState& warp, const Frame& function) {
  VariableTracks& tracks = tracks_.try_emplace({&function, warp.frame}, function, *record_).first->second;
  return warps_[warp.index].calls.emplace_back(Call{&tracks, warp.frame});
}

void StepRecorder::enter(const WarpState& warp, const Frame& function) {
  if (!follows(warp) || function.line == 0) return;
  functions_[function.first_statement] = &function;
  std::vector<Call>& calls = warps_[warp.index].calls;
  for (; !calls.empty() && calls.back().frame >= warp.frame; calls.pop_back()) end_line(calls.back());
  Call& call = push_call(warp, function);
  for (const auto& place : call.tracks->parameters())
    add_pending(call.writes, {place.track, warp.active, warp.banks[1], place.byte, place.local->symbol});
  for (const auto& place : call.tracks->places()) {
    const bool is_argument = place.byte < 4 * function.first_variable;
    if (is_argument || warp.frame != 0)
      add_pending(call.writes, {place.track, warp.active, is_argument ? warp.banks[0] : nullptr,
                                is_argument ? place.byte : 0, place.local->symbol});
  }
}

// Lanes that wait in a function let the others run, so this may be another call than the last.
StepRecorder::Call& StepRecorder::call_at(const WarpState& warp, const Instruction& instruction) {
  std::vector<Call>& calls = warps_[warp.index].calls;
  for (; !calls.empty() && calls.back().frame >= warp.frame; calls.pop_back()) {
    if (calls.back().frame == warp.frame && calls.back().tracks->holds(instruction)) return calls.back();
    end_line(calls.back());
  }
  return push_call(warp, *std::prev(functions_.upper_bound(instruction.statement))->second);
}

void StepRecorder::advance(Call& call, const WarpState& warp, const Instruction& instruction) {
  const bool same_line = call.step.line == instruction.line;
  // A loop on one line comes back to code that this step has run.
  const bool loops = same_line && &instruction <= call.latest && &instruction >= call.lowest;
  if (!same_line || loops) {
    end_line(call);
    call.step = {instruction.line, 0, 0, static_cast<std::uint16_t>(warp.index)};
    call.resumed = false;
    call.lowest = &instruction;
  }
  call.lowest = std::min(call.lowest, &instruction);
  call.latest = &instruction;
  call.step.active |= warp.active;
}

void StepRecorder::instruction(const WarpState& warp, const Instruction& instruction) {
  if (!follows(warp)) return;
  if (warp.index != running_) {
    pause_warp();
    running_ = warp.index;
  }
  warps_[warp.index].sources.compute(warp, instruction);
  if (instruction.line == 0) return;
  Call& call = call_at(warp, instruction);
  if (!instruction.is_glue) advance(call, warp, instruction);
  const Operand result = instruction.result;
  if (result.bytes != 0)
    note_write(warp, instruction, warp.active, 4 * (warp.frame + result.slot) + result.first_byte,
               result.bytes);
}

void StepRecorder::note_write(const WarpState& warp, const Instruction& by, LaneMask lanes,
                              std::size_t byte_in_stack, std::size_t bytes) {
  std::vector<Call>& calls = warps_[warp.index].calls;
  const auto owner = std::ranges::find_if(std::views::reverse(calls),
                                          [&](const Call& call) { return 4 * call.frame <= byte_in_stack; });
  if (owner == calls.rend()) return;
  const Slot* bank = warp.banks[0] - warp.frame + owner->frame;
  for (const auto& place : owner->tracks->overlapping(byte_in_stack - 4 * owner->frame, bytes))
    add_pending(calls.back().writes, {place.track, lanes, bank, place.byte, place.local->symbol,
                                      owner->tracks->may_only_move(by, place.track) ? 0 : lanes});
}

void StepRecorder::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (!follows(warp) || warps_[warp.index].calls.empty() || by.effect == Effect::print) return;
  const Space space = access.region->space;
  if (space == Space::local && access.use != Use::read && !access.outside) {
    for_lanes(access.lanes, [&](unsigned lane) {
      note_write(warp, by, 1U << lane, access.place + static_cast<std::size_t>(access.offset(lane)),
                 access.bytes);
    });
  }
  if (space > Space::shared) return;

  std::array<std::uint64_t, warp_size> offsets{};
  for_lanes(access.lanes,
            [&](unsigned lane) { offsets[lane] = static_cast<std::uint64_t>(access.offset(lane)); });
  Call& call = warps_[warp.index].calls.back();
  const std::uint32_t array = array_of(*access.region);
  const RecordedAccess& made = call.accesses.emplace_back(
      RecordedAccess{0, array, access.lanes, static_cast<std::uint16_t>(access.bytes), access.use,
                     access.outside, record_->pack(offsets, access.lanes)});
  if (space == Space::shared && !access.outside) {
    record_->arrays[array].place = access.place;
    shared_memory_ = access.data - access.place;
    if (access.use == Use::read) warps_[warp.index].sources.load(warp, by, access, made.offsets);
    if (access.use != Use::read) note_shared_write(warp, by, access);
  }
  stop_if_full(call.accesses.size() * sizeof made + call.shared_writes.size() * sizeof(SharedWrite));
}

void StepRecorder::note_shared_write(const WarpState& warp, const Instruction& by, const Access& access) {
  WarpRecord& own = warps_[warp.index];
  for_lanes(access.lanes, [&](unsigned lane) {
    for (unsigned word = 0; 4 * word < access.bytes; ++word) {
      SharedWrite& write = own.calls.back().shared_writes.emplace_back(SharedWrite{
          0, static_cast<std::uint32_t>(access.place + access.offset(lane) + 4 * word), 0,
          static_cast<std::uint16_t>(std::min(access.bytes, 4U)), static_cast<std::uint16_t>(lane)});
      own.sources.add_to(write, *record_, warp, by.sources[1], word);
    }
  });
}

void StepRecorder::fault(const WarpState& warp, const Instruction& /*by*/, const Fault& /*fault*/) {
  if (!follows(warp) || warps_[warp.index].calls.empty()) return;
  // The instruction never gives its result.
  warps_[warp.index].calls.back().writes.clear();
  pause_warp();
}

void StepRecorder::arrive(const WarpState& warp, const Instruction& /*barrier*/) {
  if (!follows(warp) || warps_[warp.index].calls.empty()) return;
  Call& call = warps_[warp.index].calls.back();
  call.step.at_barrier = 1;
  call.step.active |= warp.active;
}

void StepRecorder::block_synchronised(const BlockState& /*block*/) {
  pause_warp();
  record_->barriers.push_back(static_cast<std::uint32_t>(record_->steps.size()));
}

void StepRecorder::pause_warp() {
  if (std::vector<Call>& calls = warps_[running_].calls; !calls.empty()) end_line(calls.back());
}

void StepRecorder::end_line(Call& call) {
  // What comes before a function's first line, such as its arguments, counts as that line's.
  if (call.step.active == 0) return;
  const bool is_empty = call.writes.empty() && call.accesses.empty() && call.step.at_barrier == 0;
  if (!std::exchange(call.resumed, true) || !is_empty) {
    const auto step = static_cast<std::uint32_t>(record_->steps.size());
    for (const PendingWrite& write : call.writes) record_write(write, call.step.warp);
    for (const RecordedAccess& access : call.accesses) record_->accesses.emplace_back(access).step = step;
    for (SharedWrite write : call.shared_writes) {
      write.step = step;
      std::memcpy(&write.value, shared_memory_ + write.place, write.bytes);
      record_->shared_writes.push_back(write);
    }
    call.step.scope = call.tracks->scope_at(*call.latest, *record_);
    record_->steps.push_back(call.step);
  }
  call.writes.clear();
  call.accesses.clear();
  call.shared_writes.clear();
  call.step.active = call.step.at_barrier = 0;
  stop_if_full(0);
}

void StepRecorder::record_write(const PendingWrite& write, unsigned warp) {
  const Field& field = record_->tracks[write.track].field;
  auto& known = warps_[warp].values[write.track];
  std::array<std::uint64_t, warp_size> values{};
  LaneMask lanes = write.lanes & write.assigned;
  for_lanes(write.lanes, [&](unsigned lane) {
    std::optional<std::uint64_t> value;
    if (write.bank != nullptr) value = bytes_in_lane(write.bank, write.byte, bytes_of(field.type), lane);
    if (value && field.kind == Field::Kind::pointer) value = pointer_value(*value, *write.symbol);
    lanes |= static_cast<LaneMask>(std::exchange(known[lane], value) != value) << lane;
    values[lane] = value.value_or(0);
  });
  if (lanes != 0)
    record_->writes.push_back({static_cast<std::uint32_t>(record_->steps.size()), write.track, lanes,
                               write.bank == nullptr, record_->pack(values, lanes)});
}

// A buffer has no type of its own, so it takes that of the first pointer to it.
std::uint64_t StepRecorder::pointer_value(std::uint64_t address, const Symbol& pointer) {
  constexpr std::uint64_t offset_mask = (std::uint64_t{1} << StepRecord::offset_bits) - 1;
  const auto [region, offset] = block_->locate(address);
  if (region == nullptr) return address & offset_mask;
  const std::uint32_t number = array_of(*region);
  RecordedArray& array = record_->arrays[number];
  const bool lacks_name = array.name == unnamed_shared && offset == 0 && pointer.element.bytes != 0;
  if (lacks_name) array.name = pointer.name;
  if (lacks_name || array.element.bytes == 0) {
    array.element = pointer.element;
    array.columns = pointer.columns;
  }
  return std::uint64_t{number + 1} << StepRecord::offset_bits |
         (static_cast<std::uint64_t>(offset) & offset_mask);
}

std::uint32_t StepRecorder::array_of(const Region& region) {
  const auto [known, fresh] = arrays_.try_emplace(&region, record_->arrays.size());
  if (!fresh) return known->second;
  RecordedArray& array = record_->arrays.emplace_back(RecordedArray{region.name, region.space, region.bytes});
  if (const Symbol* symbol = region.symbol) {
    // Dynamic shared memory that is declared as bytes, or in a header, is used through a pointer.
    const bool is_raw = region.name.empty() && (symbol->name.starts_with("_Z") || symbol->element.bytes == 1);
    if (!is_raw) array.name = symbol->name;
    array.element = symbol->element.bytes != 0 ? symbol->element : symbol->type;
    array.columns = symbol->columns;
  }
  if (array.name.empty()) array.name = region.space == Space::shared ? unnamed_shared : "scratch";
  return known->second;
}

void StepRecorder::stop_if_full(std::size_t pending) const {
  if (record_->bytes() + pending > StepRecord::most_bytes) throw Full();
}

}  // namespace warpglass
