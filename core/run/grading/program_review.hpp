// Judging a whole program.
#pragma once

#include "core/model/user_program.hpp"
#include "core/run/grading/review.hpp"

namespace warpglass {

// Whether a GPU may run what the interpreter has run.
bool is_safe_for_gpu(const Capture& interpreted);
// Takes the output and the times of a run on the GPU. `capture` is the interpreter's, or else the same run.
void add_gpu_run(Capture& capture, const Capture& on_gpu);
// Notes on how it has ended, and on what only a GPU would have given. `source` is all of its text.
void conclude(Capture& capture, std::string_view source);

Review review_of(const Capture& capture);

}  // namespace warpglass
