#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpglass::gui {

enum class CompareMode : std::uint8_t { wipe, side_by_side, difference };
enum class Tab : std::uint8_t { source, ladder, compare, transfers };
enum class Dialog : std::uint8_t { none, open, save, shortcuts };

struct Camera {
  // Screen pixels to a picture pixel. Without one, the picture fits the stage.
  std::optional<double> zoom;
  // The point of the picture, as a share of its size, that is in the middle of the stage.
  double centre_x = 0.5;
  double centre_y = 0.5;
};

// How the lab is being looked at, as opposed to what it computes.
struct ViewState {
  CompareMode mode = CompareMode::wipe;
  float wipe = 0.5f;
  Camera camera;
  double zoom_on_screen = 1;  // as last drawn, fitted or not
  bool block_grid = false;
  bool light_theme = false;
  Tab tab = Tab::source;
  std::string compared_variant;  // empty for the rung before the selected one
  bool dock_open = true;
  bool dock_maximised = false;
  float dock_share = 0.3f;  // of the window's height
  Dialog dialog = Dialog::none;
  bool quit = false;
  bool restart = false;

  void show(Tab wanted);
  void zoom_by(double factor);
};

}  // namespace warpglass::gui
