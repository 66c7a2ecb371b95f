#include <ranges>

#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {

std::string_view prints_of(const Snapshot& lab) {
  if (lab.editor.build_failed) return {};
  if (const Result* result = lab.shown(); result != nullptr && !result->prints.empty()) return result->prints;
  return lab.editor.review ? std::string_view(lab.editor.review->prints) : std::string_view();
}

void prints_panel(Frame& frame, Rect area) {
  const std::string_view prints = prints_of(frame.lab);
  if (prints.empty()) {
    draw_paragraph(area, "What your kernel prints appears here. Let only one thread print, as in:", muted());
    area.cut_top(px(6));
    draw_paragraph(area, R"(if (x == 0 && y == 0) printf("%d\n", p.x);)", {Font::small_code});
    return;
  }
  draw_printed(area, std::string(prints) + (prints.size() >= most_printed_bytes
                                                ? fmt::format("\n… Only the first {} bytes are kept.",
                                                              grouped(most_printed_bytes))
                                                : ""));
}

void draw_printed(Rect area, std::string_view prints) {
  std::vector<std::string> lines;
  if (prints.ends_with('\n')) prints.remove_suffix(1);
  for (const auto part : std::views::split(prints, '\n')) {
    std::string line(part.begin(), part.end());
    std::ranges::replace(line, '\t', ' ');
    lines.push_back(printable(line));
  }
  const std::string text = joined(lines, "\n");
  area.cut_bottom(px(6));
  fill(area, palette().stage, px(6));
  area = area.inset(px(10), px(6));
  const float width = area.width() - px(16);
  ScrollArea scroll("prints", area, {0, text_size(text, Font::small_code, width).y});
  scroll.content.max.x = scroll.content.min.x + width;
  draw_paragraph(scroll.content, text, {Font::small_code});
}

}  // namespace warpglass::gui
