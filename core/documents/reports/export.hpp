#pragma once

#include "core/run/grading/review.hpp"

namespace warpglass {

struct ReportNames {
  std::string picture;
  std::string kernel_file;  // of the user's kernel, if there is one
  std::string notice{};     // what the reader must know before the verdict
};

// One page that needs no other file. `review` is that of a user's kernel, or null.
std::string html_report(const TimedResult& result, const ReportNames& names, const Review* review);

// One .cu file with a main(), for nvcc alone. Fails for what is not a built-in CUDA kernel.
std::string standalone_program(const Plan& plan);

void check_report_name(const std::string& path);
void check_result_export_name(const std::string& path);
// As a report or a program, by the name's ending. A failure names the file and the cause.
void export_result(const TimedResult& result, const ReportNames& names, const Review* review,
                   const std::string& path);

struct MatlabFiles {
  std::string ptx;
  std::string script;
};

// Fails unless it is a rung with one launch, which takes the two pictures and numbers.
MatlabFiles matlab_files(const Plan& plan, const std::string& ptx_name);
// Whether that export needs the job's result, and not only its plan.
bool is_report_name(const std::string& path);

}  // namespace warpglass
