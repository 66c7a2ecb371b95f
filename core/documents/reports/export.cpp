#include "core/documents/reports/export.hpp"

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"

namespace warpglass {

void check_report_name(const std::string& path) {
  if (!lower_case(path).ends_with(".html"))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in .html.", printable(path));
}

void check_result_export_name(const std::string& path) {
  if (!is_kernel_name(path) && !lower_case(path).ends_with(".html"))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in .html for a report, or .cu for a program.",
         printable(path));
}

void export_result(const TimedResult& result, const ReportNames& names, const Review* review,
                   const std::string& path) {
  check_result_export_name(path);
  const std::string text =
      is_kernel_name(path) ? standalone_program(*result.plan) : html_report(result, names, review);
  write_file(path, [&](OutputFile& file) { file.write(text); });
}

}  // namespace warpglass
