#include "core/model/finding.hpp"

#include <algorithm>

namespace warpglass {

Marks marks_of(std::vector<PixelAt> pixels) {
  constexpr std::size_t most_runs = 3000;
  for (Marks marks;; marks.cell *= 2) {
    const auto order = [](PixelAt at) { return std::pair(at.y, at.x); };
    if (!std::ranges::is_sorted(pixels, {}, order)) std::ranges::sort(pixels, {}, order);
    pixels.erase(std::ranges::unique(pixels).begin(), pixels.end());
    marks.runs.clear();
    for (const PixelAt at : pixels) {
      PixelRun* last = marks.runs.empty() ? nullptr : &marks.runs.back();
      if (last != nullptr && last->y == at.y && last->x + last->length == at.x) {
        ++last->length;
      } else {
        marks.runs.push_back({at.x, at.y});
      }
    }
    if (marks.runs.size() <= most_runs) return marks;
    for (PixelAt& at : pixels) at = {at.x >> 1U, at.y >> 1U};
  }
}

std::string at_size(Size size) {
  return size.pixels() != 0 ? fmt::format("At {}x{}, ", size.width, size.height) : "";
}

std::string on_line(int line) { return line > 0 ? fmt::format(" (line {})", line) : ""; }

const char* what_a_gap_leaves(bool on_gpu) {
  return on_gpu
             ? " The GPU's pictures are compared, but nothing looks for stray reads or races from there on."
             : " Without a GPU, the kernel has not been run to its end.";
}

const Finding* Diagnosis::obstacle(bool on_gpu) const {
  const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
    // Threads at different barriers can hang a GPU.
    return finding.kind == FindingKind::invalid_launch || finding.kind == FindingKind::timeout ||
           finding.kind == FindingKind::crash || finding.kind == FindingKind::bad_copy ||
           (on_gpu && finding.kind == FindingKind::divergent_barrier);
  });
  return found != findings.end() ? &*found : nullptr;
}

}  // namespace warpglass
