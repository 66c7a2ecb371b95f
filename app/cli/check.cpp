#include <mutex>
#include <thread>

#include "app/cli/check_report.hpp"
#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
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

}  // namespace

ExitStatus check_command(const Arguments& args) {
  RunRequest job = args.job;
  take_inputs(job, args);
  // A filter's settings are known once it is built.
  if (const Operation& operation = find_operation(args.job.op); !operation.is_filter())
    complete_settings(operation, args.job.settings);
  if (args.size) check_picture_size(args.size->width, args.size->height);
  const Submissions found = find_submissions(args.files);
  const std::vector<Submission>& files = found.rows;
  const Services services = make_services(args.job.backend);
  const bool on_gpu = uses_gpu(args.job.backend, services);

  for (const std::string& note : found.notes) say(note);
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
      Checked checked = check_file(files[mine], job, args, services, on_gpu);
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
