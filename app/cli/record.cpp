#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

template <class Entry>
void keep(Kept<Entry>& list, Entry entry, const Picture& picture) {
  entry.setup.picture = picture.name();
  list.push_back(std::make_shared<const Entry>(std::move(entry)));
}

void pin_ladder(History& history, const CommandContext& context, const Plan& plan, const Effort& effort) {
  Runner runner(context.services);
  for (const Variant* variant : variants_for(plan.job)) {
    if (variant->spec.kind == Kind::trap && variant != plan.variant) continue;
    RunRequest job = plan.job;
    job.variant = variant->name;
    if (variant != plan.variant) job.launch = {};
    say("timing " + variant->name);
    const TimedResult result = runner.run(make_plan(job, context.services), Method::warm, effort);
    if (!result.failure) keep(history.pins, pin_of(result, result.timings, ""), context.picture);
  }
}

void look_inside(History& history, const CommandContext& context, const PlanPtr& plan) {
  if (plan->refusal) throw Failure(*plan->refusal);
  keep(history.traces, trace_of(plan, context.model, true, {}), context.picture);
  keep(history.reports, explain(plan, context.model, 10 * usual_accesses, {}), context.picture);
}

}  // namespace

ExitStatus record_command(const Arguments& args) {
  check_not_input(args.output, args);
  check_lab_name(args.output);
  const CommandContext context(args);
  const Result result = checked_for_study(context);
  const Plan& plan = *result.plan;
  History history;
  for (const std::string& name : args.also) {
    RunRequest job = plan.job;
    job.variant = name;
    job.launch = {};
    look_inside(history, context, make_plan(job, context.services));
  }
  look_inside(history, context, result.plan);
  pin_ladder(history, context, plan, args.effort());
  if (!plan.variant->own_launch) {
    Sweep sweep = start_sweep(plan);
    say("timing block shapes");
    Runner runner(context.services);
    for (std::size_t i = 0; i < sweep.points.size(); ++i)
      measure_point(sweep, i, plan, runner, sweep_effort, context.model, {});
    keep(history.sweeps, std::move(sweep), context.picture);
  }
  if (plan.operation->takes_picture() || plan.operation->takes_arrays())
    keep(history.scalings, measure_scaling(context, plan), context.picture);
  LabFile lab = lab_of(plan, context.picture, std::move(history));
  if (context.lab && !context.job.kernel) lab.editor = context.lab->kernel();
  save_lab(lab, args.output);
  say("saved " + printable(args.output));
  return status_of(result);
}

}  // namespace warpglass::cli
