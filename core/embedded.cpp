#include "core/embedded.hpp"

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

bool register_embedded_file(const char* path, const char* begin, const char* end) noexcept {
  files()[path] = {begin, end};
  return true;
}

}  // namespace warpglass
