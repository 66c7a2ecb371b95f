#include <random>

#include "core/analysis/stepping/shared_history.hpp"
#include "core/analysis/stepping/stepper.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

// Two warps write three variables at random. `states` gets every value after every step.
using LaneValues = std::array<std::array<std::array<std::optional<std::uint64_t>, warp_size>, 3>, 2>;

std::shared_ptr<StepRecord> random_record(std::vector<LaneValues>& states) {
  std::mt19937_64 random(7);  // NOLINT(bugprone-random-generator-seed): the same every time
  auto record = std::make_shared<StepRecord>();
  record->block = {64};
  record->tracks.resize(3);
  LaneValues state{};
  for (std::uint32_t step = 0; step < 500; ++step) {
    const auto warp = static_cast<std::uint16_t>(random() % 2);
    const auto track = static_cast<std::uint32_t>(random() % 3);
    const LaneMask lanes = static_cast<LaneMask>(random()) | 1U << step % warp_size;
    const std::uint64_t base = random();
    const std::uint64_t slope = random() % 7 - 3;
    std::array<std::uint64_t, warp_size> values{};
    for_lanes(lanes, [&](unsigned lane) {
      values[lane] = std::array{base + slope * lane, base ^ (random() & 255U), random()}[step % 3];
      state[warp][track][lane] = values[lane];
    });
    record->steps.push_back({1, lanes, 0, warp});
    record->writes.push_back({step, track, lanes, 0, record->pack(values, lanes)});
    states.push_back(state);
  }
  return record;
}

TEST(Stepper, HasTheSameValuesWhicheverWayItComes) {
  std::vector<LaneValues> states;
  Stepper stepper(random_record(states));
  for (std::size_t move = 0; move < 1000; ++move) {
    stepper.go_to(move * 377 % states.size(), move / 3 % 2);
    for (std::uint32_t track = 0; track < 3; ++track) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const auto value = stepper.value(track, lane);
        ASSERT_EQ(value ? std::optional(value->bits) : std::nullopt,
                  states[stepper.position()][stepper.warp()][track][lane]);
      }
    }
  }
}

TEST(SharedHistory, StartsARoundAtABarrierAndWhereAWarpGoesOnFromItsOwnWrites) {
  StepRecord record;
  record.arrays.push_back({.bytes = 16});
  record.steps = {{1, 1, 0, 0}, {1, 1, 0, 1}, {2, 1, 0, 0}, {3, 1, 0, 0}};
  record.barriers = {2};
  constexpr std::uint32_t none = SharedWrite::no_source;
  record.shared_writes = {{0, 0, 10, 4, 0},
                          {1, 4, 20, 4, 0, {0, none, none}},
                          {2, 0, 30, 4, 0, {0, 4, none}},
                          {3, 9, 7, 1, 0, {0, none, none}}};
  const SharedHistory history(record);
  const auto rounds = history.rounds_until(3, 10);
  ASSERT_EQ(rounds.size(), 3);
  EXPECT_EQ(rounds[0].writes.size(), 2);
  EXPECT_EQ(history.bits_at(rounds[0], 0, 8), 10 + (std::uint64_t{20} << 32U));
  EXPECT_EQ(history.bits_at(rounds[2], 0, 4), 30);
  EXPECT_EQ(history.bits_at(rounds[2], 9, 1), 7);
  EXPECT_EQ(history.bits_at(rounds[2], 8, 4), std::nullopt);
  EXPECT_EQ(history.bits_at(history.rounds_until(0, 1)[0], 4, 4), std::nullopt);
}

}  // namespace
}  // namespace warpglass::test
