#include "app/cli/commands.hpp"

#include <cstdio>

#include "app/wiring.hpp"
#include "app/worker/session.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"
#include "core/media/save.hpp"

namespace warpglass::cli {
namespace {

ExitStatus status_for(Cause cause) {
  switch (cause) {
    case Cause::bad_request:
    case Cause::bad_file:
    case Cause::invalid_launch:
    case Cause::too_slow: return bad_request;
    default: return backend_failed;
  }
}

ExitStatus dispatch(const Arguments& args, gui::FrameObserver* observer) {
  const std::map<std::string_view, ExitStatus (*)(const Arguments&)> commands{
      {"info", info_command},       {"list", list_command},   {"run", run_command},
      {"bench", bench_command},     {"sweep", sweep_command}, {"trace", trace_command},
      {"inspect", inspect_command}, {"why", why_command},     {"scaling", scaling_command},
      {"record", record_command},   {"check", check_command}, {"export", export_command},
      {"setup", setup_command},     {"watch", watch_command}, {"step", step_command},
      {"code", code_command}};
  if (args.command == "exercise") return exercise_command(args, observer);
  if (args.command == "lesson") return lesson_command(args, observer);
  if (args.command.empty() && !args.image.empty() && is_lesson_file(args.image)) {
    Arguments for_lesson = args;
    for_lesson.lesson = std::exchange(for_lesson.image, "");
    return lesson_command(for_lesson, observer);
  }
  return args.command.empty() ? window_command(args, observer) : commands.at(args.command)(args);
}

}  // namespace

int run_command_line(int argc, const char* const* argv, gui::FrameObserver* observer) {
  ExitStatus status = right;
  const auto failure = attempt([&] {
    answer_opencl_trial(argc, argv);
    if (argc == 4 && argv[1] == worker::worker_flag)
      worker::serve(
          {argv[2], std::string_view(argv[3]) == "gpu", make_child_services, cubin_loader(), load_fortran});
    if (const auto args = parse_arguments(argc, argv)) status = dispatch(*args, observer);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      fail(Cause::bad_file, "Cannot write to standard output.");
  });
  if (!failure) return status;
  say(failure->message());
  return status_for(failure->cause());
}

Result checked_for_study(const CommandContext& context) {
  const PlanPtr plan = context.plan();
  status_of({.plan = plan, .failure = attempt([&] { check_analyzable(*plan); })});
  Result result = Runner(context.services).check(plan, {});
  status_of(result);
  return result;
}

bool uses_gpu(const std::string& backend, const Services& services) {
  if (backend != "auto" && services.backends.get(backend).info().name != "cuda" && backend != "emulator")
    fail(Cause::bad_request, "A CUDA kernel runs on the cuda or the emulator back end, not on {}.", backend);
  return backend != "emulator" && services.backends.has("cuda");
}

void check_not_input(const std::string& path, const Arguments& args) {
  const bool is_array =
      std::ranges::any_of(args.inputs, [&](const auto& input) { return same_file(path, input.second); });
  if (is_array || same_file(path, args.image) || same_file(path, args.kernel)) {
    fail(Cause::bad_request, "Cannot save \"{}\": that would overwrite the input. Choose another name.",
         printable(path));
  }
}

void check_output_path(const std::string& path, const Arguments& args) {
  if (path.empty()) return;
  check_not_input(path, args);
  check_save_name(path);
}

ExitStatus status_of(const Result& result) {
  if (const auto& failure = result.failure) {
    if (failure->pixels_that_fit() == 0) throw Failure(*failure);
    const Size size = shrink_to_fit(result.plan->size, failure->pixels_that_fit());
    fail(failure->cause(), "{} Try --size {}x{}.", failure->message(), size.width, size.height);
  }
  return result.correct() ? right : wrong;
}

ExitStatus status_of(const Review& review) {
  return std::array{right, wrong, backend_failed}[static_cast<std::size_t>(review.grade())];
}

void say(std::string_view message) { fmt::print(stderr, "warpglass: {}\n", message); }

}  // namespace warpglass::cli
