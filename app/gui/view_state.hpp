#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/step/step_view.hpp"
#include "app/window_options.hpp"

namespace warpglass::gui {

enum class Dialog : std::uint8_t {
  none,
  open,
  open_array,
  save,
  save_lab,
  save_kernel,
  export_replay,
  export_report,
  export_program,
  confirm_quit,
  shortcuts,
  terms
};

enum class WorkspaceId : std::uint8_t { explore, code, teach };
// Under the picture, in the Code workspace. The last two show the source themselves, and take all of it.
enum class CodePane : std::uint8_t { findings, prints, launch, step, ptx };

struct Camera {
  // Screen pixels to a picture pixel. Without one, the picture fits the stage.
  std::optional<double> zoom;
  // The point of the picture, as a share of its size, that is in the middle of the stage.
  double centre_x = 0.5;
  double centre_y = 0.5;

  bool operator==(const Camera&) const = default;
};

// The line of source that is lit up in a listing of PTX and SASS.
struct LinkedLine {
  const void* listing = nullptr;
  int line = 0;
  const void* clicked_in = nullptr;  // that column does not scroll
};

// How the lab is being looked at, as opposed to what it computes.
struct ViewState {
  CompareMode mode = CompareMode::wipe;
  float wipe = 0.5f;
  Camera camera;
  double zoom_on_screen = 1;  // as last drawn, fitted or not
  bool block_grid = false;
  bool light_theme = false;
  WorkspaceId workspace = WorkspaceId::explore;
  CodePane code_pane = CodePane::findings;
  float editor_share = 0.53f;  // of the window's width
  Tab tab = Tab::source;
  std::string compared_variant;  // empty for the rung before the selected one
  bool dock_open = true;
  bool dock_maximised = false;
  // Of the window's height, in the order of Tab.
  std::array<float, all_tabs.size()> dock_shares{0.32f, 0.5f,  0.4f,  0.3f, 0.5f,  0.36f, 0.36f, 0.45f,
                                                 0.3f,  0.56f, 0.56f, 0.3f, 0.45f, 0.7f,  0.6f};
  std::optional<PixelAt> inspected;
  bool inspection_held = false;
  StepView step;
  std::array<LinkedLine, 2> linked_lines{};
  bool roofline = false;           // in place of the estimate's bars, where only one fits
  bool emulated_ladder = false;    // in place of the estimates
  const void* base_pin = nullptr;  // what the history's pins are compared with
  Dialog dialog = Dialog::none;
  std::string array_to_open;                                // the input's name
  std::optional<std::size_t> finding;                       // that the user has chosen, to see its pixels
  std::vector<std::size_t> platforms{0, 2, 3, 4, 1, 5, 6};  // the most recently chosen first
  std::string gl_offer;                 // a GPU that could run compute shaders, where there is no CUDA
  std::string colour_warning_seen_for;  // a picture's path
  std::uint64_t plane_on_show = 0;      // the plan that the camera is over
  int type_zoom = 100;                  // per cent
  int zoom_step = 0;                    // asked for, and not yet taken
  bool presenting = false;
  int monitor = 0;  // to present on, from 1; zero leaves it open
  bool welcome = false;
  std::size_t hints_shown = 0;
  bool lists_exercises = false;  // in place of the lessons
  bool in_lesson = false;
  bool lesson_races = false;
  CompareMode mode_before_lesson = CompareMode::wipe;
  int arrivals_seen = 0;
  bool mark_awaits_editor = false;
  int labs_seen = 0;
  int drafts_seen = 0;
  bool quit = false;
  bool quit_confirmed = false;  // although the editor's text is lost
  bool restart = false;

  float& dock_share() { return dock_shares[static_cast<std::size_t>(tab)]; }
  [[nodiscard]] bool shows(Tab which) const;
  // Goes to the workspace that has it. Only the editor and the findings take the screen from a lesson.
  void show(Tab wanted);
  // In the lower panel, or in a lesson's step.
  void open_tab(Tab wanted);
  void zoom_by(double factor);
};

}  // namespace warpglass::gui
