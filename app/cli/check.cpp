#include <filesystem>
#include <mutex>
#include <thread>

#include "app/cli/check_report.hpp"
#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/user/kernel_file.hpp"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

// Editors leave hidden copies.
bool is_submission(const fs::path& path) {
  return is_kernel_name(path) && !path.filename().string().starts_with('.');
}

std::vector<std::string> files_named(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    std::vector<std::string> inside;
    for (fs::recursive_directory_iterator item(path, fs::directory_options::skip_permission_denied, error),
         end;
         !error && item != end; item.increment(error)) {
      if (std::error_code ignored; is_submission(item->path()) && !item->is_directory(ignored))
        inside.push_back(item->path());
    }
    if (error) fail(Cause::bad_file, "Cannot read the folder \"{}\": {}.", printable(path), error.message());
    if (inside.empty()) fail(Cause::bad_file, "There is no .cu file in the folder \"{}\".", printable(path));
    std::ranges::sort(inside, [](const std::string& a, const std::string& b) {
      return strverscmp(a.c_str(), b.c_str()) < 0;
    });
    files.insert(files.end(), inside.begin(), inside.end());
  }
  return files;
}

Checked check_file(const std::string& path, const Arguments& args, const Backends& backends, bool on_gpu) {
  Checked checked{path};
  checked.failure = attempt([&] {
    const BuiltKernel built = backends.build_kernel(source_of_file(path, args.job.op), on_gpu, {});
    Job job = args.job;
    job.backend = on_gpu && built.kernel && built.kernel->variant().runs_on("cuda") ? "cuda" : "emulator";
    checked.form = built.form;
    checked.review = review(built, job, args.size, backends, {});
  });
  if (checked.failure) {
    const bool unreadable = checked.failure->cause() == Cause::bad_file;
    checked.review.findings = {
        {unreadable ? FindingKind::compile_error : FindingKind::crash, checked.failure->message()}};
  }
  return checked;
}

ExitStatus status_for(const Checked& checked) {
  if (!checked.failure) return checked.review.passes() ? right : wrong;
  return checked.failure->cause() == Cause::bad_file || checked.failure->cause() == Cause::bad_request
             ? bad_request
             : backend_failed;
}

}  // namespace

ExitStatus check_command(const Arguments& args) {
  complete_settings(find_operation(args.job.op), args.job.settings);
  if (args.size) check_picture_size(args.size->width, args.size->height);
  const std::vector<std::string> files = files_named(args.files);
  const Backends backends = make_backends(args.job.backend);
  const std::string& wanted = args.job.backend;
  if (wanted != "auto" && backends.get(wanted).info().name != "cuda" && wanted != "emulator")
    fail(Cause::bad_request, "A CUDA kernel runs on the cuda or the emulator back end, not on {}.", wanted);
  const bool on_gpu = wanted != "emulator" && backends.has("cuda");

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
      Checked checked = check_file(files[mine], args, backends, on_gpu);
      lock.lock();
      if (files.size() > 1)
        say(fmt::format("checked {} of {}: {}", ++ended, files.size(), printable(files[mine])));
      status = std::max(status, status_for(checked));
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
