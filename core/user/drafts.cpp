#include "core/user/drafts.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>

#include "core/files.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

// Then the operation, the path, and the file's own bytes.
constexpr std::string_view first_line = "warpglass draft 1";

// A keepsake's name starts with its owner's process number.
bool owned_by_another(const fs::path& keepsake) {
  const std::string name = keepsake.filename();
  const std::string owner = name.substr(0, name.find('-'));
  std::string program;
  std::ifstream("/proc/" + owner + "/comm") >> program;
  return owner != std::to_string(getpid()) && program.starts_with("warpglass");
}

std::optional<Draft> read_draft(const fs::path& keepsake) {
  std::ifstream file(keepsake, std::ios::binary);
  std::string line;
  Draft draft{.unsaved = true, .keepsake = keepsake};
  if (!std::getline(file, line) || line != first_line || !std::getline(file, draft.op) ||
      !std::getline(file, line))
    return std::nullopt;
  draft.path = percent_decoded(line);
  // Saving must not replace a file that has been changed since.
  if (std::error_code gone; fs::last_write_time(draft.path, gone) > fs::last_write_time(keepsake, gone))
    draft.path.clear();
  if (attempt([&] { find_operation(draft.op); })) draft.op = "gray";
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
  std::error_code error;
  const std::string mine = fmt::format("{}/{}-", folder, getpid());
  const std::string before = draft.keepsake;
  draft.autosaved = false;
  if (!draft.unsaved || folder.empty()) {
    draft.keepsake.clear();
  } else {
    const std::string target =
        before.starts_with(mine)
            ? before
            : fmt::format("{}{}.draft", mine, std::chrono::system_clock::now().time_since_epoch().count());
    fs::create_directories(folder, error);
    // Not write_file(): waiting for the disk at every keystroke would make typing stutter.
    std::ofstream file(target + ".new", std::ios::binary);
    file << fmt::format("{}\n{}\n{}\n", first_line, draft.op, percent_encoded(draft.path))
         << encode_kernel_file(draft.file);
    file.close();
    if (file) fs::rename(target + ".new", target, error);
    if (!file || error) {
      fs::remove(target + ".new", error);
      fail(Cause::bad_file, "Your unsaved text cannot be kept in \"{}\", so save it soon.",
           printable(folder));
    }
    draft.keepsake = target;
    draft.autosaved = true;
  }
  if (!before.empty() && before != draft.keepsake) fs::remove(before, error);
}

std::vector<Draft> kept_drafts(const std::string& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
    if (std::error_code ignored; item->path().extension() == ".draft" && item->is_regular_file(ignored) &&
                                 !owned_by_another(item->path()))
      files.emplace_back(item->last_write_time(ignored), item->path());
  }
  std::ranges::sort(files, std::greater<>{});
  std::vector<Draft> drafts;
  for (const auto& [time, path] : files) {
    if (auto draft = read_draft(path)) drafts.push_back(std::move(*draft));
  }
  return drafts;
}

}  // namespace warpglass
