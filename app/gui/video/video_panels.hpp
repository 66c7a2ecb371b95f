#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

// Play, step, scrub, loop and race.
void transport_bar(Frame& frame, Rect area);
// The CPU's output beside the GPU's.
void race_stage(Frame& frame, Rect area);
// In place of the times, while a clip plays.
void playing_panel(Frame& frame, Rect& area);

// "GPU", "Emulator" or "CPU"
const char* racer_name(const Snapshot& lab, std::size_t lane);
ImU32 race_colour(const Snapshot& lab, std::size_t lane);
std::string dropped_text(const Lane& lane);

void chain_row(Frame& frame, Rect area);
void add_stage_button(Frame& frame, Rect area);
// What copying back costs, and what streams and a graph save.
void switches_panel(Frame& frame, Rect& area);

}  // namespace warpglass::gui
