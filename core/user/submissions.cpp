#include "core/user/submissions.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"
#include "core/user/kernel_file.hpp"
#include "core/user/zip_tree.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

bool has_ending(const FileNode& file, std::string_view endings) {
  const std::string name = lower_case(std::string(file.name()));
  return std::ranges::any_of(words_of(endings),
                             [&](std::string_view ending) { return name.ends_with(ending); });
}

bool is_kernel(const FileNode& node) { return !node.is_folder && is_kernel_name(node.path); }

bool holds_kernel(const FileNode& node) {
  return is_kernel(node) || std::ranges::any_of(node.children, holds_kernel);
}

bool reads_as_cuda(const FileNode& file) {
  std::string text;
  attempt([&] {
    text =
        file.zip ? decode_kernel_file(file.zip->at(file.path_in_zip)).text : read_kernel_file(file.path).text;
  });
  return text.find("__global__") != std::string::npos;
}

// Why a file that is no .cu file still needs a row; empty if it does not.
std::string why_suspect(const FileNode& file) {
  if (has_ending(file, ".h .hpp .cuh .inl")) return {};
  if (has_ending(file, ".rar .7z .tar .gz .tgz .bz2 .xz .zst"))
    return "It is an archive, and only zip files are read. Unpack it, and check again.";
  const std::string name = lower_case(std::string(file.name()));
  const bool named_so = name.find(".cu.") != std::string::npos || name.find(".cu ") != std::string::npos;
  if (!file.problem.empty() && (named_so || !file.zip || is_zip_name(name))) return file.problem;
  if (!named_so && (has_ending(file, ".md .html") || !reads_as_cuda(file))) return {};
  return "Its name does not end in .cu. Rename it, or name it on the command line to check it as it is.";
}

std::string names_in(const std::vector<const FileNode*>& nodes) {
  constexpr std::size_t most_names = 20;
  std::vector<std::string> names;
  for (const FileNode* node : nodes | std::views::take(most_names)) names.push_back(printable(node->name()));
  if (nodes.size() > most_names)
    names.push_back(fmt::format("and {} more", grouped(static_cast<double>(nodes.size() - most_names))));
  return joined(names);
}

class Collector {
 public:
  // With `one_of_several`, the folder may be a single student's.
  Collector(Submissions& found, bool one_of_several) : found_(&found), one_of_several_(one_of_several) {}

  // A folder with an entry for each student.
  void take_class(const FileNode& folder) {
    if (!folder.problem.empty()) add(folder, folder.problem);
    const auto& entries = folder.children;
    const auto with_kernels = std::ranges::count_if(entries, holds_kernel);
    // Exports are often wrapped in a folder named after the assignment.
    if (entries.size() == 1 && with_kernels == 1 && entries[0].is_folder) {
      take_class(entries[0]);
      return;
    }
    // One kernel beside folders that have none is one student's project, not a class.
    const bool one_project =
        with_kernels == 1 && (one_of_several_ || std::ranges::any_of(entries, is_kernel));
    std::vector<const FileNode*> left_out;
    for (const FileNode& entry : entries) {
      const std::size_t before = found_->rows.size();
      take_student(entry, is_backup(entry, folder));
      if (found_->rows.size() != before) continue;
      if (entry.is_folder && !(one_project && !entry.children.empty())) {
        add(entry, why_no_kernel(entry));
      } else {
        left_out.push_back(&entry);
      }
    }
    if (!left_out.empty())
      found_->notes.push_back(fmt::format("In \"{}\", these hold no kernel and have no row: {}.",
                                          printable(folder.path), names_in(left_out)));
  }

 private:
  static bool is_backup(const FileNode& file, const FileNode& folder) {
    return has_ending(file, "~ .bak .orig .save") &&
           std::ranges::any_of(folder.children, [&](const FileNode& other) {
             return is_kernel(other) && file.path.starts_with(other.path);
           });
  }

  // A folder of sections has several folders with kernels in each, and a student's own seldom has.
  static bool is_class(const FileNode& folder) {
    return std::ranges::none_of(folder.children, is_kernel) &&
           std::ranges::count_if(folder.children, holds_kernel) > 1;
  }

  static std::string why_no_kernel(const FileNode& folder) {
    std::vector<const FileNode*> entries;
    entries.reserve(folder.children.size());
    for (const FileNode& entry : folder.children) entries.push_back(&entry);
    return entries.empty() ? "There is no .cu file here: it is empty."
                           : fmt::format("There is no .cu file here, only {}.", names_in(entries));
  }

  // Beside a kernel, a student's other files do not matter.
  void take_student(const FileNode& node, bool has_kernel) {
    if (node.is_folder && is_class(node)) {
      take_class(node);
    } else if (node.is_folder) {
      if (!node.problem.empty()) add(node, node.problem);
      const bool settled = has_kernel || holds_kernel(node);
      for (const FileNode& entry : node.children) take_student(entry, settled);
    } else if (is_kernel(node)) {
      add(node, node.problem);
    } else if (const std::string why = has_kernel ? "" : why_suspect(node); !why.empty()) {
      add(node, why);
    }
  }

  void add(const FileNode& node, const std::string& problem) {
    found_->rows.push_back({node.path, problem, node.zip, node.path_in_zip});
  }

  Submissions* found_;
  bool one_of_several_;
};

// Every file of the zip that the text names in an #include, and those that they name.
void gather_includes(const ZipContents& zip, const fs::path& includer, std::string_view text,
                     const fs::path& kernel_folder, std::set<std::string>& paths) {
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const std::size_t open = line.find_first_of("\"<", line.find("include"));
    if (open == std::string_view::npos) continue;
    const std::string_view name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
    for (const fs::path& folder : {includer.parent_path(), kernel_folder}) {
      const auto file = zip.find((folder / name).lexically_normal().native());
      if (file != zip.end() && paths.insert(file->first).second)
        gather_includes(zip, file->first, file->second, kernel_folder, paths);
    }
  }
}

}  // namespace

KernelSource Submission::source(const std::string& op) const {
  if (!zip) return source_of_file(path, op);
  KernelSource source{"", op};
  const auto failure = attempt([&] { source.text = decode_kernel_file(zip->at(path_in_zip)).text; });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  const fs::path folder = fs::path(path_in_zip).parent_path();
  std::set<std::string> included;
  gather_includes(*zip, path_in_zip, source.text, folder, included);
  for (const std::string& name : included) source.includes.push_back({name, zip->at(name)});
  if (!included.empty()) source.folder = folder;
  return source;
}

Submissions find_submissions(const std::vector<std::string>& paths) {
  Submissions found;
  for (const std::string& path : paths) {
    const FileNode root = read_file_tree(path, found.notes);
    if (!root.is_folder) {
      found.rows.push_back({path, root.problem});
      continue;
    }
    const std::size_t before = found.rows.size();
    Collector(found, paths.size() > 1).take_class(root);
    if (found.rows.size() != before) continue;
    // A shell's `submissions/*` names each student's folder.
    if (paths.size() == 1) fail(Cause::bad_file, "There is no .cu file in \"{}\".", printable(path));
    found.rows.push_back({path, "There is no .cu file here."});
  }
  return found;
}

}  // namespace warpglass
