#include "app/gui/step/step_view.hpp"

#include <algorithm>
#include <utility>

namespace warpglass::gui {

namespace {

std::vector<UsedArray> used_arrays(const StepRecord& record) {
  std::vector<UsedArray> all(record.arrays.size());
  for (std::uint32_t number = 0; number < all.size(); ++number) {
    const DataType& element = record.arrays[number].element;
    all[number] = {number, element.fields.empty() ? DataType{4, {Field{}}} : element};
  }
  for (const RecordedAccess& access : record.accesses) {
    const RecordedArray& array = record.arrays.at(access.array);
    UsedArray& used = all[access.array];
    for_lanes(array.space == Space::shared && access.outside == 0 ? access.lanes : 0, [&](unsigned lane) {
      const std::size_t cell =
          (record.value(access.offsets, access.lanes, lane) + access.bytes - 1) / used.element.bytes;
      used.cells = std::min(std::max(used.cells, cell + 1), array.bytes / used.element.bytes);
      if (array.columns != 0) used.columns = std::max(used.columns, cell % array.columns + 1);
    });
  }
  std::erase_if(all, [](const UsedArray& used) { return used.cells == 0; });
  std::ranges::sort(all, {}, [&](const UsedArray& used) { return record.arrays[used.number].place; });
  return all;
}

}  // namespace

void StepView::open(const std::shared_ptr<const StepRecord>& record) {
  if (stepper && &stepper->record() == record.get()) return;
  const bool same_source = stepper && stepper->record().source == record->source;
  if (!same_source) breakpoints.clear();
  rounds_made_for_.reset();
  stepper.emplace(record);
  shared.emplace(*record);
  left = 0;
  width = 1;

  shared_arrays = used_arrays(*record);
  most_variables = 0;
  for (const std::vector<std::uint32_t>& scope : record->scopes)
    most_variables =
        std::max<std::size_t>(most_variables, std::ranges::count(scope, false, [&](std::uint32_t track) {
                                return record->tracks.at(track).is_parameter;
                              }));

  race_steps = {};
  race_place.reset();
  const auto& race = record->request.race;
  for (std::size_t side = 0; race && side < 2; ++side) {
    race_steps[side] = stepper->race_step(side);
    const unsigned lane = number_in(record->block, race->sides[side].thread) % warp_size;
    for (const RecordedAccess& access : stepper->accesses_of(race_steps[side].value_or(SIZE_MAX))) {
      const RecordedArray& array = record->arrays[access.array];
      if (array.space == Space::shared && has_lane(access.lanes, lane) &&
          static_cast<std::int64_t>(record->value(access.offsets, access.lanes, lane)) == race->offset)
        race_place = array.place + static_cast<std::size_t>(race->offset);
    }
  }
}

std::optional<std::size_t> StepView::next(Unit unit, int direction) const {
  if (!stepper) return std::nullopt;
  if (unit == Unit::barrier) return stepper->next_barrier(direction);
  return unit == Unit::line ? stepper->next_line(direction)
                            : stepper->next_breakpoint(direction, breakpoints);
}

void StepView::move(Unit unit, int direction) {
  if (const auto position = next(unit, direction)) stepper->go_to(*position, stepper->warp());
}

const std::vector<SharedHistory::Round>& StepView::rounds(std::size_t count) {
  const std::pair wanted{stepper->position(), count};
  if (std::exchange(rounds_made_for_, wanted) != wanted) rounds_ = shared->rounds_until(wanted.first, count);
  return rounds_;
}

}  // namespace warpglass::gui
