#include "app/cli/commands.hpp"
#include "app/cli/order.hpp"
#include "core/text.hpp"

namespace warpglass::cli {
namespace {

template <class Entry>
void keep(Kept<Entry>& list, Entry entry, const Picture& picture) {
  entry.setup.picture = picture.name();
  list.push_back(std::make_shared<const Entry>(std::move(entry)));
}

void pin_ladder(Notebook& notebook, const Order& order, const Plan& plan, const Effort& effort) {
  Runner runner(order.backends);
  for (const Variant* variant : variants_for(plan.job)) {
    if (variant->spec.kind == Kind::trap && variant != plan.variant) continue;
    Job job = plan.job;
    job.variant = variant->name;
    if (variant != plan.variant) job.launch = {};
    say("timing " + variant->name);
    const Result result = runner.run(make_plan(job, order.backends), Method::warm, effort);
    if (!result.failure) keep(notebook.pins, pin_of(result, result.timings, ""), order.picture);
  }
}

void look_inside(Notebook& notebook, const Order& order, const PlanPtr& plan) {
  if (plan->refusal) throw Failure(*plan->refusal);
  keep(notebook.traces, trace_of(plan, order.model, true, {}), order.picture);
  keep(notebook.whys, explain(plan, order.model, 10 * usual_accesses, {}), order.picture);
}

}  // namespace

ExitStatus record_command(const Arguments& args) {
  check_not_input(args.output, args);
  check_lab_name(args.output);
  const Order order(args);
  const Result result = checked_for_study(order);
  const Plan& plan = *result.plan;
  Notebook notebook;
  for (const std::string& name : args.also) {
    Job job = plan.job;
    job.variant = name;
    job.launch = {};
    look_inside(notebook, order, make_plan(job, order.backends));
  }
  look_inside(notebook, order, result.plan);
  pin_ladder(notebook, order, plan, args.effort());
  if (!plan.variant->own_launch) {
    Sweep sweep = start_sweep(plan);
    say("timing block shapes");
    Runner runner(order.backends);
    for (std::size_t i = 0; i < sweep.points.size(); ++i)
      measure_point(sweep, i, plan, runner, sweep_effort, {});
    keep(notebook.sweeps, std::move(sweep), order.picture);
  }
  if (plan.operation->own_input == nullptr)
    keep(notebook.scalings, measure_scaling(order, plan), order.picture);
  LabFile lab = lab_of(plan, order.picture, std::move(notebook));
  if (order.lab && !order.job.kernel) lab.editor = order.lab->kernel();
  save_lab(lab, args.output);
  say("saved " + printable(args.output));
  return status_of(result);
}

}  // namespace warpglass::cli
