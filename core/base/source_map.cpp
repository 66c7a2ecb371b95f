#include "core/base/source_map.hpp"

#include <algorithm>

#include "core/base/file_system.hpp"

namespace warpglass {

const SourceMap::File* SourceMap::find(std::string_view path) const {
  if (path.empty()) return nullptr;
  const std::string whole = absolute_path(std::string(path));
  const auto found =
      std::ranges::find_if(files, [&](const File& file) { return whole.ends_with(file.path); });
  return found != files.end() ? &*found : nullptr;
}

const SourceMap::File& SourceMap::file_of(int line) const {
  return *(std::ranges::lower_bound(files, std::max(line, 1), {}, &File::lines_before) - 1);
}

}  // namespace warpglass
