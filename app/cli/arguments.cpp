#include "app/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <climits>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/media/array_files.hpp"
#include "core/run/grading/kernel_file.hpp"

namespace warpglass::cli {
namespace {

using Text = const std::string&;

constexpr const char* exit_statuses =
    "Exit status: 0 right, 1 ran but wrong, 2 bad request or file, 3 not checked, or back end unavailable or failed.";

CLI::Option* add(CLI::App& app, Text name, Text value, Text help, const std::function<void(Text)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(value);
}

std::string parse_path(Text text, Text what) {
  if (text.empty()) fail(Cause::bad_request, "The {} has an empty name.", what);
  return text;
}

std::string parse_value(Text text, Text flag) {
  if (text.empty()) fail(Cause::bad_request, "{} takes a value, and this one is empty.", flag);
  return text;
}

void take_setting(Text text, Settings& settings) {
  const std::size_t equals = text.find('=');
  const auto value = equals == std::string::npos ? std::nullopt : parse_number(text.substr(equals + 1));
  if (!value)
    fail(Cause::bad_request, "--set takes KEY=NUMBER, such as radius=4; not \"{}\".", printable(text));
  settings[text.substr(0, equals)] = *value;
}

void take_input(Text text, std::map<std::string, std::string>& inputs) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    fail(Cause::bad_request, "--input takes NAME=FILE, such as x=numbers.npy; not \"{}\".", printable(text));
  if (!inputs.try_emplace(text.substr(0, equals), parse_path(text.substr(equals + 1), "input's file")).second)
    fail(Cause::bad_request, "--input gives {} twice.", printable(text.substr(0, equals)));
}

void add_gpu(CLI::App& app, Arguments& args, Text purpose) {
  std::vector<std::string> models;
  for (const GpuModel& model : gpu_models()) models.push_back(model.key);
  add(app, "--gpu", "MODEL", fmt::format("{} {} (the real GPU, else {})", purpose, joined(models), models[0]),
      [&](Text text) { args.gpu = parse_path(text, "GPU model"); });
}

void add_json(CLI::App& app, Arguments& args) {
  app.add_flag("--json", args.json, "Print JSON on standard output");
}

void add_problem(CLI::App& app, Arguments& args) {
  ChainWords& words = args.words;
  add(app, "--op", "NAME",
      "The operation (gray), filter for any picture kernel, or a chain such as blur,sobel; `warpglass list` names them",
      [&](Text text) {
        words.op = text;
        args.op_given = true;
      });
  add(app, "--backend", "NAME", "Where to run it (auto); `warpglass info` names them",
      [&](Text text) { args.job.backend = text; });
  add(app, "--block", "X[xY[xZ]]", "Threads in a block (the variant's own choice)",
      [&](Text text) { words.block = parse_value(text, "--block"); });
  add(app, "--grid", "auto|X[xY[xZ]]", "Blocks in the grid (auto)",
      [&](Text text) { words.grid = parse_value(text, "--grid"); });
  add(app, "--shmem", "BYTES", "Dynamic shared memory a block (what the kernel needs)",
      [&](Text text) { words.shmem = parse_value(text, "--shmem"); });
  app.add_option_function<std::vector<std::string>>(
         "--set",
         [&](const std::vector<std::string>& all) {
           for (Text text : all) take_setting(text, words.settings);
         },
         "A parameter of the operation or the filter; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.add_option_function<std::vector<std::string>>(
         "--input",
         [&](const std::vector<std::string>& all) {
           for (Text text : all) take_input(text, args.inputs);
         },
         "An array operation's input, as .npy or Matrix Market (seeded values); may be repeated")
      ->type_name("NAME=FILE")
      ->allow_extra_args(false);
}

void add_job(CLI::App& app, Arguments& args, Text default_variant) {
  RunRequest& job = args.job;
  add(app, "IMAGE", "",
      "A picture, a video, a lab (.wglab) or a kernel (.cu); without one, the built-in sample",
      [&](Text text) { args.image = parse_path(text, "picture"); });
  add_problem(app, args);
  add(app, "--variant", "NAME", "The way to compute it (" + default_variant + ")", [&](Text text) {
    args.words.variant = parse_value(text, "--variant");
    args.variant_given = true;
  });
  add(app, "--kernel", "FILE", "Your own kernel, as the variant: .cu, .py, .f90 or .ptx",
      [&](Text text) { args.kernel = parse_path(text, "kernel"); });
  app.add_flag("--lab-kernel", args.lab_kernel,
               "Run the kernel that the lab holds. It runs with your rights: read it first")
      ->excludes("--kernel", "--variant");
  add(app, "--device", "N", "Which of OpenCL's devices (the first GPU); `warpglass info` numbers them",
      [&](Text text) { job.device = parse_whole(text, "--device", 0, 255); });
  add(app, "--transfer", "NAME", "pageable, pinned or overlapped copies to and from a GPU (pinned)",
      [&](Text text) { job.transfer = parse_choice(text, "--transfer", all_transfers, transfer_name); });
  add(app, "--pattern", "NAME", "The built-in picture: sample, noise, flat or moving (sample)",
      [&](Text text) { args.pattern = parse_choice(text, "--pattern", all_patterns, pattern_name); });
  add(app, "--recording", "NAME", "A built-in lab, recorded on a real GPU: " + joined(recording_names()),
      [&](Text text) { args.recording = parse_path(text, "recording"); });
  add(app, "--camera", "N", "A camera in place of IMAGE; the first is 0", [&](Text text) {
    args.camera = parse_whole(text, "--camera", 0, 255);
  })->excludes("IMAGE", "--pattern", "--recording");
  app.add_flag("--raw-colours,--raw-colors", args.colours.raw,
               "Keep the file's values, and do not convert them to sRGB");
  app.add_flag("--stretch", args.colours.stretch, "Brighten a 16-bit picture that uses little of its range");
  add(app, "--size", "WxH", "Resample the picture to this size",
      [&](Text text) { args.size = parse_size(text, "--size"); });
  add(app, "--repeat", "N", "Timed runs (up to 100, as fit in 0.3 s)",
      [&](Text text) { args.repeat = parse_whole(text, "--repeat", 1, 1'000'000); });
  add_json(app, args);
}

void add_window(CLI::App& app, WindowOptions& window) {
  add(app, "--present", "auto|interop|copy", "How the GPU's output reaches the window (auto)",
      [&](Text text) {
        if (text != "auto" && text != "interop" && text != "copy") {
          fail(Cause::bad_request, "--present takes auto, interop or copy; not \"{}\".", printable(text));
        }
        if (text != "auto") window.present = text == "copy" ? PresentChoice::copy : PresentChoice::interop;
      });
  add(app, "--window", "WxH", "The window's size (1600x900, or what fits the screen)", [&](Text text) {
    const Size size = parse_size(text, "--window");
    if (size.width < 640 || size.height < 400 || size.width > 8192 || size.height > 8192) {
      fail(Cause::bad_request, "--window takes a size from 640x400 to 8192x8192; not {}.", text);
    }
    window.size = size;
  });
  app.add_flag("--fullscreen", window.presenting, "Start presenting: the whole screen, with large type");
  add(app, "--monitor", "N", "The screen to present on, from 1 (the window's; under Wayland, the last)",
      [&](Text text) { window.monitor = parse_whole(text, "--monitor", 1, 64); });
  add(app, "--frames", "N", "Await the results, draw N frames without vsync, report and exit",
      [&](Text text) { window.frames = parse_whole(text, "--frames", 1, 10'000'000); });
  add(app, "--screenshot", "FILE.png", "Save the last frame, and exit",
      [&](Text text) { window.screenshot = parse_path(text, "screenshot"); });
}

void add_view(CLI::App& app, WindowOptions& window) {
  add(app, "--tab", "NAME", "The view to start on, such as replay or editor (source)",
      [&](Text text) { window.tab = parse_choice(text, "--tab", all_tabs, tab_name); });
  add(app, "--view", "NAME", "wipe, side-by-side, difference or output (as it was last)",
      [&](Text text) { window.mode = parse_choice(text, "--view", all_modes, mode_name); });
  app.add_flag("--race", window.race, "Play a video on the CPU and the GPU side by side");
  app.add_flag("--show-blocks", window.block_grid, "Draw the grid of blocks over the picture");
}

void add_studies(CLI::App& app, Arguments& args) {
  const auto study = [&](Text name, Text help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    add_job(command, args, "best");
    return command;
  };
  const auto add_output = [&](CLI::App& command, Text help) {
    return add(command, "-o,--output", "FILE", help,
               [&](Text text) { args.output = parse_path(text, "output"); });
  };
  add_gpu(study("sweep", "Time block shapes, and grid sizes for a grid-stride kernel"), args,
          "On the emulator, estimate for");
  add_gpu(study("scaling", "Time the CPU, the kernel and the copies against the picture's size"), args,
          "On the emulator, estimate for");
  CLI::App& trace = study("trace", "When and where each block ran");
  add_output(trace, "Save as Chrome trace JSON (.json), or as an animation (.gif, .png)");
  add(trace, "--colour,--color", "NAME", "Colour an animation by sm, start or duration (sm)",
      [&](Text text) { args.colouring = parse_choice(text, "--colour", all_colourings, colouring_name); });
  add(study("inspect", "Which thread wrote a pixel, and what its warp touched"), "--pixel", "X,Y",
      "The pixel of the output; for an array, its column and row",
      [&](Text text) { args.pixel = parse_pixel(text, "--pixel"); })
      ->required();
  CLI::App& why = study("why", "Occupancy, waves, memory traffic, an estimated time, and what limits it");
  why.add_flag("--exact", args.exact, "Record every block, not a sample");
  CLI::App& record =
      study("record", "Measure a ladder, a replay, a sweep and a scaling, and save them as a lab");
  add_output(record, "The lab to save (.wglab)")->required();
  record.add_option("--also", args.also, "Another variant to keep a replay of; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  record.remove_option(record.get_option("--json"));
  for (CLI::App* command : {&trace, &why, &record}) add_gpu(*command, args, "Simulate for");

  CLI::App& step = study("step", "Each line that one warp runs, with its variables' values");
  add(step, "--block-index", "X[,Y[,Z]]", "The block (0)",
      [&](Text text) { args.block_index = parse_index(text, "--block-index"); });
  add(step, "--warp", "N", "The warp of that block (0)",
      [&](Text text) { args.warp = static_cast<unsigned>(parse_whole(text, "--warp", 0, INT_MAX)); });
  CLI::App& code = study("code", "Source, PTX and SASS, with each line's costs");
  add_gpu(code, args, "Assemble for");
  for (CLI::App* command : {&step, &code, &why}) {
    command->footer(
        "It also takes a whole program (.cu). Whatever follows -- goes to the program as its arguments.");
    add(*command, "--launch", "N",
        command == &why ? "Which launch of a whole program (0)" : "Which launch, from 0", [&](Text text) {
          args.launch = static_cast<std::size_t>(parse_whole(text, "--launch", 0, INT_MAX));
        });
  }
  add(step, "--pixel", "X,Y", "The launch, block and warp that write this pixel", [&](Text text) {
    args.pixel = parse_pixel(text, "--pixel");
  })->excludes("--block-index", "--warp", "--launch");
}

void add_lesson(CLI::App& app, Arguments& args) {
  CLI::App& lesson = *app.add_subcommand("lesson", "Give a lesson in the window, or list or verify lessons");
  add(lesson, "NAME", "", "A built-in lesson's name or number, or a lesson file",
      [&](Text text) { args.lesson = parse_path(text, "lesson"); });
  CLI::Option* list = lesson.add_flag("--list", args.list, "Name the lessons");
  CLI::Option* verify =
      lesson.add_flag("--verify", args.verify, "Run every step, and fail on a broken one")->excludes(list);
  add(lesson, "--record", "FOLDER", "Save this GPU's times there, for computers that have none",
      [&](Text text) { args.output = parse_path(text, "folder"); })
      ->excludes(list, verify);
  add(lesson, "--step", "N", "The step to start on (1)",
      [&](Text text) { args.step = static_cast<std::size_t>(parse_whole(text, "--step", 1, 100'000)); });
  add_window(lesson, args.window);
  add_json(lesson, args);
}

void add_exercise(CLI::App& app, Arguments& args) {
  CLI::App& exercise =
      *app.add_subcommand("exercise", "Solve an exercise in the window, or list or verify exercises");
  add(exercise, "NAME", "", "A built-in exercise's name, or a folder with an exercise.toml",
      [&](Text text) { args.exercise = parse_path(text, "exercise"); });
  exercise.add_flag("--verify", args.verify, "Check the folder, its solutions and its mistakes")
      ->excludes(exercise.add_flag("--list", args.list, "Name the exercises"));
  add_window(exercise, args.window);
  add_json(exercise, args);
}

void add_watch(CLI::App& app, Arguments& args) {
  CLI::App& watch =
      *app.add_subcommand("watch", "Build and run a whole CUDA program, and say what is wrong with it");
  watch.footer("Whatever follows -- goes to the program as its arguments.");
  watch.add_option("FILE", args.files, "Its .cu file, and any .cu, .cpp or .c files to link with it")
      ->type_name("")
      ->required();
  add(watch, "--backend", "NAME", "emulator or cuda (both, where there is a GPU)",
      [&](Text text) { args.job.backend = text; });
  add(watch, "-o,--output", "FILE", "Save the run as a lab (.wglab)",
      [&](Text text) { args.output = parse_path(text, "output"); });
  add_json(watch, args);
}

void print_help(CLI::App& app, Text topic) {
  app.clear();  // or CLI11 would describe `help` itself
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!topic.empty() && std::ranges::count(names, topic) == 0)
    fail(Cause::bad_request, "There is no command \"{}\". Choose from {}.", printable(topic), joined(names));
  fmt::print("{}", topic.empty() ? app.help() : app.get_subcommand(topic)->help(app.get_name()));
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments args;
  CLI::App app("Warpglass: a desktop lab for learning CUDA. Without a command it opens the window.",
               "warpglass");
  app.footer(exit_statuses)->require_subcommand(0, 1)->get_formatter()->column_width(32);
  app.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
  add_job(app, args, "textbook");
  add_window(app, args.window);
  add_view(app, args.window);

  add_json(
      *app.add_subcommand("info", "Back ends, devices and limits, why one is unavailable, and the compiler"),
      args);
  CLI::App& setup =
      *app.add_subcommand("setup", "Download NVIDIA's compiler into your cache, unless one works already");
  setup.add_flag("--libraries", args.libraries, "Download NPP, cuBLAS, cuFFT and cuSPARSE too");
  setup.add_flag("--disassembler", args.disassembler, "Download nvdisasm too, for showing SASS");
  setup.add_flag("--numba", args.numba, "Install Numba too, unless your Python has it");
  setup.add_flag("--triton", args.triton, "Install Triton too, unless your Python has it");
  add_json(setup, args);
  add_json(*app.add_subcommand("list", "Operations and their variants"), args);
  CLI::App& run = *app.add_subcommand("run", "Compute, check and time one job");
  add_job(run, args, "best");
  add(run, "-o,--output", "FILE",
      "Save the output: a picture, a video (.mp4, .mov, .mkv), or numbers as .npy",
      [&](Text text) { args.output = parse_path(text, "output"); });
  CLI::App& bench = *app.add_subcommand("bench", "Time every variant, cold, beside a device copy");
  add_job(bench, args, "all of them");
  add_gpu(bench, args, "On the emulator, estimate for");
  bench.add_flag("--csv", args.csv, "Print comma-separated values on standard output")->excludes("--json");

  add_studies(app, args);
  add_lesson(app, args);
  add_exercise(app, args);
  CLI::App& exporter =
      *app.add_subcommand("export", "Save a job as an HTML report, or a rung as a standalone program");
  add_job(exporter, args, "best");
  exporter.remove_option(exporter.get_option("--json"));
  add(exporter, "-o,--output", "FILE",
      "The report (.html), the program (.cu), or PTX with a Matlab script (.ptx)",
      [&](Text text) { args.output = parse_path(text, "output"); })
      ->required();
  CLI::App& check =
      *app.add_subcommand("check", "Judge kernel files and whole programs, and say what is wrong with them");
  check.add_option("FILE", args.files, "A kernel file, or a folder or zip file to search for them")
      ->type_name("")
      ->required();
  add_problem(check, args);
  add(check, "--size", "WxH", "A size to try besides the usual five",
      [&](Text text) { args.size = parse_size(text, "--size"); });
  CLI::Option* graded =
      add(check, "--exercise", "NAME", "Grade them on a built-in exercise, or on a folder's", [&](Text text) {
        args.exercise = parse_path(text, "exercise");
      })->excludes("--op", "--block", "--grid", "--shmem", "--set", "--input", "--size");
  add(check, "-o,--output", "FOLDER", "Write each student's feedback.html and results.json there",
      [&](Text text) { args.output = parse_path(text, "folder"); })
      ->needs(graded);
  add_json(check, args);
  check.add_flag("--csv", args.csv, "Print comma-separated values on standard output")->excludes("--json");

  add_watch(app, args);

  std::string topic;
  CLI::App& help = *app.add_subcommand("help", "Print this, or the help of one command");
  help.add_option("COMMAND", topic, "The command")->type_name("");

  if (argc > 1 && is_listed("watch step code why", argv[1])) {
    const char* const* dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) args.program_arguments.assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    fail(Cause::bad_request, "{}. See --help.", printable(error.what()));
  }
  if (help.parsed()) {
    print_help(app, topic);
    return std::nullopt;
  }
  if (is_kernel_name(args.image) && args.kernel.empty()) args.kernel = std::exchange(args.image, "");
  if (!args.kernel.empty() && args.variant_given && args.words.variant != users_variant &&
      args.words.op.find(',') == std::string::npos)
    fail(Cause::bad_request, "Give a kernel file or --variant, not both.");
  if (is_array_name(args.image))
    fail(
        Cause::bad_request,
        "\"{}\" is an array, not a picture. Give it to an array operation, as in --op reduce --input x=FILE.",
        printable(args.image));
  if (args.pattern && !args.image.empty())
    fail(Cause::bad_request, "Give a picture file or --pattern, not both.");
  if (!args.recording.empty() && (args.pattern || !args.image.empty()))
    fail(Cause::bad_request, "A recording has its own picture, so give no other.");
  if (const auto commands = app.get_subcommands(); !commands.empty()) {
    args.command = commands.front()->get_name();
  }
  if (args.opens_window()) {
    args.bare = argc == 1 || (app.parse_order().size() == 1 && args.window.size);
    if (!args.variant_given) args.words.variant = "textbook";
    if (!args.window.screenshot.empty() && !args.window.frames) args.window.frames = 3;
  }
  args.chain = parse_chain(args.words, "--");
  for (RunRequest& stage : args.chain) {
    stage.backend = args.job.backend;
    stage.device = args.job.device;
    stage.transfer = args.job.transfer;
  }
  args.job = args.chain.back();
  if (args.chain.size() > 1 && args.command == "check")
    fail(Cause::bad_request, "check judges a kernel for one operation, not for a chain.");
  return args;
}

}  // namespace warpglass::cli
