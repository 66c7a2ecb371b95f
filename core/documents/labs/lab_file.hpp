// The .wglab file. docs/lab-files.md has its layout.
#pragma once

#include "core/analysis/history.hpp"
#include "core/base/files.hpp"
#include "core/model/user_program.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

inline constexpr std::string_view lab_extension = ".wglab";

struct LabKernel {
  std::string op;
  std::string text;
};

struct LabFile {
  Setup job;  // with the device and the date of the save
  Transfer transfer = Transfer::pinned;
  // A built-in picture is kept by name, and any other by its pixels.
  Pattern pattern = Pattern::sample;
  Image pixels;
  History history;
  std::optional<LabKernel> editor{};  // the editor's text, where that is not the job's own source
  std::optional<Capture> run{};       // of the editor's text, if that is a whole program
  InputArrays arrays{};
  // Of a chain, whose selected stage is the job. Empty for a single job.
  std::vector<Setup> stages{};
  std::size_t selected_stage = 0;

  // What belongs in the editor when the lab is opened.
  [[nodiscard]] std::optional<LabKernel> kernel() const {
    return editor || job.source.empty() ? editor : LabKernel{job.op, job.source};
  }
};

// A lab as it is to be opened.
struct OpenedLab {
  LabFile file;
  Picture picture;
};

LabFile lab_of(const Plan& plan, const Picture& picture, History history);
// The job on the saved back end if it works here, or else on the best that does; on `textbook` if the
// variant runs on none of them.
RunRequest job_for(const Setup& setup, const Services& services);
RunRequest job_for(const LabFile& lab, const Services& services);

// By its first bytes, or failing that its name.
bool is_lab_file(const std::string& path);
void check_lab_name(const std::string& path);
// A failure names the file and the cause, and leaves any old file as it was.
void save_lab(const LabFile& lab, const std::string& path, const Progress& progress = {});
OpenedLab open_lab(const std::string& path, const Progress& progress = {});
// Everything in it is checked, and marked as recorded. A failure gives the cause alone.
LabFile decode_lab(std::string_view bytes, const Progress& progress = {});

// The labs that are built into the program, by name.
std::vector<std::string> recording_names();
LabFile recorded_lab(const std::string& name, const Progress& progress = {});
OpenedLab open_recording(const std::string& name, const Progress& progress = {});

}  // namespace warpglass
