#include "core/run/grading/submissions.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/zip_tree.hpp"

// NOLINTBEGIN(misc-no-recursion): the tree is finite, and no include is followed twice
namespace warpglass {
namespace {

bool has_ending(const FileNode& file, std::string_view endings) {
  const std::string name = lower_case(std::string(file.name()));
  return std::ranges::any_of(words_of(endings),
                             [&](std::string_view ending) { return name.ends_with(ending); });
}

// Empty if it cannot be read.
std::string text_in(const FileNode& file) {
  std::string text;
  attempt([&] {
    text =
        file.zip ? decode_kernel_file(file.zip->at(file.path_in_zip)).text : read_kernel_file(file.path).text;
  });
  return text;
}

// Students also hand in scripts, and the PTX that their compiler has left.
bool is_kernel(const FileNode& node) {
  if (node.is_folder || !has_ending(node, ".py .f90")) return !node.is_folder && is_cuda_name(node.path);
  const std::string text = lower_case(text_in(node));
  return std::ranges::any_of(std::array{"numba", "cuda.jit", "triton", "!$acc"},
                             [&](const char* mark) { return text.find(mark) != std::string::npos; });
}

bool holds_kernel(const FileNode& node) {
  return is_kernel(node) || std::ranges::any_of(node.children, holds_kernel);
}

bool reads_as_cuda(const FileNode& file) { return text_in(file).find("__global__") != std::string::npos; }

// Why a file that is no .cu file still needs a row; empty if it does not.
std::string why_suspect(const FileNode& file) {
  if (has_ending(file, ".h .hpp .cuh .inl .md")) return {};
  if (has_ending(file, ".rar .7z .tar .gz .tgz .bz2 .xz .zst"))
    return "It is an archive, and only zip files are read. Unpack it, and check again.";
  const std::string name = lower_case(std::string(file.name()));
  const bool named_so = name.find(".cu.") != std::string::npos || name.find(".cu ") != std::string::npos;
  if (!file.problem.empty() && (named_so || !file.zip || is_zip_name(name))) return file.problem;
  if (!named_so && !reads_as_cuda(file)) return {};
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

// Course systems put the student into each name: "ada_12_345_gray.cu", "HW1_ada_attempt_..." or
// "Ada_12_assignsubmission_file". Empty for a name that has no such part.
std::string_view student_in(const FileNode& node) {
  const std::string_view name = node.name();
  for (const std::string_view mark : {"_assignsubmission_", "_attempt_"}) {
    if (const std::size_t at = name.find(mark); at != std::string_view::npos) return name.substr(0, at);
  }
  std::size_t end = node.is_folder && !is_zip_name(name) ? std::string_view::npos : name.find('_');
  if (end == std::string_view::npos) return {};
  if (end + 1 < name.size() && std::isdigit(static_cast<unsigned char>(name[end + 1])) != 0)
    end = name.find('_', end + 1);
  return name.substr(0, end);
}

bool is_part_of_project(const FileNode& folder) {
  constexpr std::string_view usual =
      "assets bin build cmakefiles common data debug doc docs figures images img inc include input inputs "
      "lib obj out output outputs pictures release report results screenshots src test tests x64";
  return std::ranges::count(words_of(usual), lower_case(std::string(folder.name()))) != 0;
}

bool is_backup(const FileNode& file) { return has_ending(file, "~ .bak .orig .save"); }

std::string why_no_kernel(const FileNode& node) {
  if (!node.is_folder) return "This student has handed in no .cu file.";
  std::vector<const FileNode*> entries;
  entries.reserve(node.children.size());
  for (const FileNode& entry : node.children) entries.push_back(&entry);
  return entries.empty() ? "There is no .cu file here: it is empty."
                         : fmt::format("There is no .cu file here, only {}.", names_in(entries));
}

// Nothing says for certain which folders are students', and a row too many does less harm than one too few.
class Collector {
 public:
  explicit Collector(Submissions& found) : found_(&found) {}

  // `lists_students` is false where it may be one student's own folder.
  void take_folder(const FileNode& folder, bool lists_students) {
    if (!folder.problem.empty()) add(folder, folder.problem);
    const auto& entries = folder.children;
    const auto with_kernels = std::ranges::count_if(entries, holds_kernel);
    const bool has_own = std::ranges::any_of(entries, is_kernel);
    lists_students = lists_students || with_kernels - std::ranges::count_if(entries, is_kernel) > 1;
    std::set<std::string_view> with_row;
    for (const FileNode& entry : entries) {
      if (holds_kernel(entry) && !student_in(entry).empty()) with_row.insert(student_in(entry));
    }
    const bool names_students = !with_row.empty();
    std::vector<const FileNode*> left_out;
    for (const FileNode& entry : entries) {
      const std::string_view student = student_in(entry);
      if (is_kernel(entry)) {
        add(entry, entry.problem);
      } else if (holds_kernel(entry)) {
        // Exports are often wrapped in a folder named after the assignment.
        take_folder(entry,
                    lists_students && std::ranges::count_if(entries, &FileNode::is_folder) == 1 && !has_own);
      } else if (with_row.contains(student) || (has_own && (!lists_students || is_backup(entry)))) {
        if (entry.is_folder && !is_part_of_project(entry) && !with_row.contains(student))
          left_out.push_back(&entry);
        // Two students may share a family name. A course system's names have a number too.
        if (with_row.contains(student) && student.find('_') == nowhere && !is_backup(entry))
          take_suspects(entry);
      } else if (take_without_kernel(entry, with_kernels != 0,
                                     lists_students && names_students && !student.empty())) {
        if (!student.empty()) with_row.insert(student);
      } else if (lists_students) {
        left_out.push_back(&entry);
      }
    }
    if (!left_out.empty())
      found_->notes.push_back(
          fmt::format("In \"{}\", these have no row, as they are not .cu files and contain none: {}.",
                      printable(folder.path), names_in(left_out)));
  }

 private:
  // Returns whether it has got a row.
  bool take_without_kernel(const FileNode& node, bool beside_kernel, bool names_student) {
    if (node.is_folder && beside_kernel && is_part_of_project(node)) return false;
    const std::size_t before = found_->rows.size();
    take_suspects(node);
    if (found_->rows.size() == before && (node.is_folder || names_student)) add(node, why_no_kernel(node));
    return found_->rows.size() != before;
  }

  void take_suspects(const FileNode& node) {
    if (const std::string why = node.is_folder ? node.problem : why_suspect(node); !why.empty())
      add(node, why);
    for (const FileNode& entry : node.children) take_suspects(entry);
  }

  void add(const FileNode& node, const std::string& problem) {
    found_->rows.push_back({node.path, problem, node.zip, node.path_in_zip});
  }

  Submissions* found_;
};

// Every file of the zip that the text names in an #include, and those that they name.
void gather_includes(const ZipContents& zip, const std::string& includer, std::string_view text,
                     const std::string& kernel_folder, std::set<std::string>& paths) {
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const std::size_t open = line.find_first_of("\"<", line.find("include"));
    if (open == std::string_view::npos) continue;
    const std::string_view name = line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
    for (const std::string& folder : {parent_folder(includer), kernel_folder}) {
      const auto file = zip.find(normal_path(path_in(folder, name)));
      if (file != zip.end() && paths.insert(file->first).second)
        gather_includes(zip, file->first, file->second, kernel_folder, paths);
    }
  }
}

}  // namespace

KernelSource Submission::source(const std::string& op) const {
  if (!zip) return source_of_file(path, op);
  KernelSource source{"", op};
  if (!is_cuda_name(path)) source.name = path;
  const auto failure = attempt([&] { source.text = decode_kernel_file(zip->at(path_in_zip)).text; });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  const std::string folder = parent_folder(path_in_zip);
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
    // A shell's `submissions/*` names each student's folder.
    Collector(found).take_folder(root,
                                 paths.size() == 1 || std::ranges::count_if(root.children, holds_kernel) > 1);
    if (found.rows.size() != before) continue;
    if (paths.size() == 1) fail(Cause::bad_file, "There is no .cu file in \"{}\".", printable(path));
    found.rows.push_back({path, "There is no .cu file here."});
  }
  return found;
}

}  // namespace warpglass
// NOLINTEND(misc-no-recursion)
