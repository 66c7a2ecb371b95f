// A panel that takes its area by reference cuts off what it uses.
#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

void menu_bar(Frame& frame, Rect area);
void status_bar(Frame& frame, Rect area);

void operation_panel(Frame& frame, Rect& area);
// The sliders of the settings, cut off the top of the area.
void settings_panel(Frame& frame, Rect& area, std::size_t columns, float most_height);
float settings_height(const Frame& frame, std::size_t columns);
void variants_panel(Frame& frame, Rect area);
float launch_panel_height();
void launch_panel(Frame& frame, Rect& area);

// The picture, or whatever stands in its place.
void stage(Frame& frame, Rect area);
// Whether dragging the picture changes the operation's settings.
bool explores_plane(const Frame& frame);
void stage_toolbar(Frame& frame, Rect area);
void stage_panel(Frame& frame, Rect area);
// In place of the stage, for an operation that shows a plane: panning and zooming change its settings.
void plane_stage(Frame& frame, Rect area);
// In place of the stage, if there is a replay to show.
bool replay_stage(Frame& frame, Rect area);
// Notices and progress, over the stage.
void notices(Frame& frame, Rect area);
// In place of the stage, for an operation that yields no picture.
void numbers_panel(Frame& frame, Rect area);
void draw_histogram(Rect area, const Histogram& counts, std::string_view title, ImU32 colour,
                    std::string_view noun = "pixel");

void code_workspace(Frame& frame, Rect area);

void tab_row(Frame& frame, Rect area);
void dock_panel(Frame& frame, Rect area);
// Asks the lab for what the open tab shows.
void request_extras(Frame& frame, bool resting = false);
void tab_panel(Frame& frame, Tab tab, Rect area);
void source_panel(Frame& frame, Rect area);
void editor_panel(Frame& frame, Rect area);
// To its file, or by way of the dialog.
void save_kernel(Frame& frame);
void findings_panel(Frame& frame, Rect area);
void prints_panel(Frame& frame, Rect area);
void draw_printed(Rect area, std::string_view prints);
// What the user's kernel printed when it last ran.
std::string_view prints_of(const Snapshot& lab);
void platforms_panel(Frame& frame, Rect area);
void replay_panel(Frame& frame, Rect area);
void timeline_view(Frame& frame, Rect area);
void inspect_panel(Frame& frame, Rect area);
void step_panel(Frame& frame, Rect area);
void ptx_panel(Frame& frame, Rect area);
void why_panel(Frame& frame, Rect area);
void sweep_panel(Frame& frame, Rect area);
void scaling_panel(Frame& frame, Rect area);
void history_panel(Frame& frame, Rect area);
void ladder_panel(Frame& frame, Rect area);
void compare_panel(Frame& frame, Rect area);
void transfers_panel(Frame& frame, Rect area);

void verdict_panel(Frame& frame, Rect& area);
// The same on one wide row.
void verdict_strip(Frame& frame, Rect area);
void timing_panel(Frame& frame, Rect& area);
void speed_panel(Frame& frame, Rect& area);
void rolling_panel(Frame& frame, Rect area);

void welcome_card(Frame& frame, Rect area);
void help_dialog(Frame& frame);
// Asks before quitting loses the editor's text.
void quit_dialog(Frame& frame);

}  // namespace warpglass::gui
