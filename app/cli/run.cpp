#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/media/array_files.hpp"
#include "core/run/runner.hpp"

namespace warpglass::cli {

ExitStatus run_command(const Arguments& args) {
  check_not_input(args.output, args);
  const CommandContext context(args);
  if (!args.output.empty()) check_output_name(args.output, find_operation(context.job.op));
  const TimedResult result = Runner(context.services).run(context.plan(), Method::warm, args.effort());
  const ExitStatus status = status_of(result);
  if (args.job.launch != LaunchRequest{} &&
      (!result.plan->variant->takes_launch() || result.plan->variant->own_launch)) {
    say(fmt::format("--block, --grid and --shmem do not apply to {}.", result.plan->job.variant));
  }
  if (!args.output.empty()) save_output(result, args.output);
  if (args.json) {
    Json json = result_json(result);
    json["notice"] = text_json(context.notice);
    json["binding"] = text_json(context.binding);
    print_json(json);
  } else {
    if (!context.notice.empty()) fmt::print("Not the lab's own job: ");
    print_result(result);
  }
  return status;
}

}  // namespace warpglass::cli
