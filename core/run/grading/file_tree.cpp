#include "core/run/grading/file_tree.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/zip_tree.hpp"

// NOLINTBEGIN(misc-no-recursion): no folder is visited twice
namespace warpglass {
namespace {

bool is_within(const std::string& inner, const std::string& outer) {
  return (inner + "/").starts_with(outer.ends_with('/') ? outer : outer + "/");
}

class TreeReader {
 public:
  TreeReader(const std::string& root, std::vector<std::string>& notes)
      : root_(real_path(root)), notes_(&notes) {}

  FileNode read(const std::string& path) {
    const FileStatus status = file_status(path);
    FileNode node{path, status.is_folder};
    if (node.is_folder) {
      read_folder(node);
    } else if (!status.exists && is_link(path)) {
      node.problem = "It is a link that leads nowhere.";
    } else if (const std::string reason = why_unreadable(path); !reason.empty()) {
      node.problem = fmt::format("It cannot be read: {}.", reason);
    } else if (is_zip_name(path) && status.exists) {
      return read_zip_tree(path);
    }
    return node;
  }

 private:
  void read_folder(FileNode& folder) {
    std::vector<FileNode> entries;
    const auto failure = attempt([&] {
      for (const std::string& name : names_in_folder(folder.path)) {
        if (!is_hidden_name(name)) entries.push_back({path_in(folder.path, name)});
      }
    });
    if (failure) folder.problem = "The folder cannot be read: " + failure->message();
    sort_naturally(entries);
    for (const FileNode& entry : entries) {
      if (is_first_visit(entry.path)) folder.children.push_back(read(entry.path));
    }
  }

  // A folder inside the root is read under its own name, not under a link's, unless that name is hidden.
  bool is_first_visit(const std::string& path) {
    if (!file_status(path).is_folder) return true;
    const std::string target = real_path(path);
    const bool near_root = is_within(root_, target) ||
                           (is_within(target, root_) && target.find("/.", root_.size()) == std::string::npos);
    if (!(is_link(path) && near_root) && visited_.insert(target).second) return true;
    notes_->push_back(fmt::format(R"("{}" leads to "{}", and no folder is searched twice.)", printable(path),
                                  printable(target)));
    return false;
  }

  std::string root_;
  std::set<std::string> visited_;
  std::vector<std::string>* notes_;
};

}  // namespace

FileNode read_file_tree(const std::string& path, std::vector<std::string>& notes) {
  return TreeReader(path, notes).read(path);
}

void sort_naturally(std::vector<FileNode>& nodes) {
  std::ranges::stable_sort(nodes, [](const FileNode& a, const FileNode& b) {
    return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
}

bool is_hidden_name(std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; }

}  // namespace warpglass
// NOLINTEND(misc-no-recursion)
