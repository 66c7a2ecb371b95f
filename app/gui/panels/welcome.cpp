#include "app/gui/panels/panels.hpp"
#include "core/documents/lessons/catalogue.hpp"

namespace warpglass::gui {
namespace {

struct Suggestion {
  const char* title;
  const char* text;
  void (*act)(Frame&);
};

constexpr std::array suggestions{
    Suggestion{"Take the first lesson", "Why a GPU at all? A few minutes, with numbers measured as you go.",
               [](Frame& frame) { frame.send(command::OpenLesson{built_in_lessons().front()->name}); }},
    Suggestion{"Watch a launch in slow motion",
               "Thousands of blocks, in the order in which a real GPU ran them.",
               [](Frame& frame) {
                 if (!frame.lab.plan->on_cuda()) frame.send(command::OpenRecording{frame.lab.plan->job.op});
                 frame.view.show(Tab::replay);
               }},
    Suggestion{"Write your own filter",
               "Change a short kernel, and find bugs that the picture does not show.",
               [](Frame& frame) { frame.send(command::NewKernel{"filter"}); }}};

}  // namespace

void welcome_card(Frame& frame, Rect area) {
  const Rect card = area.inset(std::max(0.0f, std::round((area.width() - px(740)) / 2)),
                               std::max(0.0f, std::round((area.height() - px(470)) / 2)));
  // A window of its own, so that the panels under it do not take its clicks.
  const ScrollArea layer("welcome", card, {0, 0});
  fill(card, palette().panel, px(14));
  outline(card, palette().gpu, px(14), px(2));
  Rect inside = card.inset(px(28), px(24));
  draw_text(inside.cut_top(px(38)), "Welcome to Warpglass", {Font::large});
  draw_text(inside.cut_top(px(30)), "Three things to try:", muted(Font::body));
  Rect footer = inside.cut_bottom(px(34));
  inside = inside.inset(0, px(8));
  const float height = inside.height() / suggestions.size();
  for (int number = 1; const Suggestion& suggestion : suggestions) {
    if (!numbered_card(inside.cut_top(height).inset(0, px(5)), number++, suggestion.title, suggestion.text))
      continue;
    suggestion.act(frame);
    frame.view.welcome = false;
  }
  if (button_at_right(footer, "Just look around")) frame.view.welcome = false;
  draw_text(footer, "F1 lists the keys, and explains the terms.", faint());
}

}  // namespace warpglass::gui
