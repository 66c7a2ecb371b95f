#include "core/documents/labs/lab_check.hpp"
#include "core/model/array_inputs.hpp"

#include <cmath>

#include <algorithm>
#include <bit>
#include "core/run/chains/chain.hpp"

namespace warpglass {
namespace {

constexpr int most_multiprocessors = 4096;

void expect(bool condition, const char* what) {
  if (!condition) fail(Cause::bad_file, "it is damaged: {} makes no sense.", what);
}

bool sane(Dim3 shape) { return shape.count() >= 1; }
bool sane(Size size) {
  return !attempt([&] { check_picture_size(size.width, size.height); });
}
bool sane(std::initializer_list<double> figures) {
  return std::ranges::all_of(figures,
                             [](double figure) { return figure == 0 || (figure > 1e-9 && figure < 1e18); });
}
bool sane(const Medians& times) {
  return sane({times.cpu_plain, times.cpu_best, times.round_trip, times.kernel});
}

void check(const Setup& setup) {
  expect(sane(setup.size) && sane(setup.launch.block.value_or(Dim3{})) &&
             sane(setup.launch.grid.value_or(Dim3{})),
         "a job");
}

void check(const Pin& pin) { expect(sane(pin.times) && sane({pin.spread_us}), "a pinned result"); }

void check(const Sweep& sweep) {
  expect(sweep.points.size() <= 2048, "a sweep");
  for (const SweepPoint& point : sweep.points) {
    expect(sane(point.block) && sane(point.grid.value_or(Dim3{})) &&
               sane({point.median_us, point.spread_us, point.estimated_us}) &&
               (point.state != SweepPoint::State::right || sweep.time_of(point) > 0),
           "a sweep");
  }
}

void check(const Scaling& scaling) {
  for (const ScalingPoint& point : scaling.points)
    expect(sane(point.size) && sane(point.times) && sane({point.estimated_us}), "a scaling curve");
}

void check(const PerformanceReport& report) {
  const Cost& cost = report.cost;
  const Estimate& estimate = report.estimate;
  expect(estimate.terms.size() <= 64 && sane({estimate.us, report.empty_launch_us}) &&
             (estimate.us > 0 || estimate.terms.empty()) &&
             std::ranges::all_of(estimate.terms,
                                 [](const LimitTime& term) { return term.us >= 0 && term.us < 1e18; }),
         "an estimate");
  expect(report.gpu.multiprocessors > 0 && report.occupancy.most_warps > 0 &&
             report.occupancy.most_warps <= 256 && sane(report.grid) && sane(report.block) &&
             report.bytes > 0 && report.ceilings.gigaflops > 0 && report.ceilings.gigabytes_per_second > 0 &&
             sane({report.bytes, report.arithmetic, report.kernel_us, report.ceilings.gigaflops,
                   report.ceilings.gigabytes_per_second, cost.warp_instructions, cost.lane_instructions,
                   cost.load_sectors, cost.store_sectors}),
         "an explanation");
}

void check_owners(const Image& layer, double blocks) {
  expect(layer && std::ranges::all_of(layer.pixels(),
                                      [&](Pixel word) {
                                        const auto owner = std::bit_cast<Owner>(word);
                                        return !owner.exists() || owner.block() < blocks;
                                      }),
         "a replay's picture of its blocks");
}

void check(const Trace& trace) {
  const Layout& layout = trace.layout;
  expect(!layout.launches.empty() && !layout.layers.empty(), "a replay");
  double blocks = 0;
  std::vector<double> fewest(layout.layers.size(), Owner::most_blocks);
  for (const LaidOutLaunch& launch : layout.launches) {
    expect(sane(launch.grid) && sane(launch.block) && launch.first_block == blocks && launch.layer >= -1 &&
               launch.layer < std::ssize(layout.layers),
           "a replay's pass");
    blocks += launch.grid.count();
    if (launch.layer > 0) {
      double& least = fewest[static_cast<std::size_t>(launch.layer)];
      least = std::min(least, launch.grid.count());
    }
  }
  fewest[0] = blocks;
  for (std::size_t i = 0; i < fewest.size(); ++i) check_owners(layout.layers[i], fewest[i]);
  const Schedule& schedule = trace.schedule;
  expect(blocks <= Owner::most_blocks && schedule.every >= 1 &&
             schedule.multiprocessors <= most_multiprocessors &&
             static_cast<double>(schedule.runs.size()) == std::ceil(blocks / schedule.every) &&
             sane({trace.kernel_us}) &&
             std::ranges::all_of(schedule.runs,
                                 [&](const BlockRun& run) {
                                   return run.start <= run.end && run.sm < schedule.multiprocessors;
                                 }),
         "a replay's schedule");
}

void check(const Capture& run) {
  for (const Occurrence& occurrence : run.occurrences)
    expect(occurrence.step < run.steps.size(), "a program's launch");
  for (const CapturedStep& step : run.steps) {
    expect(step.stream >= -1 && step.stream <= 64, "a program's stream");
    for (const std::size_t buffer : step.buffers) expect(buffer < run.buffers.size(), "a program's buffer");
    for (const SavedLaunch& launch : step.saved) {
      for (const SavedBuffer& buffer : launch.buffers) {
        expect(
            buffer.buffer < run.buffers.size() && std::max(buffer.before, buffer.after) < run.contents.size(),
            "a program's saved buffer");
        const std::size_t bytes = run.contents[buffer.before]->size();
        expect(bytes == run.contents[buffer.after]->size() && bytes != 0 && bytes <= max_picture_pixels,
               "a saved buffer's size");
      }
    }
  }
}

}  // namespace

void check_lab(const LabFile& lab) {
  check(lab.job);
  expect(!lab.pixels || lab.pixels.size() == lab.job.size, "the picture's size");
  // A filter's settings are checked when its kernel is run.
  if (const Operation& operation = find_operation(lab.job.op); !operation.is_filter())
    complete_settings(operation, lab.job.settings);
  expect(are_sound(find_operation(lab.job.op), lab.arrays), "an input array");
  expect(lab.stages.empty() || (lab.stages.size() <= most_stages && lab.selected_stage < lab.stages.size()),
         "the chain");
  for (const Setup& stage : lab.stages) {
    check(stage);
    const Operation& operation = find_operation(stage.op);
    expect(can_be_stage(operation), "a stage");
    if (!operation.is_filter()) complete_settings(operation, stage.settings);
  }
  if (lab.editor && lab.editor->op != program_name) find_operation(lab.editor->op);
  expect(!lab.run || lab.editor, "a program's text");
  if (lab.run) check(*lab.run);
  History::for_each_list([&](auto list) {
    for (const auto& entry : lab.history.*list) {
      check(entry->setup);
      check(*entry);
    }
  });
}

}  // namespace warpglass
