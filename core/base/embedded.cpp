#include "core/base/embedded.hpp"

#include <map>

namespace warpglass {
namespace {

std::map<std::string_view, std::string_view>& files() {
  static std::map<std::string_view, std::string_view> table;
  return table;
}

}  // namespace

std::string_view embedded_file(std::string_view path) {
  const auto found = files().find(path);
  return found == files().end() ? std::string_view{} : found->second;
}

std::vector<std::string> embedded_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const auto& [path, text] : files()) {
    if (path.starts_with(folder)) names.emplace_back(path.substr(folder.size()));
  }
  return names;
}

bool register_embedded_file(const char* path, const char* begin, const char* end) noexcept {
  files()[path] = {begin, end};
  return true;
}

}  // namespace warpglass
