#include <mutex>
#include <set>
#include <thread>

#include "app/cli/check_report.hpp"
#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/documents/exercises/exercise_catalogue.hpp"
#include "core/documents/reports/feedback.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/program_review.hpp"
#include "core/run/grading/submissions.hpp"

namespace warpglass::cli {
namespace {

Checked check_file(const Submission& file, RunRequest job, const Arguments& args, const Services& services,
                   bool on_gpu) {
  Checked checked{file.path};
  if (!file.problem.empty()) {
    checked.review.findings = {{FindingKind::unchecked, file.problem}};
    return checked;
  }
  const auto failure = attempt([&] {
    const BuiltKernel built =
        require_operation(services.compiler->build(file.source(args.job.op), on_gpu, {}), args.job.op);
    job.backend = on_gpu && built.kernel && built.kernel->variant().runs_on("cuda") ? "cuda" : "emulator";
    if (built.kernel && built.kernel->variant().runs_on("openacc")) job.backend = "openacc";
    checked.form = built.form;
    const ProgramRequest request{.folder = file.zip ? "" : parent_folder(absolute_path(file.path)),
                                 .on_gpu = on_gpu,
                                 .unattended = true};
    checked.review = built.program ? review_of(built.program->run(request, {}, {}))
                                   : review(built, job, args.size, job.settings, services, {});
  });
  if (!failure) return checked;
  // A kernel's faults are reported as findings, so any other failure is a fault of this computer.
  const bool unreadable = failure->cause() == Cause::bad_file;
  checked.bad_input = unreadable || failure->cause() == Cause::bad_request;
  checked.review.findings = {
      {unreadable ? FindingKind::compile_error : FindingKind::unchecked, failure->message()}};
  return checked;
}

Checked grade_file(const Submission& file, const std::shared_ptr<const Exercise>& exercise,
                   const Services& services, bool on_gpu, const std::string& feedback_folder) {
  Checked checked{.file = file.path, .exercise = exercise};
  KernelSource source;
  BuiltKernel built;
  const auto failure = attempt([&] {
    if (!file.problem.empty()) throw Failure(Cause::unavailable, file.problem);
    source = file.source(std::string(exercise_name));
    source.exercise = exercise;
    built = services.compiler->build(source, on_gpu, {});
    checked.grading = grade_submission(built, *exercise, on_gpu, services, {});
  });
  if (failure) {
    checked.bad_input = failure->cause() == Cause::bad_file;
    checked.grading = grade_submission(
        {nullptr,
         {{checked.bad_input ? FindingKind::compile_error : FindingKind::unchecked, failure->message()}}},
        *exercise, false, services, {});
  }
  checked.form = built.form;
  checked.review = checked.grading.review;
  if (feedback_folder.empty()) return checked;
  const auto save = [&](std::string_view name, const std::string& text) {
    make_folder_for(path_in(feedback_folder, name));
    write_file(path_in(feedback_folder, name), [&](OutputFile& output) { output.write(text); });
  };
  if (const auto unsaved = attempt([&] {
        save("feedback.html",
             feedback_page(*exercise, checked.grading, display_name(file.path), source.text));
        save("results.json", gradescope_results(*exercise, checked.grading));
      })) {
    say(unsaved->message());
    checked.bad_input = true;
  }
  return checked;
}

// Each is named after what tells the file's path from the others'.
std::vector<std::string> feedback_folders(const std::vector<Submission>& files, const std::string& parent) {
  if (parent.empty() || files.size() == 1) return std::vector<std::string>(files.size(), parent);
  std::string_view common = files[0].path;
  for (const Submission& file : files)
    common = {common.begin(), std::ranges::mismatch(common, file.path).in1};
  std::vector<std::string> folders;
  std::set<std::string> taken;
  for (const Submission& file : files) {
    std::string name = file.path.substr(common.rfind('/') + 1);
    if (is_kernel_name(name)) name.erase(name.rfind('.'));
    std::ranges::replace(name, '/', '-');
    name = name.substr(std::min(name.find_first_not_of(".-"), name.size()), 200);
    std::string unique = name;
    for (int number = 2; unique.empty() || !taken.insert(unique).second; ++number)
      unique = fmt::format("{}-{}", name, number);
    folders.push_back(path_in(parent, unique));
  }
  return folders;
}

}  // namespace

ExitStatus check_command(const Arguments& args) {
  RunRequest job = args.job;
  take_inputs(job, args);
  // A filter's settings are known once it is built.
  if (const Operation& operation = find_operation(args.job.op); !operation.is_filter())
    complete_settings(operation, args.job.settings);
  if (args.size) check_picture_size(args.size->width, args.size->height);
  const auto exercise = args.exercise.empty() ? nullptr : open_exercise(args.exercise);
  const Submissions found = find_submissions(args.files);
  const std::vector<Submission>& files = found.rows;
  const Services services = make_services(args.job.backend);
  const bool on_gpu = uses_gpu(args.job.backend, services);

  for (const std::string& note : found.notes) say(note);
  const std::vector<std::string> folders = feedback_folders(files, args.output);
  CheckReport report(args, files.size());
  std::vector<std::optional<Checked>> results(files.size());
  std::mutex mutex;
  std::size_t started = 0;
  std::size_t ended = 0;
  std::size_t printed = 0;
  ExitStatus status = right;
  const auto work = [&] {
    for (std::unique_lock lock(mutex); started < files.size();) {
      const std::size_t mine = started++;
      lock.unlock();
      Checked checked = exercise ? grade_file(files[mine], exercise, services, on_gpu, folders[mine])
                                 : check_file(files[mine], job, args, services, on_gpu);
      lock.lock();
      if (files.size() > 1)
        say(fmt::format("checked {} of {}: {}", ++ended, files.size(), printable(files[mine].path)));
      status = std::max(status, checked.bad_input ? bad_request : status_of(checked.review));
      results[mine] = std::move(checked);
      for (; printed < files.size() && results[printed]; ++printed)
        report.print(*std::exchange(results[printed], std::nullopt));
    }
  };
  {
    // Each child that uses the GPU takes half a gigabyte of it.
    std::vector<std::jthread> helpers(
        std::min<std::size_t>({files.size(), thread_count(), on_gpu ? 4U : 16U}) - 1);
    for (std::jthread& helper : helpers) helper = std::jthread(work);
    work();
  }
  report.conclude();
  return status;
}

}  // namespace warpglass::cli
