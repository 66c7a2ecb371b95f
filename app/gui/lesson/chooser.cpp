#include "app/gui/lesson/lesson_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"

namespace warpglass::gui {
namespace {

void card_grid(Rect area, std::size_t count, std::size_t most_columns,
               const std::function<void(Rect, std::size_t)>& draw_card_at) {
  const auto columns =
      std::clamp<std::size_t>(static_cast<std::size_t>(area.width() / px(280)), 1, most_columns);
  const float rows = std::ceil(static_cast<float>(count) / static_cast<float>(columns));
  const float pitch = std::floor(std::clamp(area.height() / rows, px(58), px(78)));
  ScrollArea scroll("cards", area, {0, rows * pitch});
  const float width = std::floor(scroll.content.width() / static_cast<float>(columns));
  Rect row{};
  for (std::size_t i = 0; i < count; ++i) {
    if (i % columns == 0) row = scroll.content.cut_top(pitch);
    draw_card_at(row.cut_left(width).inset(px(4), px(4)), i);
  }
}

void exercise_cards(Frame& frame, Rect area) {
  const std::vector<ExerciseTitle>& all = built_in_exercises();
  // The files are read again only after the list has been out of sight.
  static std::vector<std::optional<double>> shares;
  static int last_frame = -2;
  if (std::exchange(last_frame, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount()) {
    shares.clear();
    for (const ExerciseTitle& each : all) shares.push_back(best_share(exercises_folder(), each.name));
  }
  card_grid(area, all.size(), 4, [&](Rect card, std::size_t i) {
    const double share = shares[i].value_or(-1);
    std::string text = share < 0 ? "Not tried yet" : "Your best: " + percent_text(share);
    ImU32 colour = share < 0 ? palette().gpu : palette().warning;
    if (share >= 1) {
      text = "Solved";
      colour = palette().good;
    }
    if (numbered_card(card, static_cast<int>(i) + 1, all[i].title, text, colour))
      frame.send(command::OpenExercise{all[i].name});
  });
}

}  // namespace

void lesson_chooser(Frame& frame, Rect area) {
  request_extras(frame, true);
  bool& exercises = frame.view.lists_exercises;
  Rect middle = area.inset(std::max(px(16), (area.width() - px(1240)) / 2),
                           std::max(px(8), (area.height() - px(680)) / 2));
  Rect line = middle.cut_top(px(46)).inset(px(4), px(6));
  if (button_at_right(line, exercises ? "Open an exercise.toml…" : "Open a lesson file…"))
    frame.view.dialog = Dialog::open;
  constexpr std::array<std::string_view, 2> kinds{"The lessons", "The exercises"};
  Rect switcher = line.cut_right(button_width(kinds[0]) + button_width(kinds[1]) + px(16));
  if (const auto chosen = segmented(switcher, kinds, exercises ? 1 : 0)) exercises = *chosen == 1;
  draw_text(line, exercises ? "Choose an exercise" : "Choose a lesson", {Font::title});
  draw_text(middle.cut_top(px(28)).inset(px(4), 0),
            exercises ? "Write a kernel, and have it graded at once. Your work is kept."
                      : "Each sets the lab up step by step. Page Down goes on, and F5 presents.",
            muted(Font::body));
  middle.cut_top(px(8));
  const auto& lessons = built_in_lessons();
  if (exercises) {
    exercise_cards(frame, middle);
  } else {
    card_grid(middle, lessons.size(), 3, [&](Rect card, std::size_t i) {
      const std::string steps =
          fmt::format("{}, from \"{}\"", counted(static_cast<double>(lessons[i]->steps.size()), "step"),
                      lessons[i]->steps.front().title);
      if (numbered_card(card, static_cast<int>(i) + 1, lessons[i]->title, steps))
        frame.send(command::OpenLesson{lessons[i]->name});
    });
  }
  notices(frame, area);
}

}  // namespace warpglass::gui
