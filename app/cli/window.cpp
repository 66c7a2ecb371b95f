
#include "app/gui/window.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/lab/command_line.hpp"
#include "core/model/filter.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/starters.hpp"
#include "core/run/runner.hpp"

namespace warpglass::cli {
namespace {

void print_report(const gui::WindowReport& report, bool as_json) {
  const Samples& frames = report.frame_ms;
  if (!as_json) {
    if (!report.result.failure) print_result(report.result);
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
  if (const Lane* lane = report.video.on_show()) {
    json["video"] = {{"frames", lane->frames},
                     {"dropped", lane->dropped},
                     {"drawn", report.video.drawn},
                     {"frames_per_s", figure_json(lane->rate)},
                     {"checked_frames", report.video.verdict.checked}};
  }
  Json& times = json["frame_ms"];
  if (!frames.empty())
    times = {{"median", median_json(frames)}, {"p99", median_json({percentile(frames, 0.99)})}};
  print_json(json);
}

// A new process is the only way back to the GPU after a fault. It starts on `textbook`, so that the
// kernel at fault does not run again unasked.
[[noreturn]] void restart(const gui::WindowReport& report, const Arguments& args) {
  RunRequest job = without_filter(report.result.plan->job);
  job.backend = "auto";
  job.variant = "textbook";
  job.launch = {};
  job.device = -1;
  std::vector<std::string> words = job_flags({job}, report.picture);
  words.insert(words.begin(), "warpglass");
  words.push_back(fmt::format("--window={}x{}", report.window_size.width, report.window_size.height));
  if (args.window.present == PresentChoice::copy) words.emplace_back("--present=copy");

  replace_process(words);
  fail(Cause::failed, "Cannot restart. Start Warpglass again by hand.");
}

// The editor builds the kernel once the window is open. A mistake in the flags is refused before that.
KernelStart kernel_to_open(const Arguments& args, CommandContext& context) {
  RunRequest& job = context.job;
  if (!context.earlier_stages.empty()) return {};
  if (!args.kernel.empty()) read_kernel_file(args.kernel);
  const bool has_strange_setting = std::ranges::any_of(job.settings, [&](const auto& setting) {
    return find_operation(job.op).find_parameter(setting.first) == nullptr;
  });
  if (!args.kernel.empty() && !args.op_given && has_strange_setting) job.op = filter_name;
  KernelStart start{args.kernel, "", job.op, !args.op_given, job.launch, job.settings};
  if (job.op != filter_name) return start;
  if (args.kernel.empty() && !args.lab_kernel)
    start.text = args.variant_given ? std::string(find_filter_example(job.variant).text)
                                    : starter_kernel(find_operation(job.op));
  if (!args.job.settings.empty()) {
    KernelSource source =
        args.kernel.empty()
            ? KernelSource{args.lab_kernel ? context.lab->kernel().value().text : start.text, job.op}
            : source_of_file(args.kernel, job.op);
    const BuiltKernel built = context.services.compiler->build(source, false, {});
    if (built.kernel && built.kernel->variant().filter)
      complete_settings(*built.kernel->variant().filter, job.settings);
  }
  return start;
}

}  // namespace

ExitStatus window_command(const Arguments& args, gui::FrameObserver* observer,
                          const std::function<ExitStatus()>& headless) {
  check_output_path(args.window.screenshot, args);
  CommandContext context(args);
  const Services& services = context.services;
  const KernelStart kernel = kernel_to_open(args, context);
  if (args.window.race && !context.picture.clip)
    fail(Cause::bad_request, "--race needs a video, a camera or --pattern moving.");
  if (args.window.race) on_the_cpu(context.chain());
  PlanPtr plan = make_plan(context.job.kernel ? context.job : without_filter(context.job), services);
  if (args.window.frames && plan->refusal) throw Failure(*plan->refusal);

  gui::WindowReport report;
  std::optional<gui::NativeWindow> window;
  // A run with --frames ignores the user's settings, so that it can be repeated anywhere.
  PreferenceFile preferences(args.window.frames ? "" : PreferenceFile::usual_path());
  if (const auto no_window = attempt([&] { window.emplace(args.window.size, preferences.saved().window); })) {
    if (!args.window.screenshot.empty())
      fail(Cause::unavailable, "No screenshot, because {}", no_window->message());
    const std::string command = args.command.empty() ? "lesson" : args.command;
    say(fmt::format("No window, because {} Running the same {} without one.", no_window->message(),
                    headless ? command : "job"));
    if (headless) return headless();
    context.choose_kernel(args);
    context.run_earlier_stages();
    report.result = Runner(services).run(context.plan(), Method::warm, args.effort());
  } else {
    // Nothing here may keep the first picture alive while the user opens others.
    RunRequest job = std::exchange(plan, nullptr)->job;
    Chain chain = context.earlier_stages.empty() ? Chain{} : context.chain();
    context.job = {};
    report = gui::run_window(
        *window, services,
        {std::move(context.picture), std::move(job), std::move(context.lab), kernel, args.lesson,
         args.step - 1, args.bare, args.lab_kernel, std::move(chain), args.exercise},
        args.window, preferences, observer);
    window.reset();
    if (report.restart) restart(report, args);
    if (!args.window.frames && !args.json) return right;
  }
  // A lesson's step may be wrong or refused on purpose.
  const ExitStatus status = headless ? right : status_of(report.result);
  print_report(report, args.json);
  return status;
}

}  // namespace warpglass::cli
