// What a class has handed in. Every student gets a row, with a kernel or with the reason why there is none.
#pragma once

#include "core/model/user_kernel.hpp"
#include "core/run/grading/file_tree.hpp"

namespace warpglass {

struct Submission {
  std::string path;
  std::string problem{};  // why it cannot be checked
  std::shared_ptr<const ZipContents> zip{};
  std::string path_in_zip{};

  // Fails if it is not there, or is no text.
  [[nodiscard]] KernelSource source(const std::string& op) const;
};

struct Submissions {
  std::vector<Submission> rows;
  std::vector<std::string> notes;  // on what was left out
};

// Each path is a kernel file, a folder or a zip file. Fails on a folder or a zip file that gives no row.
Submissions find_submissions(const std::vector<std::string>& paths);

}  // namespace warpglass
