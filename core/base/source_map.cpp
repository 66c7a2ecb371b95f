#include "core/base/source_map.hpp"

#include <algorithm>

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"

namespace warpglass {

const SourceMap::File* SourceMap::find(std::string_view path) const {
  if (path.empty()) return nullptr;
  const std::string whole = absolute_path(std::string(path));
  const auto found =
      std::ranges::find_if(files, [&](const File& file) { return whole.ends_with(file.path); });
  return found != files.end() ? &*found : nullptr;
}

SourceMap::Place SourceMap::place_of(int line) const {
  if (files.empty() || &file_of(line) == files.data()) return {"", line};
  return {file_name(file_of(line).path), line - file_of(line).lines_before};
}

std::string SourceMap::line_text(int line) const {
  const Place place = place_of(line);
  return (place.file.empty() ? "" : printable(place.file) + ":") + std::to_string(place.line);
}

const SourceMap::File& SourceMap::file_of(int line) const {
  return *(std::ranges::lower_bound(files, std::max(line, 1), {}, &File::lines_before) - 1);
}

}  // namespace warpglass
