#pragma once

#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/view_state.hpp"
#include "core/lab/commands.hpp"
#include "core/lab/snapshot.hpp"
#include "render/picture_painter.hpp"

namespace warpglass::gui {

struct ArrayTextures;
class CodeEditor;
class Player;
class Presenter;
struct ProgramView;

// What the panels read and produce while one frame is laid out.
struct Frame {
  const Snapshot& lab;
  const Presenter& presenter;
  ViewState& view;
  Player& player;
  CodeEditor& editor;
  ProgramView& program;
  ArrayTextures& arrays;
  std::vector<KeyPress> keys;

  std::vector<Command> commands{};
  Rect stage{};
  std::vector<render::Pane> panes{};  // drawn under the panels

  void send(Command command) { commands.push_back(std::move(command)); }
  [[nodiscard]] bool pressed(int key, int modifiers = 0) const {
    return std::ranges::any_of(
        keys, [&](KeyPress press) { return press.key == key && press.modifiers == modifiers; });
  }
};

// The colour of whatever runs the plan's variant.
inline ImU32 processor_colour(const Plan& plan) {
  switch (plan.backend->info().processor) {
    case Processor::gpu: return palette().gpu;
    case Processor::emulated_gpu: return palette().emulated;
    case Processor::cpu: break;
  }
  return palette().cpu;
}

}  // namespace warpglass::gui
