#include <future>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/base/terminal.hpp"
#include "core/base/text.hpp"
#include "core/media/array_files.hpp"
#include "core/run/chains/clip_run.hpp"

namespace warpglass::cli {
namespace {

ClipRun convert_with_progress(const CommandContext& context, const std::string& path) {
  const Picture& picture = context.picture;
  std::stop_source stop;
  std::atomic<float> share{0};
  catch_interrupt();
  if (picture.is_camera()) say("The camera is on. Press Ctrl+C to end the recording.");
  auto running = std::async(std::launch::async, [&] {
    return run_clip(context.services, context.chain(), *picture.clip, picture.image.size(), path,
                    {stop.get_token(), &share}, [&] { return picture.is_camera() && was_interrupted(); });
  });
  // A log gets a line for each tenth, and a terminal one line that changes.
  const bool in_place = errors_go_to_terminal();
  int said = 0;
  while (running.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
    if (picture.is_camera()) continue;
    if (was_interrupted()) stop.request_stop();
    const int percent = static_cast<int>(share * 100) / (in_place ? 1 : 10) * (in_place ? 1 : 10);
    if (std::exchange(said, percent) != percent)
      fmt::print(stderr, "warpglass: converted {}%{}", percent, in_place ? '\r' : '\n');
  }
  if (in_place) fmt::print(stderr, "\33[K");
  return running.get();
}

ExitStatus convert_clip_command(const CommandContext& context, const Arguments& args) {
  if (!context.picture.clip)
    fail(Cause::bad_request,
         "Cannot save \"{}\": {} is a still picture, so end the name in .png, .jpg, .bmp or .ppm.",
         printable(args.output), context.picture.name());
  const ClipRun run = convert_with_progress(context, args.output);
  const Conversion& made = run.conversion;
  for (const std::string& note : made.notes) say(note);
  const Result& sample = run.verdict.result.value();
  if (args.json) {
    Json json = result_json({sample});
    json["notice"] = text_json(joined(made.notes, " "));
    json["video"] = {{"frames", made.frames},
                     {"checked_frames", run.verdict.checked},
                     {"seconds", figure_json(made.seconds)},
                     {"sound_tracks", made.sound_tracks},
                     {"took_seconds", figure_json(run.took_us / 1e6)}};
    print_json(json);
  } else {
    fmt::print("Saved {} ({}, {}) in {}, on {}.\n{}. {}\n",
               counted(static_cast<double>(made.frames), "frame"), clock_text(made.seconds),
               made.sound_tracks > 0 ? "with sound" : "no sound", duration_text(run.took_us),
               sample.plan->backend->info().device, verdict_title(sample.verdict),
               run.verdict.text(made.frames));
  }
  return run.verdict.correct() ? right : wrong;
}

// Each stage is checked and timed as a job of its own.
std::vector<TimedResult> run_stages(const CommandContext& context, const Arguments& args) {
  std::vector<TimedResult> results;
  for (RunRequest job : context.chain()) {
    job.picture = results.empty() ? context.job.picture : results.back().outputs.picture();
    results.push_back(
        Runner(context.services).run(make_plan(job, context.services), Method::warm, args.effort()));
    if (auto& failure = results.back().failure; failure && !context.earlier_stages.empty())
      failure = Failure(failure->cause(),
                        fmt::format("Stage {}, {}: {}", results.size(), job.op, failure->message()),
                        failure->pixels_that_fit());
    status_of(results.back());
  }
  return results;
}

// For each frame of many, on a CUDA GPU. Empty elsewhere.
Values time_switches(const CommandContext& context) {
  Values times;
  if (context.earlier_stages.empty()) return times;
  ChainRunner runner(context.services, context.chain());
  for (const auto& [name, switches] : {std::pair{"plain", ChainSwitches{}},
                                       {"copy_back", {.copy_back = true}},
                                       {"streams", {.streams = true}},
                                       {"graph", {.graph = true}}}) {
    double us = 0;
    const auto failure = attempt([&, &how = switches] { us = runner.frame_us(context.picture.image, how); });
    if (failure && failure->cause() != Cause::bad_request) throw Failure(*failure);
    if (us > 0) times.emplace_back(name, us);
  }
  return times;
}

}  // namespace

ExitStatus run_command(const Arguments& args) {
  check_not_input(args.output, args);
  const CommandContext context(args);
  if (is_video_name(args.output)) return convert_clip_command(context, args);
  if (!args.output.empty()) check_output_name(args.output, find_operation(context.job.op));
  const std::vector<TimedResult> stages = run_stages(context, args);
  const TimedResult& result = stages.back();
  const bool all_right = std::ranges::all_of(stages, &Result::correct);
  if (args.job.launch != LaunchRequest{} &&
      (!result.plan->variant->takes_launch() || result.plan->variant->own_launch)) {
    say(fmt::format("--block, --grid and --shmem do not apply to {}.", result.plan->job.variant));
  }
  if (!args.output.empty()) save_output(result, args.output);
  const Values switches = time_switches(context);
  if (args.json) {
    Json json = result_json(result);
    json["notice"] = text_json(context.notice);
    json["binding"] = text_json(context.binding);
    json["correct"] = all_right;
    for (std::size_t i = 0; stages.size() > 1 && i < stages.size(); ++i)
      json["stages"].push_back(result_json(stages[i]));
    for (const auto& [name, us] : switches) json["frame_us"][name] = figure_json(us);
    print_json(json);
    return all_right ? right : wrong;
  }
  if (!context.notice.empty()) fmt::print("Not the lab's own job: ");
  for (int number = 1; const TimedResult& stage : stages) {
    if (stages.size() > 1) fmt::print("{}Stage {}: ", number > 1 ? "\n" : "", number);
    print_result(stage);
    ++number;
  }
  if (!switches.empty()) fmt::print("\nThe whole chain with its copies, for each frame of many:\n");
  for (const auto& [name, us] : switches) fmt::print("  {:<22}{:>9}\n", name, duration_text(us));
  return all_right ? right : wrong;
}

}  // namespace warpglass::cli
