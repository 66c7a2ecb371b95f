#pragma once

#include "app/cli/arguments.hpp"
#include "core/store/lab_file.hpp"

namespace warpglass::cli {

// What the flags ask for, with the files opened and the back ends started.
struct Order {
  // The picture comes first, so that a bad file is refused before the GPU is started. A lab gives the picture
  // and whatever of the job the flags leave open.
  explicit Order(const Arguments& args);

  [[nodiscard]] PlanPtr plan() const { return make_plan(job, backends); }
  void build_kernel(const std::string& path);

  const GpuModel* model = nullptr;  // without --gpu
  Picture picture;
  std::optional<LabFile> lab;
  Backends backends;
  Job job;
};

}  // namespace warpglass::cli
