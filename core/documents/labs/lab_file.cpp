#include "core/documents/labs/lab_file.hpp"

#include <charconv>

#include "core/base/deflate.hpp"
#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/fields.hpp"
#include "core/documents/labs/lab_check.hpp"
#include "core/run/planning.hpp"

namespace warpglass {
namespace {

constexpr std::string_view magic = "WGLAB ";
constexpr unsigned current_version = 1;
constexpr std::string_view recordings_folder = "assets/recordings/";
// Room for the largest picture, and twice as much for traces.
constexpr std::size_t most_bytes = 3 * max_picture_pixels * sizeof(Pixel);

OpenedLab with_picture(LabFile file, const std::string& path, const Progress& progress) {
  Picture picture{path, file.pixels, file.pixels, file.pattern, file.job.picture};
  if (!file.pixels) picture = open_picture(file.pattern, file.job.size, progress);
  return {std::move(file), std::move(picture)};
}

}  // namespace

LabFile lab_of(const Plan& plan, const Picture& picture, History history) {
  return {setup_of(plan, picture.name()),
          plan.job.transfer,
          picture.pattern,
          picture.is_sample() ? Image{} : picture.image,
          std::move(history),
          {},
          {},
          plan.job.arrays};
}

RunRequest job_for(const Setup& setup, const Services& services) {
  RunRequest job{
      .op = setup.op, .variant = setup.variant, .settings = setup.settings, .launch = setup.launch};
  const auto ladder = variants_of(find_operation(setup.op).name);
  const auto variant = std::ranges::find(ladder, setup.variant, &Variant::name);
  for (const BackendInfo& info : services.backends.infos()) {
    if (variant == ladder.end() || !(*variant)->runs_on(info.name) ||
        (!info.started && info.name != setup.backend) || !services.backends.has(info.name))
      continue;
    if (job.backend == "auto" || (info.name == setup.backend && setup.origin != Origin::simulated))
      job.backend = info.name;
  }
  if (job.backend == "auto") {
    job = without_filter(job);
    job.variant = "textbook";
    job.launch = {};
  } else if (job.launch.block == (*variant)->spec.block) {
    job.launch.block.reset();
  }
  return job;
}

RunRequest job_for(const LabFile& lab, const Services& services) {
  RunRequest job = job_for(lab.job, services);
  job.transfer = lab.transfer;
  job.arrays = lab.arrays;
  return job;
}

bool is_lab_file(const std::string& path) {
  std::array<std::uint8_t, magic.size()> start{};
  attempt([&] { InputFile(path).read(start); });
  return std::ranges::equal(start, magic) || lower_case(path).ends_with(lab_extension);
}

void check_lab_name(const std::string& path) {
  if (!lower_case(path).ends_with(lab_extension))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in {}.", printable(path), lab_extension);
}

void save_lab(const LabFile& lab, const std::string& path, const Progress& progress) {
  check_lab_name(path);
  write_file(path, [&](OutputFile& file) {
    const std::string bytes = store::Writer::bytes_of(lab);
    if (bytes.size() > most_bytes)
      fail(Cause::bad_request, "it would hold over {}. Remove some replays from the history.",
           bytes_text(most_bytes));
    file.write(fmt::format("{}{}\n", magic, current_version));
    file.write(store::deflated(bytes, lab.pixels ? 2 : 9, progress));
  });
}

LabFile decode_lab(std::string_view bytes, const Progress& progress) {
  if (!bytes.starts_with(magic)) fail(Cause::bad_file, "it is not a Warpglass lab, or its start is damaged.");
  unsigned version = 0;
  const char* end = std::from_chars(bytes.begin() + magic.size(), bytes.end(), version).ptr;
  if (version == 0 || end == bytes.end() || *end != '\n')
    fail(Cause::bad_file, "it is damaged: it has no version.");
  if (version > current_version) {
    fail(
        Cause::bad_file,
        "a newer Warpglass saved it, in version {} of the format; this one reads up to {}. Update Warpglass.",
        version, current_version);
  }
  auto lab = store::Reader::read<LabFile>(store::inflated({end + 1, bytes.end()}, most_bytes, progress));
  check_lab(lab);
  History::for_each_list([&](auto list) {
    for (const auto& entry : lab.history.*list) const_cast<Setup&>(entry->setup).recorded = true;
  });
  lab.job.recorded = true;
  return lab;
}

OpenedLab open_lab(const std::string& path, const Progress& progress) {
  OpenedLab lab;
  const auto failure = attempt([&] {
    const InputFile file(path);
    if (file.size() > most_bytes) fail(Cause::bad_file, "it is larger than any lab.");
    lab = with_picture(decode_lab(file.read_all(), progress), path, progress);
  });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  return lab;
}

std::vector<std::string> recording_names() {
  std::vector<std::string> names = embedded_names(recordings_folder);
  for (std::string& name : names) name.resize(name.size() - lab_extension.size());
  return names;
}

LabFile recorded_lab(const std::string& name, const Progress& progress) {
  const std::string_view bytes = embedded_file(fmt::format("{}{}{}", recordings_folder, name, lab_extension));
  if (bytes.empty())
    fail(Cause::bad_request, "There is no recording \"{}\". Choose from {}.", printable(name),
         joined(recording_names()));
  return decode_lab(bytes, progress);
}

OpenedLab open_recording(const std::string& name, const Progress& progress) {
  OpenedLab lab = with_picture(recorded_lab(name, progress), "", progress);
  lab.picture.recording = name;
  return lab;
}

}  // namespace warpglass
