#pragma once

#include "core/base/progress.hpp"
#include "core/model/plan.hpp"
#include "core/model/step_record.hpp"
#include "core/model/workspace.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

// Runs the earlier launches, and then the one block. A fault ends the record, and is named in it.
StepRecord record_block(Workspace& workspace, const StepRequest& request);

// Records a block of any plan. A built-in rung ships with no debug build, so its source is built as a user's.
class BlockRecorder {
 public:
  StepRecord record(const Plan& plan, StepRequest request, const Services& services,
                    const Progress& progress);

 private:
  // Its variant, what keeps that alive, and whether it was built for the GPU.
  using Original = std::tuple<const Variant*, std::shared_ptr<UserKernel>, bool>;

  Original original_{};
  std::shared_ptr<UserKernel> built_;
};

}  // namespace warpglass
