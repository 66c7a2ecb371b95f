#include <unistd.h>

#include <filesystem>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "app/gui/window.hpp"
#include "core/runner.hpp"
#include "core/text.hpp"
#include "core/user/kernel_file.hpp"

namespace warpglass::cli {
namespace {

void print_report(const gui::WindowReport& report, bool as_json) {
  const Samples& frames = report.frame_ms;
  if (!as_json) {
    print_result(report.result);
    if (frames.empty()) return;
    fmt::print("{}, presented by {}: median {:.2f} ms, 99th percentile {:.2f} ms\n",
               counted(report.frames, "frame"), report.present, median(frames), percentile(frames, 0.99));
    return;
  }
  Json json = result_json(report.result);
  json["frames"] = report.frames;
  json["present"] = text_json(report.present);
  json["present_reason"] = text_json(report.present_reason);
  json["live_frames"] = report.live_frames;
  json["cpu_runs"] = report.cpu_runs;
  Json& times = json["frame_ms"];
  if (!frames.empty())
    times = {{"median", median_json(frames)}, {"p99", median_json({percentile(frames, 0.99)})}};
  print_json(json);
}

// A new process is the only way back to the GPU after a fault. It starts on `textbook`, so that the
// kernel at fault does not run again unasked.
[[noreturn]] void restart(const gui::WindowReport& report, const Arguments& args) {
  Job job = report.result.plan->job;
  job.backend = "auto";
  job.variant = "textbook";
  job.launch = {};
  std::vector<std::string> words = job_flags(job);
  words.insert(words.begin(), "warpglass");
  words.push_back(fmt::format("--window={}x{}", report.window_size.width, report.window_size.height));
  if (args.window.present == PresentChoice::copy) words.emplace_back("--present=copy");
  const Picture& picture = report.picture;
  words.push_back(picture.is_sample() ? fmt::format("--pattern={}", pattern_name(picture.pattern))
                                      : std::filesystem::absolute(picture.path).string());

  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv("/proc/self/exe", argv.data());
  fail(Cause::failed, "Cannot restart. Start Warpglass again by hand.");
}

}  // namespace

ExitStatus window_command(const Arguments& args, gui::FrameObserver* observer) {
  check_output_path(args.window.screenshot, args);
  Order order(args);
  const Backends& backends = order.backends;
  if (!args.kernel.empty()) read_kernel_file(args.kernel);
  PlanPtr plan = order.plan();
  if (args.window.frames && plan->refusal) throw Failure(*plan->refusal);

  gui::WindowReport report;
  std::optional<gui::NativeWindow> window;
  if (const auto no_window = attempt([&] { window.emplace(args.window.size); })) {
    if (!args.window.screenshot.empty())
      fail(Cause::unavailable, "No screenshot, because {}", no_window->message());
    say(fmt::format("No window, because {} Running the same job without one.", no_window->message()));
    if (!args.kernel.empty()) order.build_kernel(args.kernel);
    report.result = Runner(backends).run(order.plan(), Method::warm, args.effort());
  } else {
    // Nothing here may keep the first picture alive while the user opens others.
    Job job = std::exchange(plan, nullptr)->job;
    order.job = {};
    report = gui::run_window(*window, backends,
                             {std::move(order.picture), std::move(job), std::move(order.lab), args.kernel},
                             args.window, observer);
    window.reset();
    if (report.restart) restart(report, args);
    if (!args.window.frames && !args.json) return right;
  }
  const ExitStatus status = status_of(report.result);
  print_report(report, args.json);
  return status;
}

}  // namespace warpglass::cli
