#include "app/gui/exercise/exercise_view.hpp"

namespace warpglass::gui {

void task_card(Frame& frame, Rect& area) {
  const Exercise& exercise = *frame.lab.editor.exercise;
  std::size_t& hints = frame.view.hints_shown;
  const float width = area.width() - px(66);
  const auto hint = [&](std::size_t i) { return fmt::format("Hint {}: {}", i + 1, exercise.hints[i]); };
  float height = text_size(exercise.task, Font::body, width).y;
  for (std::size_t i = 0; i < std::min(hints, exercise.hints.size()); ++i)
    height += text_size(hint(i), Font::small, width).y + px(5);

  const Rect card = area.cut_top(std::min(height + px(58), area.height() * 0.5f)).inset(px(12), 0);
  area.cut_top(px(8));
  fill(card, blended(palette().panel, palette().gpu, 0.1f), px(9));
  Rect inside = card.inset(px(14), px(8));
  Rect head = inside.cut_top(px(30));
  if (hints < exercise.hints.size() && button_at_right(head, hints == 0 ? "A hint" : "Another hint")) ++hints;
  if (const auto& draft = frame.lab.editor.draft; draft && draft->file.text != exercise.starter) {
    tooltip({head.max - ImVec2(button_width("Start again"), head.height()), head.max},
            "Puts the starter back. Ctrl+Z undoes that.");
    if (button_at_right(head, "Start again", Look::quiet))
      frame.send(command::EditKernel{exercise.starter, draft->op});
  }
  draw_text(head, exercise.title, {Font::large});
  inside.cut_top(px(6));
  ScrollArea scroll("task", inside, {0, height});
  Rect words = scroll.content;
  words.max.x = words.min.x + width;
  draw_paragraph(words, exercise.task, {});
  for (std::size_t i = 0; i < std::min(hints, exercise.hints.size()); ++i) {
    words.cut_top(px(5));
    draw_paragraph(words, hint(i), {Font::small, palette().warning});
  }
}

}  // namespace warpglass::gui
