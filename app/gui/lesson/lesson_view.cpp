#include "app/gui/lesson/lesson_view.hpp"

#include "app/gui/editor/code_editor.hpp"
#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/player.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/run/platforms.hpp"

namespace warpglass::gui {
namespace {

// While the class is asked, a trap's fix is left out, since it is the answer.
void draw_listings(Rect area, std::span<const Listing> listings, const Step& step, bool compared,
                   bool asking = false) {
  while (asking && listings.back().is_fix) listings = listings.first(listings.size() - 1);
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

// It opens on the step's first highlight.
void draw_editor(Frame& frame, Rect area, const Step& step) {
  editor_panel(frame, area.inset(0, px(6)));
  if (!std::exchange(frame.view.mark_awaits_editor, false) || step.marks.empty()) return;
  if (const std::size_t at = frame.editor.buffer().text().find(step.marks[0]); at != nowhere)
    frame.editor.reveal({at, at + step.marks[0].size()});
}

void draw_side(Frame& frame, Rect& area, const StepLayout& layout) {
  if (!layout.launch && !layout.times) {
    if (layout.verdict) verdict_strip(frame, area.cut_top(px(76)).inset(px(12), px(8)));
    return;
  }
  Rect side = area.cut_right(px(304));
  fill(side.cut_left(1), palette().border);
  const ClipTo clip(side);
  side = side.inset(px(14), px(12));
  if (layout.launch) {
    Rect place = side.cut_top(launch_panel_height());
    launch_panel(frame, place);
    side.cut_top(px(12));
  }
  if (layout.verdict) verdict_panel(frame, side);
  if (layout.times) timing_panel(frame, side);
  if (layout.times && side.height() >= px(170)) speed_panel(frame, side);
}

void draw_scenery(Frame& frame, Rect area, const StepLayout& layout, const Step* step) {
  const Rect whole = area;
  draw_side(frame, area, layout);
  std::vector<std::function<void(Rect)>> parts;
  if (layout.picture || layout.race) parts.emplace_back([&](Rect part) { stage(frame, part); });
  if (layout.source)
    parts.emplace_back(
        [&](Rect part) { draw_listings(part, step->sources, *step, true, frame.lab.lesson_state.asking()); });
  if (layout.editor) parts.emplace_back([&](Rect part) { draw_editor(frame, part, *step); });
  if (layout.findings)
    parts.emplace_back([&](Rect part) { findings_panel(frame, part.inset(px(12), px(8))); });
  if (layout.program) {
    parts.emplace_back([&](Rect part) {
      if (!frame.lab.program.is_open) {
        draw_text(part, frame.lab.editor.building ? "Compiling the program…" : "The program has not run yet.",
                  muted(Font::body), Align::centre);
        return;
      }
      const Rect row = part.cut_bottom(px(38)).inset(px(12), px(4));
      program_panels(frame, part, row);
    });
  }
  if (layout.code) parts.emplace_back([&](Rect part) { draw_listings(part, step->code, *step, false); });
  if (layout.bars) parts.emplace_back([&](Rect part) { bar_chart(frame.lab.lesson_state, part); });
  if (const auto tab = layout.tab) {
    parts.emplace_back([&frame, tab](Rect part) {
      part.cut_top(px(8));
      part.cut_bottom(px(4));
      tab_panel(frame, *tab, part);
    });
  }
  if (parts.size() > 1) {
    float height = area.height() * 0.46f;
    if (layout.bars && !layout.tab)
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
  const LessonState& lesson_state = frame.lab.lesson_state;
  ViewState& view = frame.view;
  if (!lesson_state.lesson) {
    if (!std::exchange(view.in_lesson, false)) return;
    view.open_tab(Tab::source);
    if (!frame.lab.editor.draft) view.drafts_seen = frame.lab.editor.drafts_opened;
    if (view.workspace == WorkspaceId::teach) view.workspace = WorkspaceId::explore;
    view.camera = {};
    view.block_grid = view.inspection_held = false;
    view.mode = view.mode_before_lesson;
    return;
  }
  if (!std::exchange(view.in_lesson, true)) view.mode_before_lesson = view.mode;
  const bool arrived = std::exchange(view.arrivals_seen, lesson_state.arrivals) != lesson_state.arrivals;
  if (lesson_state.arriving || arrived) {
    view.workspace = WorkspaceId::teach;
    view.welcome = false;
  }
  if (!arrived) return;
  view.drafts_seen = frame.lab.editor.drafts_opened;
  const Step& step = lesson_state.step();
  view.mark_awaits_editor = !step.marks.empty();
  view.mode = step.mode;
  view.wipe = 0.5f;
  view.block_grid = step.block_grid;
  view.inspected = step.pixel;
  view.inspection_held = step.pixel.has_value();
  view.camera = {};
  if (const Size size = frame.lab.plan->inspected_size(); step.pixel && step.zoom > 0)
    view.camera = {step.zoom * px(100) / 100, (step.pixel->x + 0.5) / size.width,
                   (step.pixel->y + 0.5) / size.height};
  const std::vector<Platform> platforms = platforms_of("gray", frame.lab.backends);
  std::ranges::stable_partition(view.platforms, [&](std::size_t i) {
    return std::ranges::count(step.platforms, platforms[i].name) != 0;
  });
  frame.player.colour_by(step.colouring);
  frame.player.playing = true;
}

void lesson_view(Frame& frame, Rect area) {
  const LessonState& lesson_state = frame.lab.lesson_state;
  const StepLayout& layout = lesson_state.layout();
  ViewState& view = frame.view;
  view.open_tab(layout.tab.value_or(Tab::source));
  request_extras(frame, !lesson_state.step().shows_live_run());
  if (!lesson_state.arriving && std::exchange(view.lesson_races, layout.race) != layout.race)
    frame.send(command::SetRacing{layout.race});

  Rect card = area.cut_left(std::clamp(std::round(area.width() * 0.33f), px(400), px(520)));
  fill(card.cut_right(1), palette().border);
  lesson_card(frame, card.inset(px(22), px(16)));
  if (lesson_state.arriving) {
    // The previous step's picture must not be shown as this step's.
    draw_text(area, "Setting the step up…", muted(Font::body), Align::centre);
    return;
  }
  draw_scenery(frame, area, layout, &lesson_state.step());
}

void presentation_view(Frame& frame, Rect area) {
  const ViewState& view = frame.view;
  request_extras(frame);
  const Plan& plan = *frame.lab.plan;
  Rect row = area.cut_top(px(44)).inset(px(18), 0);
  fill(area.cut_top(1), palette().border);
  row.cut_left(draw_text(row, plan.job.op + " " + plan.job.variant, {Font::large}) + px(24));
  draw_text(row, plan.backend->info().device + "  ·  Esc leaves", muted(), Align::right);
  const bool takes_all = view.shows(Tab::step) || view.shows(Tab::ptx);
  draw_scenery(frame, area,
               {.picture = !takes_all,
                .tab = view.dock_open ? std::optional(view.tab) : std::nullopt,
                .launch = !takes_all && area.height() >= px(640),
                .verdict = !takes_all,
                .times = !takes_all},
               nullptr);
}

}  // namespace warpglass::gui
