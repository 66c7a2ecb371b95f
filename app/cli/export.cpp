#include "core/export/export.hpp"

#include "app/cli/commands.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/user/kernel_file.hpp"

namespace warpglass::cli {

ExitStatus export_command(const Arguments& args) {
  check_not_input(args.output, args);
  check_result_export_name(args.output);
  const Order order(args);
  const PlanPtr plan = order.plan();
  Result result{.plan = plan};
  std::optional<Review> reviewed;
  ExitStatus status = right;
  // A program is for another machine, so what would be too slow here does not matter.
  if (plan->refusal && plan->refusal->cause() == Cause::invalid_launch) throw Failure(*plan->refusal);
  if (!is_kernel_name(args.output)) {
    result = Runner(order.backends).run(plan, Method::warm, args.effort());
    status = status_of(result);
    if (order.job.kernel)
      reviewed = review({order.job.kernel, {}}, order.job, std::nullopt, order.backends, {});
    if (reviewed) status = std::max(status, status_of(*reviewed));
  }
  export_result(
      result, {order.picture.name(), display_name(args.lab_kernel ? args.image : args.kernel), order.notice},
      reviewed ? &*reviewed : nullptr, args.output);
  say("saved " + printable(args.output));
  return status;
}

}  // namespace warpglass::cli
