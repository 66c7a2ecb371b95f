#include "app/cli/command_context.hpp"

#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/terminal.hpp"
#include "core/base/text.hpp"
#include "core/media/array_files.hpp"
#include "core/media/video/conversion.hpp"
#include "core/model/array_inputs.hpp"
#include "core/model/filter.hpp"
#include "core/model/user_program.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass::cli {
namespace {

RunRequest with_flags(RunRequest job, const Arguments& args) {
  const RunRequest& flags = args.job;
  if (args.op_given && flags.op != job.op) return flags;
  if (args.variant_given && flags.variant != job.variant)
    job = {.op = job.op, .variant = flags.variant, .settings = job.settings, .arrays = job.arrays};
  if (flags.backend != "auto") job.backend = flags.backend;
  job.device = flags.device;
  if (flags.launch.block) job.launch.block = flags.launch.block;
  if (flags.launch.grid) job.launch.grid = flags.launch.grid;
  if (flags.launch.shared_bytes != 0) job.launch.shared_bytes = flags.launch.shared_bytes;
  if (flags.transfer != Transfer::pinned) job.transfer = flags.transfer;
  for (const auto& [name, value] : flags.settings) job.settings[name] = value;
  return job;
}

// The window says these things itself.
void warn_about(const Picture& picture, const Arguments& args) {
  if (args.opens_window()) return;
  if (const std::string warning = picture.colour_warning(); !warning.empty())
    say(warning + (picture.colours.brightest != 0 ? " Add --stretch to brighten it." : ""));
  if (picture.clip && !is_video_name(args.output))
    say(fmt::format("{} moves, and only its first frame is used. `run -o FILE.mp4` converts every frame.",
                    picture.name()));
}

}  // namespace

void take_inputs(RunRequest& job, const Arguments& args) {
  if (args.inputs.empty() && job.arrays.empty()) return;
  const Operation& operation = find_operation(job.op);
  for (const auto& [name, path] : args.inputs) {
    OpenedArray opened = open_array(path, operation, name);
    if (!opened.note.empty()) say(opened.note);
    job.arrays[name] = std::move(opened.array);
  }
  const Settings lengths = lengths_of(operation, job.arrays);
  for (const auto& [name, value] : args.job.settings) {
    if (is_fixed_by(job.arrays, operation, name) && (!lengths.contains(name) || lengths.at(name) != value))
      fail(Cause::bad_request, "--set {}={} does not fit {}, which {} the size. Leave it out.", name, value,
           arrays_text(job.arrays), job.arrays.size() == 1 ? "decides" : "decide");
  }
  if (operation.seeded_by_picture && !args.inputs.empty() &&
      (args.size || args.pattern || (!args.image.empty() && !is_lab_file(args.image))))
    fail(Cause::bad_request, "{} takes a picture or --input, not both.", operation.name);
}

CommandContext::CommandContext(const Arguments& args) : job(args.job), launch(args.launch) {
  if (!args.gpu.empty()) model = &find_gpu_model(args.gpu);
  if (!args.recording.empty() || (!args.image.empty() && is_lab_file(args.image))) {
    OpenedLab opened = args.recording.empty() ? open_lab(args.image) : open_recording(args.recording);
    picture = args.size ? resized(opened.picture, *args.size) : opened.picture;
    lab = std::move(opened.file);
  } else if (args.camera) {
    picture = camera_picture(*args.camera, args.size);
  } else {
    picture = args.pattern ? open_picture(*args.pattern, args.size)
                           : open_picture(args.image, args.size, {}, args.colours);
  }
  warn_about(picture, args);
  // The window can switch to any back end.
  services = make_services(args.opens_window() ? "auto" : job.backend);
  if (lab) job = job_for(*lab, services);
  // The lab's own settings are for its kernel, and not for the stand-in.
  if (lab && args.lab_kernel && lab->job.op == filter_name) {
    job.op = lab->job.op;
    job.settings = lab->job.settings;
  }
  if (lab) job = with_flags(job, args);
  job.picture = picture.image;
  if (args.chain.size() > 1 || (lab && !lab->stages.empty() && !args.op_given && !args.opens_window())) {
    take_chain(args.chain, args.op_given ? std::vector<Setup>{} : lab.value().stages, args);
    return;
  }
  if (lab && args.op_given) lab->stages.clear();
  if (args.lab_kernel && !(lab && lab->kernel()))
    fail(Cause::bad_request, "--lab-kernel takes a lab (.wglab) that holds a kernel, and this is none.");
  if (!args.command.empty()) choose_kernel(args);
  take_inputs(job, args);
  if (!args.program_arguments.empty() && (!job.kernel || job.kernel->variant().program_bytes == 0))
    fail(Cause::bad_request, "What follows -- is for a whole program, and this is none.");
}

Chain CommandContext::chain() const {
  Chain all = earlier_stages;
  all.push_back(job);
  all.back().picture = {};
  return all;
}

void CommandContext::run_earlier_stages() {
  if (earlier_stages.empty()) return;
  job.picture = ChainRunner(services, earlier_stages)
                    .run(picture.image, {}, earlier_stages.size() - 1, {})
                    .stages.back()
                    .outputs.picture();
}

void CommandContext::take_chain(Chain stages, const std::vector<Setup>& saved, const Arguments& args) {
  if (!args.inputs.empty()) fail(Cause::bad_request, "A chain takes a picture, not --input.");
  if (lab) lab->stages.clear();
  if (!saved.empty()) stages.clear();
  for (const Setup& setup : saved) {
    RunRequest& stage = stages.emplace_back(job_for(setup, services));
    if (!setup.source.empty() && args.lab_kernel)
      stage = {.op = setup.op, .settings = setup.settings, .launch = setup.launch};
    if (args.job.backend != "auto") stage = moved_to(stage, args.job.backend);
    if (!setup.source.empty() && !args.lab_kernel)
      notice =
          "The lab's own kernels were not run: built-in ones stand in for them. To run them, read them in the window, then add --lab-kernel.";
  }
  if (!saved.empty()) stages.back() = with_flags(stages.back(), args);
  if (!notice.empty()) say(notice);
  bool took_file = args.kernel.empty();
  for (std::size_t i = 0; i < stages.size(); ++i) {
    job = stages[i];
    const bool is_default = job.variant == "best" || job.variant == "textbook";
    if (!saved.empty() && !saved[i].source.empty() && args.lab_kernel) {
      build_kernel({saved[i].source, job.op}, args.image, true, args);
    } else if (!args.kernel.empty() &&
               (job.variant == users_variant || (job.op == filter_name && is_default))) {
      build_kernel(source_of_file(args.kernel, job.op), args.kernel, true, args);
      took_file = true;
    } else if (job.op == filter_name) {
      build_kernel({std::string(find_filter_example(job.variant).text), job.op}, job.variant, true, args);
    }
    job.picture = picture.image;
    stages[i] = plan()->job;
    stages[i].picture = {};
  }
  if (!took_file)
    fail(Cause::bad_request,
         "No stage is for --kernel. Add filter to --op, or name a stage's variant yours.");
  earlier_stages.assign(stages.begin(), stages.end() - 1);
  if (args.opens_window() || args.command == "run") return;
  say(fmt::format("{} looks at the last stage, {}, on the output of the stages before it.", args.command,
                  job.op));
  run_earlier_stages();
}

void CommandContext::choose_kernel(const Arguments& args) {
  if (!earlier_stages.empty()) return;
  if (!args.kernel.empty()) {
    KernelSource source = source_of_file(args.kernel, job.op);
    source.may_be_filter = !args.op_given;
    build_kernel(source, args.kernel, args.op_given, args);
  } else if (const auto kernel = lab ? lab->kernel() : std::nullopt; kernel && args.lab_kernel) {
    if (!args.op_given && kernel->op != job.op) job.settings = args.job.settings;
    if (!job.launch.block && !job.launch.grid && !lab->job.source.empty()) {
      job.launch = lab->job.launch;
      if (args.job.launch.shared_bytes != 0) job.launch.shared_bytes = args.job.launch.shared_bytes;
    }
    build_kernel({kernel->text, args.op_given ? job.op : kernel->op}, args.image, args.op_given, args);
  } else if (job.op == filter_name) {
    build_kernel({std::string(find_filter_example(job.variant).text), job.op}, job.variant, true, args);
  } else if (kernel && !args.variant_given) {
    notice = fmt::format(
        "The lab's own kernel was not run: this is the built-in {} {}. To run it, read it in the window, then add --lab-kernel.",
        job.op, job.variant);
  } else if (lab && !args.variant_given && job.op == lab->job.op && job.variant != lab->job.variant) {
    notice = fmt::format("The lab's variant, {}, cannot run here: this is {}.", printable(lab->job.variant),
                         job.variant);
  }
  if (!notice.empty()) say(notice);
}

void CommandContext::take_launch_of(const UserProgram& program, const Arguments& args) {
  const std::size_t wanted = std::exchange(launch, std::nullopt).value_or(0);
  const Capture capture = program.run({.arguments = args.program_arguments,
                                       .folder = absolute_path("."),
                                       .saves_launches = true,
                                       .last_launch = wanted},
                                      {.input = take_standard_input}, {});
  const auto step =
      std::ranges::find_if(capture.steps, [](const CapturedStep& each) { return !each.saved.empty(); });
  if (step == capture.steps.end() && capture.launches > static_cast<double>(wanted))
    fail(Cause::bad_request,
         "The buffers of launch {} are too large to keep. Run the program with less data.", wanted);
  if (step == capture.steps.end())
    fail(Cause::bad_request, "There is no launch {}: the program makes {}, and they count from 0.{}", wanted,
         grouped(capture.launches),
         !capture.findings.empty() && capture.findings[0].kind <= FindingKind::unchecked
             ? " " + capture.findings[0].message
             : "");
  const ChosenLaunch chosen = choose_launch(capture, *step, step->saved[0]);
  job = {.picture = chosen.view.picture(chosen.before()),
         .op = std::string(filter_name),
         .variant = std::string(users_variant),
         .backend = "emulator",
         .launch = job.launch,
         .kernel = program.kernel_for(chosen)};
}

void CommandContext::build_kernel(const KernelSource& source, const std::string& path, bool op_given,
                                  const Arguments& args) {
  BuiltKernel built = services.compiler->build(source, job.backend != "emulator", {});
  if (op_given) built = require_operation(std::move(built), source.op);
  if (built.program && args.takes_programs_launch()) {
    take_launch_of(*built.program, args);
    return;
  }
  if (built.program)
    fail(Cause::bad_request, "\"{}\" is a whole program, with its own main(). Run it with `warpglass watch`.",
         printable(path));
  if (!built.kernel) {
    fail(built.findings[0].fails() ? Cause::bad_file : Cause::unavailable, "Cannot run \"{}\". {}",
         printable(path), built.findings[0].message);
  }
  if (built.kernel->variant().op == filter_name && source.op != filter_name)
    say(fmt::format("Its parameters do not fit {}, so it runs as a filter, with no reference.", source.op));
  for (const std::string& note : built.notes) say(note);
  binding = built.binding;
  job.kernel = built.kernel;
  job.op = built.kernel->variant().op;
  job.variant = users_variant;
}

}  // namespace warpglass::cli
