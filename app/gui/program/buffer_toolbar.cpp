#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void buffer_menu(Frame& frame, Rect area, const ChosenLaunch& chosen) {
  const auto own = [&](std::size_t i) -> const CapturedBuffer& {
    return chosen.buffers[chosen.launch.buffers[i].buffer];
  };
  if (!begin_dropdown(area, "Buffer", buffer_label(own(chosen.shown)))) return;
  for (std::size_t i = 0; i < chosen.launch.buffers.size(); ++i) {
    const SavedBuffer& saved = chosen.launch.buffers[i];
    const ScopedId id(&saved);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    Rect row{corner, corner + ImVec2(px(320), px(28))};
    const Touch state = touch(buffer_label(own(i)), row);
    if (state.hovered) fill(row, palette().raised, px(5));
    row = row.inset(px(8), 0);
    const bool changes = saved.before != saved.after;
    row.cut_right(draw_text(row, bytes_text(own(i).bytes) + (changes ? ", changed" : ""),
                            {Font::small, changes ? palette().gpu : palette().faint}, Align::right) +
                  px(8));
    draw_text(row, buffer_label(own(i)),
              {i == chosen.shown ? Font::strong : Font::body,
               saved.is_argument || changes ? palette().text : palette().muted});
    if (!state.clicked) continue;
    frame.send(command::ChooseBuffer{i});
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void type_menu(Rect area, BufferView& view) {
  if (!begin_dropdown(area, "Type", type_name(view.type))) return;
  for (std::size_t i = 0; i < names_of(view.type).size(); ++i) {
    const auto type = static_cast<ValueType>(i);
    if (!menu_item(type_name(type), nullptr, type == view.type)) continue;
    // A row keeps its bytes.
    view.columns = std::max<std::size_t>(view.columns * bytes_of(view.type) / bytes_of(type), 1);
    view.type = type;
  }
  ImGui::EndPopup();
}

void shape_menu(Frame& frame, Rect area, BufferView& view, std::size_t bytes) {
  if (!begin_dropdown(area, "Shape", with_times_sign(size_text(view.size(bytes))))) return;
  ImGui::TextDisabled("Values in a row");
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  std::string& typed = frame.program.columns_typed;
  if (text_field({corner, corner + ImVec2(px(160), px(30))}, "Columns", typed, ImGui::IsWindowAppearing())) {
    if (const auto failure = attempt([&] {
          view.columns =
              static_cast<std::size_t>(parse_whole(trimmed(typed), "A row's length", 1, max_picture_side));
        }))
      frame.send(command::ShowError{failure->message()});
    if (view.style == BufferView::Style::line) view.style = BufferView::Style::heat_map;
    typed.clear();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace

void buffer_toolbar(Frame& frame, Rect area) {
  const ProgramState& program = frame.lab.program;
  if (!program.launch || !program.step) return;
  const ChosenLaunch& chosen = *program.launch;
  BufferView view = chosen.view;
  buffer_menu(frame, area.cut_left(px(130)), chosen);
  area.cut_left(px(8));
  constexpr std::array<std::string_view, 4> styles{"Cells", "Line", "Heat map", "Picture"};
  if (const auto style = segmented(area, styles, static_cast<std::size_t>(view.style)))
    view.style = static_cast<BufferView::Style>(*style);
  const std::vector<SavedLaunch>& saved = program.capture->steps[*program.step].saved;
  if (saved.size() > 1) {
    const Rect place = area.cut_right(px(96));
    tooltip(place, "Which of the loop's launches");
    if (begin_dropdown(place, "Repeat", "No. " + grouped(chosen.launch.repeat))) {
      for (std::size_t i = 0; i < saved.size(); ++i) {
        if (menu_item("Launch " + grouped(saved[i].repeat), nullptr, i == program.saved))
          frame.send(command::ChooseStep{*program.step, i});
      }
      ImGui::EndPopup();
    }
    area.cut_right(px(8));
  }
  const float width = std::min(area.width() / 2 - px(4), px(140));
  type_menu(area.cut_left(width), view);
  area.cut_left(px(8));
  shape_menu(frame, area.cut_left(width), view, chosen.before().size());
  if (view != chosen.view) frame.send(command::SetBufferView{view});
}

}  // namespace warpglass::gui
