#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "app/wiring.hpp"
#include "core/pictures/save.hpp"
#include "core/runner.hpp"

namespace warpglass::cli {

ExitStatus run_command(const Arguments& args) {
  check_output_path(args.output, args);
  if (!args.output.empty()) check_yields_picture(find_operation(args.job.op));
  // First, so that a bad file is refused before the GPU is started.
  const Job job = job_on(requested_picture(args), args);
  const Backends backends = make_backends(job.backend);
  const Result result = Runner(backends).run(make_plan(job, backends), Method::warm, args.effort());
  const ExitStatus status = status_of(result);
  if (job.launch != LaunchRequest{} && !result.plan->variant->takes_launch()) {
    say(fmt::format("--block, --grid and --shmem do not apply to {}.", result.plan->job.variant));
  }
  if (!args.output.empty()) save_image(output_to_save(result), args.output);
  if (args.json) {
    print_json(result_json(result));
  } else {
    print_result(result);
  }
  return status;
}

}  // namespace warpglass::cli
