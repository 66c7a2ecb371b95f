#include "core/analysis/stepping/record_block.hpp"

#include <cmath>
#include "core/analysis/stepping/step_recorder.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

using Treatment = OpenLaunch::Treatment;

// Instructions of one block. They end a loop that leaves nothing in the record.
constexpr double most_recorded_instructions = 1e8;
constexpr double most_earlier_instructions = 1e9;

void check_block(const StepRequest& request, const Launch& launch) {
  const Dim3 index = request.block;
  if (index.x >= launch.grid.x || index.y >= launch.grid.y || index.z >= launch.grid.z)
    fail(Cause::bad_request, "There is no block ({}, {}, {}) in a grid of {}. Indices count from 0.", index.x,
         index.y, index.z, shape_text(launch.grid));
  const double warps = std::ceil(launch.block.count() / warp_size);
  if (request.only_warp && *request.only_warp >= warps)
    fail(Cause::bad_request, "There is no warp {}: a block of {} has {}, and they count from 0.",
         *request.only_warp, shape_text(launch.block), counted(warps, "warp"));
}

void record_launch(OpenLaunch& open, StepRecord& record) {
  check_block(record.request, open.launch);
  if (!open.is_users_own)
    fail(Cause::bad_request, "{} is a library's kernel, so it has no lines of yours to step through.",
         printable(open.launch.name));
  record.grid = open.launch.grid;
  record.block = open.launch.block;
  const Dim3 index = record.request.block;
  const std::size_t number = (std::size_t{index.z} * record.grid.y + index.y) * record.grid.x + index.x;
  StepRecorder recorder(record);
  const auto failure = attempt([&] {
    try {
      open.run_debug_block(number, recorder, most_recorded_instructions);
    } catch (const StepRecorder::Full&) {
      record.early_end = fmt::format("The block goes on, but its record is full: it holds {}.",
                                     bytes_text(StepRecord::most_bytes));
    }
  });
  if (failure && (failure->cause() == Cause::cancelled || record.steps.empty())) throw Failure(*failure);
  record.has_failed = failure.has_value();
  if (failure) record.early_end = fmt::format("The block stops. {}", failure->message());
  if (record.steps.empty()) fail(Cause::bad_request, "The block runs no line of yours.");
  if (!record.early_end.empty())
    record.early_end.insert(0, fmt::format("The record ends after {}, at line {}. ",
                                           counted(static_cast<double>(record.steps.size()), "step"),
                                           record.files.line_text(record.steps.back().line)));
}

}  // namespace

StepRecord record_block(Workspace& workspace, const StepRequest& request) {
  StepRecord record{.request = request};
  Observer nobody;
  const auto failure = attempt([&] {
    workspace.open_all(nobody, [&](OpenLaunch& open) {
      const std::size_t position = record.launches.size();
      const std::string& name = record.launches.emplace_back(open.launch.name);
      if (!record.steps.empty()) return;
      if (request.kernel.empty() ? position != request.launch : name != request.kernel) {
        open.run_blocks([](std::size_t /*block*/) { return Treatment::run; }, {}, most_earlier_instructions);
        return;
      }
      record.request.launch = position;
      record.source = open.source().empty() ? workspace.plan().variant->source() : open.source();
      record.files = open.source_files();
      record_launch(open, record);
    });
  });
  // The host code goes on with the results of one block, which may not suit it.
  if (failure && record.steps.empty()) throw Failure(*failure);
  if (record.steps.empty())
    fail(Cause::bad_request, "There is no launch {}: the job makes {}, and they count from 0.",
         request.kernel.empty() ? std::to_string(request.launch) : "of " + printable(request.kernel),
         record.launches.size());
  return record;
}

StepRecord BlockRecorder::record(const Plan& plan, StepRequest request, const Services& services,
                                 const Progress& progress) {
  check_analyzable(plan);
  if (request.pixel) {
    const Size size = plan.inspected_size();
    if (request.pixel->x >= size.width || request.pixel->y >= size.height)
      fail(Cause::bad_request, "Pixel ({}, {}) is outside the picture, which is {}.", request.pixel->x,
           request.pixel->y, size_text(size));
    const Inspection found = plan.analyzer->inspect(plan, *request.pixel, progress);
    if (!found.found)
      fail(Cause::bad_request, "No thread {} pixel ({}, {}), so there is no block to open.",
           found.by_reading ? "reads" : "writes", request.pixel->x, request.pixel->y);
    std::tie(request.launch, request.block, request.thread) =
        std::tie(found.launch_index, found.block_index, found.thread_index);
    if (request.only_warp) request.only_warp = found.warp;
  }
  std::optional<KernelSource> source = KernelSource{std::string(plan.variant->source()), plan.job.op};
  if (plan.job.kernel && !plan.variant->text.empty()) source = plan.job.kernel->source_to_step();
  if (!source) return plan.analyzer->step(plan, request, progress);

  const Original original{plan.variant, plan.job.kernel, plan.on_cuda()};
  if (original != original_) {
    const BuiltKernel built = services.compiler->build(*source, plan.on_cuda(), progress.stop);
    if (!built.kernel)
      fail(Cause::unavailable, "Stepping needs a debug build of the variant. {}",
           built.findings.at(0).message);
    std::tie(original_, built_) = std::tuple(original, built.kernel);
  }
  RunRequest job = plan.job;
  job.kernel = built_;
  job.variant = users_variant;
  if (!built_->variant().runs_on(job.backend)) job.backend = "emulator";
  const PlanPtr debug = make_plan(job, services);
  return debug->analyzer->step(*debug, request, progress);
}

}  // namespace warpglass
