#include <ranges>

#include "app/gui/lesson/lesson_view.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"

namespace warpglass::gui {
namespace {

constexpr ProseFonts reminder_fonts{Font::middle, Font::middle_strong, Font::code};

void flow(Rect& area, const std::vector<Paragraph>& paragraphs, const LessonState& lesson_state,
          ProseFonts fonts, bool draw) {
  for (const Paragraph& paragraph : paragraphs) {
    flow_prose(area, paragraph, lesson_state, fonts, draw);
    area.cut_top(
        std::round(font_size(fonts.words) / (!paragraph.empty() && paragraph[0].is_list_mark ? 4 : 2)));
  }
}

// The question, or its answer. Returns the height that it takes.
float lay_out_box(Rect area, const LessonState& lesson_state, ProseFonts fonts, bool draw) {
  const Step& step = lesson_state.step();
  if (step.question.empty()) return 0;
  const std::vector<Paragraph> boxed =
      lesson_state.revealed ? step.answer : std::vector<Paragraph>{step.question};
  const ImU32 colour = lesson_state.revealed ? palette().good : palette().gpu;
  Rect inside = area.inset(px(14), px(6));
  const Rect label = inside.cut_top(px(26));
  Rect trial = inside;
  flow(trial, boxed, lesson_state, fonts, false);
  if (draw) {
    fill({area.min, {area.max.x, trial.min.y}}, blended(palette().panel, colour, 0.12f), px(9));
    draw_text(label, lesson_state.revealed ? "THE ANSWER" : "PREDICT", {Font::heading, colour});
    flow(inside, boxed, lesson_state, fonts, true);
  }
  return trial.min.y - area.min.y;
}

// Returns the height that it takes. A reminder is the question in smaller type, above its answer.
float lay_out_text(Rect area, const LessonState& lesson_state, ProseFonts fonts, bool draw,
                   bool reminder = false) {
  const float top = area.min.y;
  flow(area, lesson_state.step().text, lesson_state, fonts, draw);
  if (reminder) flow(area, {lesson_state.step().question}, lesson_state, reminder_fonts, draw);
  return area.min.y - top;
}

void draw_words(Rect area, const LessonState& lesson_state) {
  constexpr std::array sizes{ProseFonts{Font::hall, Font::large, Font::hall_code},
                             ProseFonts{Font::lesson, Font::lesson_strong, Font::lesson_code},
                             ProseFonts{Font::middle, Font::middle_strong, Font::code},
                             ProseFonts{Font::body, Font::strong, Font::small_code}};
  // The type stays as it is when the answer appears.
  LessonState answered = lesson_state;
  answered.revealed = true;
  const auto fits = [&](ProseFonts fonts) {
    return lay_out_text(area, lesson_state, fonts, false) +
               std::max(lay_out_box(area, lesson_state, fonts, false),
                        lay_out_box(area, answered, fonts, false)) <=
           area.height();
  };
  const auto* fitting = std::ranges::find_if(sizes, fits);
  const ProseFonts fonts = fitting != sizes.end() ? *fitting : sizes.back();
  const float box_height = lay_out_box(area, lesson_state, fonts, false);
  if (fitting != sizes.end()) {
    const bool reminder = lesson_state.revealed &&
                          lay_out_text(area, lesson_state, fonts, false, true) + box_height <= area.height();
    area.cut_top(lay_out_text(area, lesson_state, fonts, true, reminder));
    lay_out_box(area, lesson_state, fonts, true);
    return;
  }
  // A clicker cannot scroll, so the box stays in view below a text that is too long.
  const ScopedId id(lesson_state.arrivals);
  if (box_height > 0) {
    const ScrollArea box("box", area.cut_bottom(std::min(box_height, area.height() * 0.7f)), {0, box_height});
    lay_out_box(box.content, lesson_state, fonts, true);
  }
  Rect beside_bar = area;
  beside_bar.cut_right(px(14));
  const ScrollArea scroll("words", area, {0, lay_out_text(beside_bar, lesson_state, fonts, false)});
  lay_out_text(scroll.content, lesson_state, fonts, true);
}

void draw_progress(Frame& frame, Rect row) {
  const LessonState& lesson_state = frame.lab.lesson_state;
  const std::size_t count = lesson_state.lesson->steps.size();
  const float width = row.width() / static_cast<float>(count);
  for (std::size_t i = 0; i < count; ++i) {
    Rect piece = row.cut_left(width);
    if (touch(fmt::format("Step {}", i + 1), piece).clicked)
      frame.send(command::OpenLesson{lesson_state.lesson->name, i});
    tooltip(piece, lesson_state.lesson->steps[i].title);
    piece.cut_right(i + 1 < count ? px(4) : 0);
    fill(piece.inset(0, piece.height() / 2 - px(2)),
         i <= lesson_state.index ? palette().gpu : palette().raised, px(2));
  }
}

void draw_buttons(Frame& frame, Rect row) {
  const LessonState& lesson_state = frame.lab.lesson_state;
  if (lesson_state.asking() || lesson_state.index + 1 < lesson_state.lesson->steps.size()) {
    if (button(row.cut_right(px(84)), lesson_state.asking() ? "Reveal" : "Next", Look::primary))
      frame.send(command::MoveInLesson{1});
  } else if (const auto& all = built_in_lessons();
             std::ranges::find(all, lesson_state.lesson) < all.end() - 1) {
    if (button(row.cut_right(button_width("Next lesson")), "Next lesson", Look::primary))
      frame.send(command::OpenLesson{(*(std::ranges::find(all, lesson_state.lesson) + 1))->name});
  } else if (button(row.cut_right(px(84)), "Finish", Look::primary)) {
    frame.send(command::CloseLesson{});
  }
  row.cut_right(px(8));
  if (button_at_right(row, "Back",
                      lesson_state.index > 0 || lesson_state.revealed ? Look::plain : Look::disabled))
    frame.send(command::MoveInLesson{-1});
  const Rect explore = row.cut_left(button_width("Explore"));
  if (button(explore, "Explore", Look::quiet)) frame.view.workspace = WorkspaceId::explore;
  tooltip(explore, "The whole lab, set up as in this step (X)");
  const char* other = frame.view.presenting ? "Window" : "Present";
  if (button_at_left(row, other, Look::quiet)) frame.view.presenting = !frame.view.presenting;
}

// The step's exercises, and its own file.
void draw_actions(Frame& frame, Rect& area) {
  const Step& step = frame.lab.lesson_state.step();
  for (const ExerciseTitle& exercise : std::views::reverse(step.exercises)) {
    area.cut_bottom(px(4));
    if (button(area.cut_bottom(px(28)), "Solve: " + exercise.title))
      frame.send(command::OpenExercise{exercise.name});
  }
  if (!step.file || frame.lab.lesson_state.arriving) return;
  area.cut_bottom(px(4));
  Rect row = area.cut_bottom(px(30));
  const EditorState& editor = frame.lab.editor;
  if (button_at_right(row, "Edit it")) frame.view.show(Tab::editor);
  if (editor.run_text.empty() && !editor.building && button_at_right(row, "Run it", Look::primary))
    frame.send(command::RunKernel{});
  draw_text(row, step.file->name + (editor.run_text.empty() && !editor.building ? " has not run" : ""),
            muted());
}

void draw_footnote(Rect& area, const std::string& text, ImU32 colour) {
  Rect place =
      area.cut_bottom(std::max(text_size(text, Font::small, area.width()).y, font_size(Font::small)) + px(8));
  draw_paragraph(place, text, {Font::small, colour});
}

void draw_origin(Rect& area, const LessonState& lesson_state) {
  const Measured* measured = lesson_state.measured.get();
  std::string text = measured == nullptr ? "Measuring…" : measured->label;
  ImU32 colour = measured != nullptr && measured->recorded ? palette().warning : palette().muted;
  if (measured != nullptr && measured->estimated) colour = palette().estimate;
  if (measured != nullptr && !measured->problem.empty()) {
    text = measured->problem;
    colour = palette().bad;
  }
  draw_footnote(area, text, colour);
  if (!lesson_state.stand_in.empty()) draw_footnote(area, lesson_state.stand_in, palette().warning);
}

}  // namespace

void lesson_card(Frame& frame, Rect area) {
  const LessonState& lesson_state = frame.lab.lesson_state;
  Rect row = area.cut_top(px(24));
  row.cut_right(draw_text(row,
                          fmt::format("{} of {}", lesson_state.index + 1, lesson_state.lesson->steps.size()),
                          muted(), Align::right) +
                px(12));
  draw_text(row, lesson_state.lesson->title, muted());
  draw_progress(frame, area.cut_top(px(16)));
  area.cut_top(px(8));
  draw_paragraph(area, lesson_state.step().title, {Font::title});
  area.cut_top(px(10));
  draw_buttons(frame, area.cut_bottom(px(34)));
  draw_origin(area, lesson_state);
  draw_actions(frame, area);
  area.cut_bottom(px(4));
  draw_words(area, lesson_state);
}

}  // namespace warpglass::gui
