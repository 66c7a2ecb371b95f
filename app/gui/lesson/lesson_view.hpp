// The window as a lesson's step, or as a presentation, lays it out.
#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

// Points the view at what a newly set up step highlights.
void follow_lesson(Frame& frame);
void lesson_view(Frame& frame, Rect area);
// In its place, while no lesson is open.
void lesson_chooser(Frame& frame, Rect area);
// The lab with only its picture, its launch, its times and the open tab.
void presentation_view(Frame& frame, Rect area);

void lesson_card(Frame& frame, Rect area);
void bar_chart(const LessonState& lesson_state, Rect area);

bool is_estimate(const Quantity& quantity, const LessonState& lesson_state);
// Recorded and estimated times have colours of their own.
ImU32 colour_of(const Quantity& quantity, const LessonState& lesson_state);

struct ProseFonts {
  Font words;
  Font numbers;
  Font code;
};

// Cuts its height off the top of the area. With `draw` false it only measures.
void flow_prose(Rect& area, const Paragraph& paragraph, const LessonState& lesson_state, ProseFonts fonts,
                bool draw);

}  // namespace warpglass::gui
