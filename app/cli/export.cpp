#include "core/documents/reports/export.hpp"

#include "app/cli/commands.hpp"
#include "core/base/files.hpp"
#include "core/base/language.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {

ExitStatus export_command(const Arguments& args) {
  check_not_input(args.output, args);
  check_result_export_name(args.output);
  const CommandContext context(args);
  const PlanPtr plan = context.plan();
  TimedResult result{{.plan = plan}};
  std::optional<Review> reviewed;
  ExitStatus status = right;
  // A program is for another machine, so what would be too slow here does not matter.
  if (plan->refusal && plan->refusal->cause() == Cause::invalid_launch) throw Failure(*plan->refusal);
  if (is_report_name(args.output)) {
    result = Runner(context.services).run(plan, Method::warm, args.effort());
    status = status_of(result);
    if (context.job.kernel)
      reviewed = review({context.job.kernel, {}}, context.job, std::nullopt, args.job.settings,
                        context.services, {});
    if (reviewed) status = std::max(status, status_of(*reviewed));
  }
  export_result(
      result,
      {context.picture.name(), display_name(args.lab_kernel ? args.image : args.kernel), context.notice},
      reviewed ? &*reviewed : nullptr, args.output);
  say("saved " + printable(args.output) +
      (language_of("", args.output) == Language::ptx
           ? ", and beside it a Matlab script, which has not been run"
           : ""));
  return status;
}

}  // namespace warpglass::cli
