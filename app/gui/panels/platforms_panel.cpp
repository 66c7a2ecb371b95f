#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/run/platforms.hpp"

namespace warpglass::gui {
namespace {

void draw_time(Rect area, const Snapshot& lab, const Platform& platform) {
  const auto entry = lab.readings.platforms.find(platform.name);
  if (entry == lab.readings.platforms.end()) {
    draw_text(area, "measuring", faint());
  } else if (entry->second.failure || !entry->second.correct) {
    draw_text(area, entry->second.absence(), faint());
    if (entry->second.failure) tooltip(area, entry->second.failure->message());
  } else {
    const std::array colours{palette().gpu, palette().emulated, palette().cpu};
    const std::array places{"GPU", "emulated", "CPU"};
    const auto kind = static_cast<std::size_t>(entry->second.processor);
    tooltip(area, entry->second.device);
    draw_text(area.cut_top(px(22)), duration_text(median(entry->second.kernel)),
              {Font::strong, colours[kind]});
    draw_text(area, places[kind], {Font::small, colours[kind]});
  }
}

// Returns whether it was clicked.
bool draw_card(Rect card, const Snapshot& lab, const Platform& platform, bool shown) {
  const Touch state = platform.exists() ? touch(platform.name, card) : Touch{};
  fill(card, state.hovered ? palette().raised : palette().card, px(8));
  if (shown) outline(card, palette().faint, px(8));
  Rect inside = card.inset(px(8), px(5));
  Rect title = inside.cut_top(px(26));
  title.cut_left(
      draw_text(title, platform.name, {Font::strong, platform.exists() ? palette().text : palette().faint}) +
      px(4));
  if (!platform.exists()) {
    draw_text(inside.cut_top(px(26)), "none for " + lab.plan->job.op, faint());
    return false;
  }
  const std::string lines = counted(lines_of_code(platform.source()), "line");
  if (text_size(lines, Font::small).x <= title.width()) draw_text(title, lines, muted(), Align::right);
  draw_time(inside.cut_top(px(40)), lab, platform);
  tooltip(card, fmt::format("{}: {}", platform.name, platform.vocabulary));
  if (text_size(platform.vocabulary, Font::small).x <= inside.width())
    draw_text(inside, platform.vocabulary, muted());
  return state.clicked;
}

}  // namespace

void platforms_panel(Frame& frame, Rect area) {
  const std::vector<Platform> platforms = platforms_of(frame.lab.plan->job.op, frame.lab.backends);
  std::vector<std::size_t>& recent = frame.view.platforms;
  std::vector<std::size_t> shown = recent;
  std::erase_if(shown, [&](std::size_t i) { return i >= platforms.size() || !platforms[i].exists(); });
  Rect cards = area.cut_top(px(104)).inset(px(8), px(4));
  // As many sources as can be read; where that is not all, a click brings another in.
  const auto columns = static_cast<std::size_t>(std::max(1.0f, area.width() / px(540)));
  shown.resize(
      std::min(shown.size(), columns * static_cast<std::size_t>(std::max(1.0f, area.height() / px(190)))));
  std::ranges::sort(shown);

  const float card_width = cards.width() / static_cast<float>(platforms.size());
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    if (!draw_card(cards.cut_left(card_width).inset(px(4), 0), frame.lab, platforms[i],
                   std::ranges::count(shown, i) != 0))
      continue;
    std::erase(recent, i);
    recent.insert(recent.begin(), i);
  }
  if (shown.empty()) {
    draw_text(area, "Only built-in operations have versions for other platforms.", muted(Font::body),
              Align::centre);
    return;
  }
  const std::size_t rows = (shown.size() + columns - 1) / columns;
  const ImVec2 cell{std::floor(area.width() / static_cast<float>(columns)),
                    std::floor(area.height() / static_cast<float>(rows))};
  Rect row{};
  for (std::size_t place = 0; const std::size_t i : shown) {
    if (place++ % columns == 0) row = area.cut_top(cell.y);
    const Platform& platform = platforms[i];
    Rect part = row.cut_left(cell.x);
    fill(part.cut_right(1), palette().border);
    fill(part.cut_top(1), palette().border);
    Rect title = part.cut_top(px(26)).inset(px(16), 0);
    title.cut_left(draw_text(title, platform.name, {Font::strong}) + px(10));
    draw_text(title, platform.lesson(), muted());
    code_view(part, platform.name, essence_of(platform.source()));
  }
}

}  // namespace warpglass::gui
