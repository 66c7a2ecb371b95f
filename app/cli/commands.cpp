#include "app/cli/commands.hpp"

#include <cstdio>

#include "core/files.hpp"
#include "core/pictures/save.hpp"
#include "core/text.hpp"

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
  if (args.command == "info") return info_command(args);
  if (args.command == "list") return list_command(args);
  if (args.command == "run") return run_command(args);
  if (args.command == "bench") return bench_command(args);
  return window_command(args, observer);
}

}  // namespace

int run_command_line(int argc, const char* const* argv, gui::FrameObserver* observer) {
  ExitStatus status = right;
  const auto failure = attempt([&] {
    if (const auto args = parse_arguments(argc, argv)) status = dispatch(*args, observer);
    if (std::fflush(stdout) != 0) fail(Cause::bad_file, "Cannot write to standard output.");
  });
  if (!failure) return status;
  say(failure->message());
  return status_for(failure->cause());
}

Picture requested_picture(const Arguments& args) {
  return args.pattern ? open_picture(*args.pattern, args.size) : open_picture(args.image, args.size);
}

Job job_on(const Picture& picture, const Arguments& args) {
  Job job = args.job;
  job.picture = picture.image;
  return job;
}

void check_output_path(const std::string& path, const Arguments& args) {
  if (path.empty()) return;
  if (same_file(path, args.image)) {
    fail(Cause::bad_request, "Cannot save \"{}\": that would overwrite the input. Choose another name.",
         printable(path));
  }
  check_save_name(path);
}

ExitStatus status_of(const Result& result) {
  if (const auto& failure = result.failure) {
    if (failure->pixels_that_fit() == 0) throw Failure(*failure);
    const Size size = shrink_to_fit(result.plan->input.size(), failure->pixels_that_fit());
    fail(failure->cause(), "{} Try --size {}x{}.", failure->message(), size.width, size.height);
  }
  return result.correct() ? right : wrong;
}

void say(std::string_view message) { fmt::print(stderr, "warpglass: {}\n", message); }

}  // namespace warpglass::cli
