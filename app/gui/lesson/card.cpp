#include "app/gui/lesson/lesson_view.hpp"
#include "core/lessons/catalogue.hpp"
#include "core/text.hpp"

namespace warpglass::gui {
namespace {

constexpr ProseFonts reminder_fonts{Font::middle, Font::middle_strong, Font::code};

void flow(Rect& area, const std::vector<Paragraph>& paragraphs, const Lectern& lectern, ProseFonts fonts,
          bool draw) {
  for (const Paragraph& paragraph : paragraphs) {
    flow_prose(area, paragraph, lectern, fonts, draw);
    area.cut_top(std::round(font_size(fonts.words) / 2));
  }
}

// The question, or its answer. Returns the height that it takes.
float lay_out_box(Rect area, const Lectern& lectern, ProseFonts fonts, bool draw) {
  const Step& step = lectern.step();
  if (step.question.empty()) return 0;
  const std::vector<Paragraph> boxed = lectern.revealed ? step.answer : std::vector<Paragraph>{step.question};
  const ImU32 colour = lectern.revealed ? palette().good : palette().gpu;
  Rect inside = area.inset(px(14), px(6));
  const Rect label = inside.cut_top(px(26));
  Rect trial = inside;
  flow(trial, boxed, lectern, fonts, false);
  if (draw) {
    fill({area.min, {area.max.x, trial.min.y}}, blended(palette().panel, colour, 0.12f), px(9));
    draw_text(label, lectern.revealed ? "THE ANSWER" : "PREDICT", {Font::heading, colour});
    flow(inside, boxed, lectern, fonts, true);
  }
  return trial.min.y - area.min.y;
}

// Returns the height that it takes. A reminder is the question in smaller type, above its answer.
float lay_out_text(Rect area, const Lectern& lectern, ProseFonts fonts, bool draw, bool reminder = false) {
  const float top = area.min.y;
  flow(area, lectern.step().text, lectern, fonts, draw);
  if (reminder) flow(area, {lectern.step().question}, lectern, reminder_fonts, draw);
  return area.min.y - top;
}

void draw_words(Rect area, const Lectern& lectern) {
  constexpr std::array sizes{ProseFonts{Font::hall, Font::large, Font::hall_code},
                             ProseFonts{Font::lesson, Font::lesson_strong, Font::lesson_code},
                             ProseFonts{Font::middle, Font::middle_strong, Font::code},
                             ProseFonts{Font::body, Font::strong, Font::small_code}};
  // The type stays as it is when the answer appears.
  Lectern answered = lectern;
  answered.revealed = true;
  const auto fits = [&](ProseFonts fonts) {
    return lay_out_text(area, lectern, fonts, false) + std::max(lay_out_box(area, lectern, fonts, false),
                                                                lay_out_box(area, answered, fonts, false)) <=
           area.height();
  };
  const auto* fitting = std::ranges::find_if(sizes, fits);
  const ProseFonts fonts = fitting != sizes.end() ? *fitting : sizes.back();
  const float box_height = lay_out_box(area, lectern, fonts, false);
  if (fitting != sizes.end()) {
    const bool reminder =
        lectern.revealed && lay_out_text(area, lectern, fonts, false, true) + box_height <= area.height();
    area.cut_top(lay_out_text(area, lectern, fonts, true, reminder));
    lay_out_box(area, lectern, fonts, true);
    return;
  }
  // A clicker cannot scroll, so the box stays in view below a text that is too long.
  const ScopedId id(lectern.arrivals);
  if (box_height > 0) {
    const ScrollArea box("box", area.cut_bottom(std::min(box_height, area.height() * 0.7f)), {0, box_height});
    lay_out_box(box.content, lectern, fonts, true);
  }
  Rect beside_bar = area;
  beside_bar.cut_right(px(14));
  const ScrollArea scroll("words", area, {0, lay_out_text(beside_bar, lectern, fonts, false)});
  lay_out_text(scroll.content, lectern, fonts, true);
}

void draw_progress(Frame& frame, Rect row) {
  const Lectern& lectern = frame.lab.lectern;
  const std::size_t count = lectern.lesson->steps.size();
  const float width = row.width() / static_cast<float>(count);
  for (std::size_t i = 0; i < count; ++i) {
    Rect piece = row.cut_left(width);
    if (touch(fmt::format("Step {}", i + 1), piece).clicked)
      frame.send(command::OpenLesson{lectern.lesson->name, i});
    tooltip(piece, lectern.lesson->steps[i].title);
    piece.cut_right(i + 1 < count ? px(4) : 0);
    fill(piece.inset(0, piece.height() / 2 - px(2)), i <= lectern.index ? palette().gpu : palette().raised,
         px(2));
  }
}

void draw_buttons(Frame& frame, Rect row) {
  const Lectern& lectern = frame.lab.lectern;
  if (lectern.asking() || lectern.index + 1 < lectern.lesson->steps.size()) {
    if (button(row.cut_right(px(84)), lectern.asking() ? "Reveal" : "Next", Look::primary))
      frame.send(command::MoveInLesson{1});
  } else if (const auto& all = built_in_lessons(); std::ranges::find(all, lectern.lesson) < all.end() - 1) {
    if (button(row.cut_right(button_width("Next lesson")), "Next lesson", Look::primary))
      frame.send(command::OpenLesson{(*(std::ranges::find(all, lectern.lesson) + 1))->name});
  } else if (button(row.cut_right(px(84)), "Finish", Look::primary)) {
    frame.send(command::CloseLesson{});
  }
  row.cut_right(px(8));
  if (button_at_right(row, "Back", lectern.index > 0 || lectern.revealed ? Look::plain : Look::disabled))
    frame.send(command::MoveInLesson{-1});
  const Rect explore = row.cut_left(button_width("Explore"));
  if (button(explore, "Explore", Look::quiet)) frame.view.exploring = true;
  tooltip(explore, "The whole lab, set up as in this step (X)");
  const char* other = frame.view.presenting ? "Window" : "Present";
  if (button_at_left(row, other, Look::quiet)) frame.view.presenting = !frame.view.presenting;
}

void draw_footnote(Rect& area, const std::string& text, ImU32 colour) {
  Rect place =
      area.cut_bottom(std::max(text_size(text, Font::small, area.width()).y, font_size(Font::small)) + px(8));
  draw_paragraph(place, text, {Font::small, colour});
}

void draw_origin(Rect& area, const Lectern& lectern) {
  const Measured* measured = lectern.measured.get();
  std::string text = measured == nullptr ? "Measuring…" : measured->label;
  ImU32 colour = measured != nullptr && measured->recorded ? palette().warning : palette().muted;
  if (measured != nullptr && !measured->trouble.empty()) {
    text = measured->trouble;
    colour = palette().bad;
  }
  draw_footnote(area, text, colour);
  if (!lectern.stand_in.empty()) draw_footnote(area, lectern.stand_in, palette().warning);
}

}  // namespace

void lesson_card(Frame& frame, Rect area) {
  const Lectern& lectern = frame.lab.lectern;
  Rect row = area.cut_top(px(24));
  row.cut_right(draw_text(row, fmt::format("{} of {}", lectern.index + 1, lectern.lesson->steps.size()),
                          muted(), Align::right) +
                px(12));
  draw_text(row, lectern.lesson->title, muted());
  draw_progress(frame, area.cut_top(px(16)));
  area.cut_top(px(8));
  draw_paragraph(area, lectern.step().title, {Font::title});
  area.cut_top(px(10));
  draw_buttons(frame, area.cut_bottom(px(34)));
  draw_origin(area, lectern);
  area.cut_bottom(px(4));
  draw_words(area, lectern);
}

}  // namespace warpglass::gui
