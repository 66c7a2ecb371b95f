#include "core/documents/drafts.hpp"

#include <algorithm>
#include <chrono>
#include <sstream>

#include "core/base/environment.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/model/user_program.hpp"

namespace warpglass {
namespace {

// Then the operation, the path, and the file's own bytes.
constexpr std::string_view first_line = "warpglass draft 1";

// An autosave file's name starts with its owner's process number.
bool owned_by_another(const std::string& name) {
  const std::string owner = name.substr(0, name.find('-'));
  return owner != std::to_string(own_process_id()) && program_of_process(owner).starts_with("warpglass");
}

std::optional<Draft> read_draft(const std::string& autosave_path) {
  std::istringstream file(file_contents(autosave_path));
  std::string line;
  Draft draft{.unsaved = true, .autosave_path = autosave_path};
  if (!std::getline(file, line) || line != first_line || !std::getline(file, draft.op) ||
      !std::getline(file, line))
    return std::nullopt;
  draft.path = percent_decoded(line);
  // Saving must not replace a file that has been changed since.
  if (file_status(draft.path).modified_ns > file_status(autosave_path).modified_ns) draft.path.clear();
  if (draft.op != program_name && attempt([&] { find_operation(draft.op); })) draft.op = "gray";
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::erase(bytes, '\0');
  draft.file = decode_kernel_file(bytes);
  draft.file.editable = true;
  return draft;
}

}  // namespace

std::string Draft::name() const { return path.empty() ? "untitled" : display_name(path); }

std::string drafts_folder() { return user_file("XDG_STATE_HOME", ".local/state", "drafts"); }

void keep_draft(const std::string& folder, Draft& draft) {
  const std::string mine = fmt::format("{}/{}-", folder, own_process_id());
  const std::string before = draft.autosave_path;
  draft.autosaved = false;
  if (!draft.unsaved || folder.empty()) {
    draft.autosave_path.clear();
  } else {
    const std::string target =
        before.starts_with(mine)
            ? before
            : fmt::format("{}{}.draft", mine, std::chrono::system_clock::now().time_since_epoch().count());
    // Not write_file(): waiting for the disk at every keystroke would make typing stutter.
    const std::string head = fmt::format("{}\n{}\n{}\n", first_line, draft.op, percent_encoded(draft.path));
    if (attempt([&] { put_file(target + ".new", head + encode_kernel_file(draft.file)); }) ||
        !rename_file(target + ".new", target)) {
      remove_all(target + ".new");
      fail(Cause::bad_file, "Your unsaved text cannot be kept in \"{}\", so save it soon.",
           printable(folder));
    }
    draft.autosave_path = target;
    draft.autosaved = true;
  }
  if (!before.empty() && before != draft.autosave_path) remove_all(before);
}

std::vector<Draft> kept_drafts(const std::string& folder) {
  std::vector<std::pair<std::int64_t, std::string>> files;
  // The folder is not there until the first draft is kept.
  attempt([&] {
    for (const std::string& name : names_in_folder(folder)) {
      const std::string path = path_in(folder, name);
      if (name.ends_with(".draft") && !owned_by_another(name))
        files.emplace_back(file_status(path).modified_ns, path);
    }
  });
  std::ranges::sort(files, std::greater<>{});
  std::vector<Draft> drafts;
  for (const auto& [time, path] : files) {
    if (auto draft = read_draft(path)) drafts.push_back(std::move(*draft));
  }
  return drafts;
}

}  // namespace warpglass
