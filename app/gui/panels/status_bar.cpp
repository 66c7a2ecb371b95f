#include "app/gui/panels/panels.hpp"
#include "app/gui/presenter.hpp"

namespace warpglass::gui {

void status_bar(Frame& frame, Rect area) {
  const Snapshot& lab = frame.lab;
  Rect row = area.inset(px(16), 0);
  Rect name = row;
  std::string colours = lab.picture.colours.space;
  if (!colours.empty()) colours = lab.picture.choice.raw ? ", raw values" : ", converted from " + colours;
  row.cut_right(
      draw_text(name.cut_right(row.width() / 3), lab.picture.name() + colours, muted(), Align::right) +
      px(24));

  std::string text = frame.presenter.reason(lab);
  if (lab.plan->backend->info().processor == Processor::emulated_gpu) {
    row.cut_left(draw_text(row, "Emulated on the CPU.", {Font::small, palette().emulated}) + px(6));
    if (const BackendInfo& gpu = lab.backends.front(); !gpu.available())
      text = "CUDA is unavailable. " + gpu.reason;
  }
  draw_text(row, text, muted());
  tooltip(row, text);
}

}  // namespace warpglass::gui
