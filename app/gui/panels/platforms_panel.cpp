#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/portable/platforms.hpp"
#include "core/text.hpp"

namespace warpglass::gui {
namespace {

void draw_time(Rect area, const Snapshot& lab, const Platform& platform) {
  const BackendInfo& info = *std::ranges::find(lab.backends, platform.backend, &BackendInfo::name);
  const auto entry = lab.readings.platforms.find(platform.name);
  if (entry == lab.readings.platforms.end()) {
    draw_text(area, "measuring", faint());
  } else if (entry->second.failure || !entry->second.correct) {
    draw_text(area, entry->second.absence(), faint());
    if (entry->second.failure) tooltip(area, entry->second.failure->message());
  } else {
    const std::array colours{palette().gpu, palette().emulated, palette().cpu};
    const std::array places{"GPU", "emulated", "on the CPU"};
    const auto kind = static_cast<std::size_t>(info.processor);
    tooltip(area, info.device);
    area.cut_left(
        draw_text(area, duration_text(median(entry->second.kernel)), {Font::strong, colours[kind]}) + px(8));
    draw_text(area, places[kind], {Font::small, colours[kind]});
  }
}

// Returns whether it was clicked.
bool draw_card(Rect card, const Snapshot& lab, const Platform& platform, bool shown) {
  const Touch state = platform.variant != nullptr ? touch(platform.name, card) : Touch{};
  fill(card, state.hovered ? palette().raised : palette().card, px(8));
  if (shown) outline(card, palette().gpu, px(8), px(2));
  Rect inside = card.inset(px(10), px(6));
  Rect title = inside.cut_top(px(26));
  draw_text(title, platform.name,
            {Font::strong, platform.variant != nullptr ? palette().text : palette().faint});
  if (platform.variant == nullptr) {
    draw_text(inside.cut_top(px(26)), "none for " + lab.plan->job.op, faint());
    return false;
  }
  draw_text(title, counted(lines_of_code(platform.variant->source(platform.backend)), "line"), muted(),
            Align::right);
  draw_time(inside.cut_top(px(26)), lab, platform);
  draw_text(inside, platform.vocabulary, muted());
  return state.clicked;
}

}  // namespace

void platforms_panel(Frame& frame, Rect area) {
  const std::vector<Platform> platforms = platforms_of(frame.lab.plan->job.op, frame.lab.backends);
  std::vector<std::size_t>& recent = frame.view.platforms;
  std::vector<std::size_t> shown = recent;
  std::erase_if(shown, [&](std::size_t i) { return platforms[i].variant == nullptr; });
  // As many sources as can be read; a click brings another in.
  shown.resize(std::min(shown.size(), static_cast<std::size_t>(std::max(1.0f, area.width() / px(410)))));
  std::ranges::sort(shown);

  Rect cards = area.cut_top(px(96)).inset(px(8), px(4));
  const float card_width = cards.width() / static_cast<float>(platforms.size());
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    if (!draw_card(cards.cut_left(card_width).inset(px(4), 0), frame.lab, platforms[i],
                   std::ranges::count(shown, i) != 0))
      continue;
    std::erase(recent, i);
    recent.insert(recent.begin(), i);
  }
  const float width = area.width() / static_cast<float>(shown.size());
  for (const std::size_t i : shown) {
    const Platform& platform = platforms[i];
    Rect column = area.cut_left(width);
    fill(column.cut_right(1), palette().border);
    draw_text(column.cut_top(px(32)).inset(px(16), 0),
              fmt::format("{}: {}", platform.name, platform.variant->lesson(platform.backend)), muted());
    code_view(column, platform.name, platform.variant->source(platform.backend));
  }
}

}  // namespace warpglass::gui
