#include "app/gui/lesson/lesson_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"

namespace warpglass::gui {

void lesson_chooser(Frame& frame, Rect area) {
  request_extras(frame, true);
  const auto& lessons = built_in_lessons();
  const float rows = std::ceil(static_cast<float>(lessons.size()) / 2);
  Rect middle = area.inset(std::max(px(16), (area.width() - px(1080)) / 2),
                           std::max(px(8), (area.height() - px(140) - rows * px(104)) / 2));
  draw_text(middle.cut_top(px(44)), "Choose a lesson", {Font::title});
  Rect line = middle.cut_top(px(34));
  if (button_at_right(line, "Open a lesson file…")) frame.view.dialog = Dialog::open;
  draw_text(line, "Each sets the lab up step by step. Page Down goes on, and F5 presents.",
            muted(Font::body));
  middle.cut_top(px(14));
  Rect row{};
  for (int number = 1; const auto& lesson : lessons) {
    if (number % 2 == 1) row = middle.cut_top(px(104)).inset(-px(6), 0);
    const std::string steps =
        fmt::format("{}, from \"{}\"", counted(static_cast<double>(lesson->steps.size()), "step"),
                    lesson->steps.front().title);
    if (numbered_card(row.cut_left(middle.width() / 2 + px(6)).inset(px(6), px(6)), number++, lesson->title,
                      steps))
      frame.send(command::OpenLesson{lesson->name});
  }
  notices(frame, area);
}

}  // namespace warpglass::gui
