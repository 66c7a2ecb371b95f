#include "core/analysis/stepping/stepper.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::string_view bytes_of_bits(const std::uint64_t& bits) {
  return {reinterpret_cast<const char*>(&bits), sizeof bits};
}

std::int64_t offset_of_pointer(std::uint64_t bits) {
  constexpr unsigned spare = 64 - StepRecord::offset_bits;
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

}  // namespace

Stepper::Stepper(std::shared_ptr<const StepRecord> record)
    : record_(std::move(record)),
      steps_of_warp_(record_->warps()),
      ends_of_lanes_(record_->warps()),
      holders_(record_->tracks.size()) {
  const std::vector<LineStep>& steps = record_->steps;
  for (std::uint32_t i = 0; i < steps.size(); ++i) steps_of_warp_.at(steps[i].warp).push_back(i);
  std::vector<LaneMask> seen(record_->warps());
  for (auto i = static_cast<std::uint32_t>(steps.size()); i-- > 0;) {
    const unsigned warp = steps[i].warp;
    for_lanes(steps[i].active & ~seen[warp], [&](unsigned lane) { ends_of_lanes_[warp][lane] = i + 1; });
    seen[warp] |= steps[i].active;
  }
  go_to(starting_step());
}

std::size_t Stepper::starting_step() const {
  const StepRequest& request = record_->request;
  for (std::size_t side = 0; request.race && side < 2; ++side) {
    const auto step = race_step(side);
    if (step && request.race->sides[side].thread == request.thread) return *step;
  }
  const unsigned thread = number_in(record_->block, request.thread);
  const unsigned warp = request.only_warp.value_or(thread / warp_size);
  if (warp >= steps_of_warp_.size() || steps_of_warp_[warp].empty()) return 0;
  for (auto access = record_->accesses.rbegin(); request.written_byte && access != record_->accesses.rend();
       ++access) {
    if (access->use != Use::read && record_->arrays[access->array].space == Space::output &&
        record_->steps[access->step].warp == warp && has_lane(access->lanes, thread % warp_size) &&
        *request.written_byte - record_->value(access->offsets, access->lanes, thread % warp_size) <
            access->bytes)
      return access->step;
  }
  std::optional<std::size_t> first_on_line;
  for (const std::uint32_t step : steps_of_warp_[warp]) {
    const LineStep& each = record_->steps[step];
    if (each.line != request.line || !has_lane(each.active, thread % warp_size)) continue;
    if (std::ranges::any_of(accesses_of(step),
                            [](const RecordedAccess& access) { return access.outside != 0; }))
      return step;
    first_on_line = first_on_line.value_or(step);
  }
  return first_on_line.value_or(steps_of_warp_[warp][0]);
}

std::optional<std::size_t> Stepper::race_step(std::size_t side) const {
  const Race& race = record_->request.race.value();
  const Race::Side& wanted = race.sides.at(side);
  if (wanted.block != record_->request.block) return std::nullopt;
  const Race::Side& other = race.sides.at(1 - side);
  // For each phase between barriers, the first step in which a side touches the place.
  const auto steps_of = [&](const Race::Side& of) {
    const unsigned thread = number_in(record_->block, of.thread);
    std::map<std::ptrdiff_t, std::size_t> by_phase;
    for (const RecordedAccess& access : record_->accesses) {
      const LineStep& step = record_->steps[access.step];
      if (step.warp != thread / warp_size || step.line != of.line ||
          !has_lane(access.lanes, thread % warp_size))
        continue;
      const auto offset =
          static_cast<std::int64_t>(record_->value(access.offsets, access.lanes, thread % warp_size));
      if (std::abs(offset - race.offset) < access.bytes)
        by_phase.try_emplace(
            std::ranges::upper_bound(record_->barriers, access.step) - record_->barriers.begin(),
            access.step);
    }
    return by_phase;
  };
  const auto own = steps_of(wanted);
  const auto others = other.block == wanted.block ? steps_of(other) : own;
  const auto together =
      std::ranges::find_if(own, [&](const auto& each) { return others.contains(each.first); });
  if (own.empty()) return std::nullopt;
  return (together != own.end() ? together : own.begin())->second;
}

std::optional<std::size_t> Stepper::step_of(unsigned warp) const {
  const auto after = std::ranges::upper_bound(steps_of_warp_[warp], position_);
  return after == steps_of_warp_[warp].begin() ? std::nullopt : std::optional<std::size_t>(*std::prev(after));
}

std::optional<Stepper::Value> Stepper::value(std::uint32_t track, unsigned lane) const {
  for (const Holder& holder : holders_.at(track)) {
    const VariableWrite& write = record_->writes[holder.write];
    if (has_lane(holder.lanes, lane) && write.unsets == 0)
      return Value{record_->value(write.values, write.lanes, lane), write.step};
  }
  return std::nullopt;
}

LaneMask Stepper::running_lanes(unsigned warp) const {
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t end = ends_of_lanes_[warp][lane];
    const bool is_cut_off = !record_->early_end.empty() && warp * warp_size + lane < record_->block.count();
    lanes |= static_cast<LaneMask>(end > position_ + 1 || is_cut_off) << lane;
  }
  return lanes;
}

std::span<const RecordedAccess> Stepper::accesses_of(std::size_t step) const {
  const auto found = std::ranges::equal_range(record_->accesses, step, {}, &RecordedAccess::step);
  return {found.begin(), found.end()};
}

// Going back plays the writes again from the start, which takes milliseconds and needs no snapshots.
void Stepper::go_to(std::size_t position, unsigned warp) {
  if (position < position_ || warp != warp_) {
    for (std::vector<Holder>& holders : holders_) holders.clear();
    writes_applied_ = 0;
  }
  position_ = position;
  warp_ = warp;
  const std::vector<VariableWrite>& writes = record_->writes;
  for (; writes_applied_ < writes.size() && writes[writes_applied_].step <= position; ++writes_applied_) {
    const VariableWrite& write = writes[writes_applied_];
    if (record_->steps[write.step].warp != warp) continue;
    std::vector<Holder>& holders = holders_.at(write.track);
    for (Holder& holder : holders) holder.lanes &= ~write.lanes;
    std::erase_if(holders, [](Holder holder) { return holder.lanes == 0; });
    holders.push_back({static_cast<std::uint32_t>(writes_applied_), write.lanes});
  }
}

std::optional<std::size_t> Stepper::next_line(int direction) const {
  const std::vector<std::uint32_t>& steps = steps_of_warp_[warp_];
  const std::ptrdiff_t next = std::ranges::upper_bound(steps, position_) - steps.begin() - 1 + direction;
  return next >= 0 && next < std::ssize(steps) ? std::optional<std::size_t>(steps[next]) : std::nullopt;
}

std::optional<std::size_t> Stepper::next_barrier(int direction) const {
  const std::vector<std::uint32_t>& barriers = record_->barriers;
  std::size_t next = 0;
  if (direction > 0) {
    const auto after = std::ranges::upper_bound(barriers, position_ + 1);
    next = (after != barriers.end() ? *after : record_->steps.size()) - 1;
  } else if (const auto after = std::ranges::upper_bound(barriers, position_); after != barriers.begin()) {
    next = std::max(*std::prev(after), 1U) - 1;
  }
  return next != position_ ? std::optional(next) : std::nullopt;
}

std::optional<std::size_t> Stepper::next_breakpoint(int direction, const std::set<int>& lines) const {
  const std::vector<std::uint32_t>& steps = steps_of_warp_[warp_];
  const auto first = next_line(direction);
  if (!first) return std::nullopt;
  for (std::ptrdiff_t at = std::ranges::lower_bound(steps, *first) - steps.begin();
       at >= 0 && at < std::ssize(steps); at += direction) {
    if (lines.contains(record_->steps[steps[at]].line)) return steps[at];
  }
  return direction > 0 ? steps.back() : steps.front();
}

double number_of(const Field& field, std::uint64_t bits) {
  if (field.kind == Field::Kind::pointer) return static_cast<double>(offset_of_pointer(bits));
  return BufferView{field.type}.value(bytes_of_bits(bits), 0);
}

std::string field_text(const Field& field, std::uint64_t bits, int digits) {
  if (field.kind == Field::Kind::boolean) return bits != 0 ? "1" : "0";
  if (field.kind == Field::Kind::pointer) return bits == 0 ? "null" : fmt::format("{:#x}", bits);
  if (field.type == ValueType::uint64) return std::to_string(bits);
  if (field.type == ValueType::int64) return std::to_string(static_cast<std::int64_t>(bits));
  const double number = number_of(field, bits);
  const bool is_whole =
      field.type < ValueType::half || (number == std::round(number) && std::abs(number) < 1e7);
  return is_whole ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
}

std::string value_text(const StepRecord& record, const Track& track, std::uint64_t bits, int digits) {
  const std::size_t array = bits >> StepRecord::offset_bits;
  if (track.field.kind != Field::Kind::pointer || array == 0) return field_text(track.field, bits, digits);
  std::string name = printable(record.arrays.at(array - 1).name);
  const std::int64_t offset = offset_of_pointer(bits);
  if (offset == 0) return name;
  const auto each = static_cast<std::int64_t>(track.element_bytes);
  return each != 0 && offset % each == 0 ? fmt::format("{}{:+}", name, offset / each)
                                         : fmt::format("{}{:+}B", name, offset);
}

std::string element_text(const RecordedArray& array, std::int64_t offset) {
  std::string name = printable(array.name);
  const auto each = static_cast<std::int64_t>(array.element.bytes);
  if (each == 0) return fmt::format("byte {} of {}", offset, name);
  if (array.bytes == array.element.bytes && array.space == Space::shared && offset >= 0 && offset < each)
    return name;
  const std::int64_t index = (offset - (offset < 0 ? each - 1 : 0)) / each;
  const auto columns = static_cast<std::int64_t>(array.columns);
  return columns != 0 && index >= 0 ? fmt::format("{}[{}][{}]", name, index / columns, index % columns)
                                    : fmt::format("{}[{}]", name, index);
}

}  // namespace warpglass
