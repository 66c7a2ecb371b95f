#pragma once

#include "app/cli/arguments.hpp"
#include "core/documents/labs/lab_file.hpp"

namespace warpglass::cli {

// What the flags ask for, with the files opened and the back ends started.
struct CommandContext {
  // The picture comes first, so that a bad file is refused before the GPU is started. A lab gives the picture
  // and whatever of the job the flags leave open.
  explicit CommandContext(const Arguments& args);

  [[nodiscard]] PlanPtr plan() const { return make_plan(job, services); }
  [[nodiscard]] Chain chain() const;
  // Makes the job's picture the output of the earlier stages.
  void run_earlier_stages();
  // Builds the user's kernel if one is asked for, or says what runs in place of the lab's. A window does
  // this for itself.
  void choose_kernel(const Arguments& args);

  const GpuModel* model = nullptr;  // without --gpu
  Picture picture;
  std::optional<LabFile> lab;
  Services services;
  // Of a chain, the last stage. For a study, its picture is the output of the stages before.
  RunRequest job;
  Chain earlier_stages;
  std::string notice;   // set if the job is not the lab's own
  std::string binding;  // of a lone kernel
  // What --launch says. A program's launch becomes a job of its own, in which it is the first.
  std::optional<std::size_t> launch;

 private:
  void build_kernel(const KernelSource& source, const std::string& path, bool op_given,
                    const Arguments& args);
  void take_chain(Chain stages, const std::vector<Setup>& saved, const Arguments& args);
  void take_launch_of(const UserProgram& program, const Arguments& args);
};

// Reads the files of --input.
void take_inputs(RunRequest& job, const Arguments& args);

}  // namespace warpglass::cli
