// The Code workspace's right side, for a whole program.
#pragma once

#include "app/gui/frame.hpp"
#include "app/gui/player.hpp"

namespace warpglass::gui {

// How a program is being looked at.
struct ProgramView {
  enum class Pane : std::uint8_t { findings, output, launch, replay, inspect, why, step, ptx };

  // Uploads a picture only when it is a new one.
  class Picture {
   public:
    const render::Texture* texture_of(const Image& image) {
      if (std::exchange(id_, image.id()) != image.id()) texture_.upload(image.size(), image.data());
      return &texture_;
    }

   private:
    render::Texture texture_;
    std::uint64_t id_ = 0;
  };

  Pane pane = Pane::findings;
  float editor_share = 0.4f;
  // For the buffer and the views of its launch, which must not disturb those of Explore.
  ViewState view;
  Player player;
  Picture before;
  Picture after;
  // What the camera was set for.
  std::tuple<Size, BufferView::Style> framed;
  std::uint64_t inspected_plan = 0;
  std::string columns_typed;
  // From a finding, with the program's step, until that launch is ready.
  std::optional<std::pair<StepRequest, std::size_t>> block_to_open;
};

// `row` takes the names of the panes.
void program_panels(Frame& frame, Rect area, Rect row);

// The allocations, copies and launches, by stream.
float program_strip_height(const Capture& capture);
void program_strip(Frame& frame, Rect area);
void buffer_toolbar(Frame& frame, Rect area);
// `rerun` is the frame of the lab in which the launch runs again; it may be null.
void buffer_stage(Frame& frame, Frame* rerun, Rect area);

}  // namespace warpglass::gui
