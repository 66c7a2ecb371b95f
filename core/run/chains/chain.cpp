#include "core/run/chains/chain.hpp"

#include <numeric>

#include "core/base/text.hpp"
#include "core/model/filter.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {

bool can_be_stage(const Operation& operation) {
  return operation.takes_picture() && operation.yields_picture() && operation.reads_input;
}

void check_chain(const Chain& chain) {
  if (chain.size() > most_stages)
    fail(Cause::bad_request, "A chain has up to {} stages, and this one has {}.", most_stages, chain.size());
  for (const RunRequest& stage : chain) {
    if (chain.size() == 1 || can_be_stage(find_operation(stage.op))) continue;
    std::vector<std::string> names;
    for (const Operation* operation : operations_with_filter()) {
      if (can_be_stage(*operation)) names.push_back(operation->name);
    }
    fail(Cause::bad_request,
         "{} does not make a picture from a picture, so it cannot be in a chain. Choose from {}.", stage.op,
         joined(names));
  }
}

RunRequest moved_to(RunRequest stage, const std::string& backend) {
  if (stage.backend == backend) return stage;
  if (!variant_for(stage, stage.backend == "auto" ? backend : stage.backend).runs_on(backend)) {
    if (stage.kernel || variants_on(stage.op, backend).empty()) return stage;
    stage.variant = "textbook";
    stage.launch = {};
  }
  stage.backend = backend;
  stage.device = -1;
  return stage;
}

Chain on_the_cpu(Chain chain) {
  for (RunRequest& stage : chain) {
    if (stage.op == filter_name)
      fail(Cause::bad_request, "A filter has no version for the CPU, so it cannot race.");
    if (stage.backend == "cpu")
      fail(Cause::bad_request, "The CPU cannot race itself. Choose another back end first.");
    stage = {.op = stage.op, .variant = "best", .backend = "cpu", .settings = stage.settings};
  }
  return chain;
}

double ChainRun::kernels_us() const { return std::reduce(kernel_us.begin(), kernel_us.end()); }

PlanPtr ChainRunner::plan_on(std::size_t stage, const Image& input, std::optional<double> seconds) const {
  RunRequest job = chain_[stage];
  job.picture = input;
  job.transfer = Transfer::pinned;
  if (seconds && operation_for(job).moves()) job.settings[time_setting] = *seconds;
  return make_plan(std::move(job), *services_);
}

void ChainRunner::prepare(const Image& frame) {
  if (!plans_.empty() && plans_[0]->job.picture.size() == frame.size()) return;
  plans_.clear();
  segments_.clear();
  std::vector<PlanPtr> plans;
  std::vector<Segment> segments;
  for (std::size_t i = 0; i < chain_.size(); ++i) {
    // Its pages are never touched, so they take no memory.
    const Image of_its_size(Canvas(i == 0 ? frame.size() : plans.back()->output_size));
    const Plan& plan = *plans.emplace_back(plan_on(i, of_its_size, {}));
    const std::string lacking = plan.variant->why_unavailable();
    if (const auto failure = lacking.empty() ? plan.refusal : Failure(Cause::unavailable, lacking))
      throw chain_.size() == 1 ? *failure
                               : Failure(failure->cause(), fmt::format("Stage {}, {}: {}", i + 1, plan.job.op,
                                                                       failure->message()));
    if (i == 0 || plan.backend != plans[i - 1]->backend) segments.push_back({i, 0});
    ++segments.back().count;
  }
  for (Segment& segment : segments) {
    const auto first = plans.begin() + static_cast<std::ptrdiff_t>(segment.first);
    segment.pipeline =
        (*first)->backend->make_pipeline({first, first + static_cast<std::ptrdiff_t>(segment.count)});
    for (std::size_t i = 0; !segment.pipeline && i < segment.count; ++i)
      segments_.push_back({segment.first + i, 1});
    if (segment.pipeline) segments_.push_back(segment);
  }
  plans_ = std::move(plans);
}

ChainRun ChainRunner::run(const Image& frame, std::optional<double> seconds, std::optional<std::size_t> only,
                          const std::stop_token& stop) {
  prepare(frame);
  ChainRun run;
  Image input = frame;
  for (const Segment& segment : segments_) {
    PipelineRun part;
    if (segment.pipeline) {
      std::vector<bool> wanted;
      for (std::size_t i = segment.first; i < segment.first + segment.count; ++i)
        wanted.push_back(!only || only == i);
      if (&segment != &segments_.back()) wanted.back() = true;
      part = segment.pipeline->run(input, wanted, stop);
    } else {
      const PlanPtr plan = plan_on(segment.first, input, seconds);
      part.kernel_us = {clock_us([&] { part.stages = {plan->backend->compute(*plan, first_poison, stop)}; })};
    }
    for (Computed& computed : part.stages) {
      const std::size_t stage = run.stages.size();
      Result& result =
          run.stages.emplace_back(Result{.plan = input ? plan_on(stage, input, seconds) : plans_[stage],
                                         .outputs = computed.outputs,
                                         .poison = first_poison,
                                         .reported_launches = std::move(computed.launches),
                                         .prints = std::move(computed.prints)});
      result.verdict.stray_writes = computed.stray_writes;
      result.verdict.unwritten = computed.unwritten;
      input = computed.outputs.picture();
    }
    run.kernel_us.insert(run.kernel_us.end(), part.kernel_us.begin(), part.kernel_us.end());
    run.upload_us += part.upload_us;
    run.download_us += part.download_us;
  }
  return run;
}

double ChainRunner::frame_us(const Image& frame, ChainSwitches switches) {
  prepare(frame);
  return segments_.size() == 1 && segments_[0].pipeline ? segments_[0].pipeline->frame_us(frame, switches)
                                                        : 0;
}

void judge_stages(ChainRun& run, const Services& services, const std::stop_token& stop) {
  for (Result& result : run.stages) {
    const Plan& plan = *result.plan;
    const Computed computed{.outputs = result.outputs,
                            .stray_writes = result.verdict.stray_writes,
                            .unwritten = result.verdict.unwritten};
    Runner runner(services);
    runner.prepare_reference(result.plan, stop);
    result.verdict = plan.operation->is_filter() ? judge_filter(computed)
                                                 : judge(computed, runner.reference(), result.poison,
                                                         plan.operation->comparison, plan.size);
  }
}

}  // namespace warpglass
