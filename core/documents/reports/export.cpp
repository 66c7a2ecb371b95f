#include "core/documents/reports/export.hpp"

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"

namespace warpglass {

bool is_report_name(const std::string& path) { return lower_case(path).ends_with(".html"); }

void check_report_name(const std::string& path) {
  if (!is_report_name(path))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in .html.", printable(path));
}

void check_result_export_name(const std::string& path) {
  if (!is_listed(".html .cu .ptx", lower_case(file_extension(path))))
    fail(Cause::bad_request,
         "Cannot save \"{}\": end the name in .html for a report, .cu for a program, or .ptx for Matlab.",
         printable(path));
}

void export_result(const TimedResult& result, const ReportNames& names, const Review* review,
                   const std::string& path) {
  check_result_export_name(path);
  const auto save = [](const std::string& to, const std::string& text) {
    write_file(to, [&](OutputFile& file) { file.write(text); });
  };
  if (is_report_name(path) || is_cuda_name(path)) {
    save(path, is_report_name(path) ? html_report(result, names, review) : standalone_program(*result.plan));
    return;
  }
  const MatlabFiles files = matlab_files(*result.plan, file_name(path));
  const std::string script = with_extension(path, ".m");
  // The user has named only the PTX file.
  if (file_status(script).exists &&
      file_contents(script).find("exported from Warpglass") == std::string::npos)
    fail(Cause::bad_request, R"(Cannot save "{}": its script would overwrite "{}". Choose another name.)",
         printable(path), printable(script));
  save(path, files.ptx);
  save(script, files.script);
}

}  // namespace warpglass
