#pragma once

#include "app/cli/command_context.hpp"
#include "core/media/picture.hpp"
#include "core/run/grading/review.hpp"

namespace warpglass {
namespace gui {
class FrameObserver;
}

namespace cli {

enum ExitStatus : std::uint8_t { right = 0, wrong = 1, bad_request = 2, backend_failed = 3 };

// The whole program. Tests pass an observer to see what the window draws.
int run_command_line(int argc, const char* const* argv, gui::FrameObserver* observer);

// Each throws Failure, which run_command_line turns into one message and a status.
ExitStatus info_command(const Arguments& args);
ExitStatus setup_command(const Arguments& args);
ExitStatus list_command(const Arguments& args);
ExitStatus run_command(const Arguments& args);
ExitStatus bench_command(const Arguments& args);
ExitStatus sweep_command(const Arguments& args);
ExitStatus scaling_command(const Arguments& args);
ExitStatus trace_command(const Arguments& args);
ExitStatus inspect_command(const Arguments& args);
ExitStatus why_command(const Arguments& args);
ExitStatus step_command(const Arguments& args);
ExitStatus code_command(const Arguments& args);
ExitStatus record_command(const Arguments& args);
ExitStatus check_command(const Arguments& args);
ExitStatus watch_command(const Arguments& args);
ExitStatus export_command(const Arguments& args);
ExitStatus lesson_command(const Arguments& args, gui::FrameObserver* observer);
ExitStatus exercise_command(const Arguments& args, gui::FrameObserver* observer);
// Without a display it calls `headless`, or else runs the job.
ExitStatus window_command(const Arguments& args, gui::FrameObserver* observer,
                          const std::function<ExitStatus()>& headless = {});

// One checked run. Fails if it did not run, or has no kernels to look into.
Result checked_for_study(const CommandContext& context);
Scaling measure_scaling(const CommandContext& context, const Plan& plan);
// Fails unless the back end is one that runs users' CUDA code.
bool uses_gpu(const std::string& backend, const Services& services);
void check_not_input(const std::string& path, const Arguments& args);
// Fails before any work is done if the picture could not be saved there, or would replace the input.
void check_output_path(const std::string& path, const Arguments& args);
// Throws the result's failure, if it has one.
ExitStatus status_of(const Result& result);
ExitStatus status_of(const Review& review);
// A line on standard error.
void say(std::string_view message);

}  // namespace cli
}  // namespace warpglass
