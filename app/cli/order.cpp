#include "app/cli/order.hpp"

#include "app/wiring.hpp"
#include "core/text.hpp"
#include "core/user/kernel_file.hpp"

namespace warpglass::cli {
namespace {

Job with_flags(Job job, const Arguments& args) {
  const Job& flags = args.job;
  if (args.op_given && flags.op != job.op) return flags;
  if (args.variant_given && flags.variant != job.variant)
    job = {.op = job.op, .variant = flags.variant, .settings = job.settings};
  if (flags.backend != "auto") job.backend = flags.backend;
  job.device = flags.device;
  if (flags.launch.block) job.launch.block = flags.launch.block;
  if (flags.launch.grid) job.launch.grid = flags.launch.grid;
  if (flags.launch.shared_bytes != 0) job.launch.shared_bytes = flags.launch.shared_bytes;
  if (flags.transfer != Transfer::pinned) job.transfer = flags.transfer;
  for (const auto& [name, value] : flags.settings) job.settings[name] = value;
  return job;
}

}  // namespace

Order::Order(const Arguments& args) : job(args.job) {
  if (!args.gpu.empty()) model = &find_gpu_model(args.gpu);
  if (!args.recording.empty() || (!args.image.empty() && is_lab_file(args.image))) {
    OpenedLab opened = args.recording.empty() ? open_lab(args.image) : open_recording(args.recording);
    picture = args.size ? resized(opened.picture, *args.size) : opened.picture;
    lab = std::move(opened.file);
  } else {
    picture = args.pattern ? open_picture(*args.pattern, args.size) : open_picture(args.image, args.size);
  }
  // The window can switch to any back end.
  backends = make_backends(args.opens_window() ? "auto" : job.backend);
  if (lab) job = with_flags(job_for(*lab, backends), args);
  job.picture = picture.image;
  if (!args.kernel.empty() && !args.command.empty()) build_kernel(args.kernel);
}

void Order::build_kernel(const std::string& path) {
  const BuiltKernel built =
      backends.build_kernel(source_of_file(path, job.op), job.backend != "emulator", {});
  if (!built.kernel) {
    fail(built.findings[0].fails() ? Cause::bad_file : Cause::unavailable, "Cannot run \"{}\". {}",
         printable(path), built.findings[0].message);
  }
  job.kernel = built.kernel;
  job.op = built.kernel->variant().op;
  job.variant = users_variant;
}

}  // namespace warpglass::cli
