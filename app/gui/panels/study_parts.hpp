// What the panels that look inside a launch have in common.
#pragma once

#include <bit>

#include "app/gui/frame.hpp"

namespace warpglass::gui {

inline ImU32 ink_of(Pixel colour) { return std::bit_cast<ImU32>(colour); }

// Real, recorded and simulated numbers each have their own colour.
ImU32 origin_colour(const Setup& setup);

// The real GPU, a model to simulate, or what was kept. `kept` is null if nothing was kept of this launch.
void source_chooser(Frame& frame, Rect area, const Setup* shown, const Setup* kept);

// The GPU that estimates and machine code are for.
void model_chooser(Frame& frame, Rect area);
// A list in an open menu. Returns the one that is chosen.
std::optional<std::size_t> launch_menu(const std::vector<std::string>& launches, std::size_t current,
                                       bool numbered = true);

// In place of an answer: why there is none, with any way out, or that it is on its way.
void draw_absence(Frame& frame, Rect area, const std::optional<Failure>& failure, std::string_view working);

// The button that starts or stops a sweep or a scaling, and how far it has come. Cut off the left of the row.
void run_controls(Frame& frame, Rect& row, const char* label, command::StudyAction start, bool running,
                  std::size_t done, std::size_t total);

void draw_ramp(Rect bar, bool reversed = false);

}  // namespace warpglass::gui
