#include "app/gui/lesson/lesson_view.hpp"

#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/player.hpp"

namespace warpglass::gui {
namespace {

void draw_listings(Rect area, const std::vector<Listing>& listings, const Step& step, bool compared) {
  const ScopedId id(&step);
  // Each gets room by its length, but no less than a third of what the longest gets.
  const auto lines_in = [](const Listing& listing) {
    return static_cast<float>(std::ranges::count(listing.text, '\n') + 3);
  };
  const float least = lines_in(std::ranges::max(listings, {}, lines_in)) / 3;
  float lines = 0;
  for (const Listing& listing : listings) lines += std::max(lines_in(listing), least);
  const float line_height = area.height() / lines;
  for (const Listing& listing : listings) {
    const ScopedId each(&listing);
    Rect part = area.cut_top(std::floor(line_height * std::max(lines_in(listing), least)));
    if (&listing != listings.data()) fill(part.cut_top(1), palette().border);
    draw_text(part.cut_top(px(42)).inset(px(18), 0), listing.title, muted(Font::middle_strong));
    const Listing& other = &listing == listings.data() ? listings.back() : listings.front();
    code_view(
        part, "listing", listing.text,
        {.other = compared && step.marks.empty() && &other != &listing ? other.text : std::string_view(),
         .marks = step.marks,
         .large = true});
  }
}

void draw_side(Frame& frame, Rect& area, const Scenery& scenery) {
  if (!scenery.launch && !scenery.times) {
    if (scenery.verdict) verdict_strip(frame, area.cut_top(px(76)).inset(px(12), px(8)));
    return;
  }
  Rect side = area.cut_right(px(304));
  fill(side.cut_left(1), palette().border);
  const ClipTo clip(side);
  side = side.inset(px(14), px(12));
  if (scenery.launch) {
    Rect place = side.cut_top(launch_panel_height());
    launch_panel(frame, place);
    side.cut_top(px(12));
  }
  if (scenery.verdict) verdict_panel(frame, side);
  if (scenery.times) timing_panel(frame, side);
  if (scenery.times && side.height() >= px(170)) speed_panel(frame, side);
}

void draw_scenery(Frame& frame, Rect area, const Scenery& scenery, const Step* step) {
  const Rect whole = area;
  draw_side(frame, area, scenery);
  std::vector<std::function<void(Rect)>> parts;
  if (scenery.picture) parts.emplace_back([&](Rect part) { stage(frame, part); });
  if (scenery.source) parts.emplace_back([&](Rect part) { draw_listings(part, step->sources, *step, true); });
  if (scenery.code) parts.emplace_back([&](Rect part) { draw_listings(part, step->code, *step, false); });
  if (scenery.bars) parts.emplace_back([&](Rect part) { bar_chart(frame.lab.lectern, part); });
  if (const auto tab = scenery.tab) {
    parts.emplace_back([&frame, tab](Rect part) {
      part.cut_top(px(8));
      part.cut_bottom(px(4));
      tab_panel(frame, *tab, part);
    });
  }
  if (parts.size() > 1) {
    float height = area.height() * 0.46f;
    if (scenery.bars && !scenery.tab)
      height = std::min(area.height() * 0.6f, px(50) + px(62) * static_cast<float>(step->bars.size()));
    Rect lower = area.cut_bottom(std::round(height));
    fill(lower.cut_top(1), palette().border);
    parts[0](area);
    parts[1](lower);
  } else {
    parts[0](area);
  }
  notices(frame, whole);
}

}  // namespace

void follow_lesson(Frame& frame) {
  const Lectern& lectern = frame.lab.lectern;
  ViewState& view = frame.view;
  if (!lectern.lesson) {
    if (!std::exchange(view.in_lesson, false)) return;
    view.show(Tab::source);
    view.camera = {};
    view.block_grid = view.inspection_held = false;
    view.mode = view.mode_before_lesson;
    return;
  }
  if (!std::exchange(view.in_lesson, true)) view.mode_before_lesson = view.mode;
  if (lectern.arriving) view.exploring = view.welcome = false;
  if (std::exchange(view.arrivals_seen, lectern.arrivals) == lectern.arrivals) return;
  const Step& step = lectern.step();
  view.exploring = view.welcome = false;
  view.mode = step.mode;
  view.wipe = 0.5f;
  view.block_grid = step.block_grid;
  view.inspected = step.pixel;
  view.inspection_held = step.pixel.has_value();
  view.camera = {};
  if (const Size size = frame.lab.plan->inspected_size(); step.pixel && step.zoom > 0)
    view.camera = {step.zoom * px(100) / 100, (step.pixel->x + 0.5) / size.width,
                   (step.pixel->y + 0.5) / size.height};
  frame.player.colour_by(step.colouring);
  frame.player.playing = true;
}

void lesson_view(Frame& frame, Rect area) {
  const Lectern& lectern = frame.lab.lectern;
  const Scenery& scenery = lectern.scenery();
  ViewState& view = frame.view;
  view.show(scenery.tab.value_or(Tab::source));
  request_extras(frame, !lectern.step().shows_live_run());

  Rect card = area.cut_left(std::clamp(std::round(area.width() * 0.33f), px(400), px(520)));
  fill(card.cut_right(1), palette().border);
  lesson_card(frame, card.inset(px(22), px(16)));
  if (lectern.arriving) {
    // The last step's picture must not pass for this one's.
    draw_text(area, "Setting the step up…", muted(Font::body), Align::centre);
    return;
  }
  draw_scenery(frame, area, scenery, &lectern.step());
}

void presentation_view(Frame& frame, Rect area) {
  const ViewState& view = frame.view;
  request_extras(frame);
  const Plan& plan = *frame.lab.plan;
  Rect row = area.cut_top(px(44)).inset(px(18), 0);
  fill(area.cut_top(1), palette().border);
  row.cut_left(draw_text(row, plan.job.op + " " + plan.job.variant, {Font::large}) + px(24));
  draw_text(row, plan.backend->info().device + "  ·  Esc leaves", muted(), Align::right);
  draw_scenery(frame, area,
               {.picture = true,
                .tab = view.dock_open ? std::optional(view.tab) : std::nullopt,
                .launch = area.height() >= px(640),
                .verdict = true,
                .times = true},
               nullptr);
}

}  // namespace warpglass::gui
