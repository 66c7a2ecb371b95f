#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {
namespace {

void drag_edge(ViewState& view, Rect area) {
  const Touch edge = touch("Dock edge", area.cut_top(px(6)));
  if (edge.hovered || edge.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (!edge.held) return;
  view.dock_share() = std::clamp(
      (area.max.y + px(36) - ImGui::GetIO().MousePos.y) / ImGui::GetIO().DisplaySize.y, 0.15f, 0.7f);
  view.dock_open = true;
}

std::string title_of(Tab tab) {
  if (tab == Tab::ptx) return "PTX";
  std::string title = tab_name(tab);
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

const char* purpose_of(Tab tab) {
  return std::array{
      "The running variant's file.",
      "Write a kernel of your own.",
      "What is wrong with your kernel, and where.",
      "Two variants' sources, side by side.",
      "The same operation in CUDA, a library, OpenACC, OpenCL and GLSL.",
      "The launch in slow motion, block by block.",
      "The thread that wrote a pixel, and the memory that its warp touched.",
      "What limits this launch.",
      "Every variant's time, from the simplest to the fastest.",
      "The time of every block shape.",
      "How the time grows with the picture's size, on the CPU and on the GPU.",
      "Three ways of copying the picture to the GPU and back.",
      "Results that you have pinned or kept.",
      "One block, line by line, forwards and backwards, with every value.",
      "The source beside its PTX and SASS, with each line's costs."}[static_cast<std::size_t>(tab)];
}

constexpr std::array launch_tabs{Tab::source, Tab::replay, Tab::inspect,  Tab::step,
                                 Tab::ptx,    Tab::why,    Tab::transfers};
constexpr std::array comparing_tabs{Tab::compare, Tab::ladder,    Tab::sweep,
                                    Tab::scaling, Tab::platforms, Tab::history};
constexpr std::array<std::pair<std::string_view, std::span<const Tab>>, 2> tab_groups{
    {{"THIS LAUNCH", launch_tabs}, {"COMPARISONS", comparing_tabs}}};

void draw_tab(ViewState& view, Rect area, Tab tab, Font face) {
  const std::string title = title_of(tab);
  const bool current = view.shows(tab);
  const Touch state = touch(title, area);
  if (current || state.hovered)
    fill(area, current ? blended(palette().card, palette().gpu, 0.2f) : palette().raised, px(6));
  draw_text(area.centre(), title, {face, current ? palette().gpu : palette().muted}, Align::centre);
  tooltip(area, purpose_of(tab));
  if (state.clicked && current) view.dock_open = false;
  if (state.clicked && !current) view.show(tab);
}

// The tabs close up, then take smaller type, and at last lose their groups' names, to fit the row.
void draw_tabs(ViewState& view, Rect row) {
  constexpr float tabs = launch_tabs.size() + comparing_tabs.size();
  const auto spare = [&](Font face, bool named) {
    float width = row.width() - px(24);
    for (const auto& [name, group] : tab_groups) {
      if (named) width -= text_size(name, Font::heading).x + px(10);
      for (const Tab tab : group) width -= text_size(title_of(tab), face).x;
    }
    return width / tabs;
  };
  const Font face = spare(Font::body, true) >= px(14) ? Font::body : Font::small;
  const bool named = spare(face, true) >= px(12);
  const float padding = std::min(px(22), std::floor(spare(face, named)));
  for (const auto& [name, group] : tab_groups) {
    if (group.data() != launch_tabs.data())
      fill(row.cut_left(px(24)).inset(px(11.5f), px(4)), palette().raised);
    if (named) row.cut_left(draw_text(row, name, faint(Font::heading)) + px(10));
    for (const Tab tab : group)
      draw_tab(view, row.cut_left(std::round(text_size(title_of(tab), face).x) + padding), tab, face);
  }
}

void size_button(ViewState& view, Rect area) {
  const char* name = view.dock_maximised ? "Shrink" : "Enlarge";
  const Touch state = touch(name, area);
  if (state.hovered) fill(area, palette().raised, px(6));
  const float rise = px(view.dock_maximised ? -3 : 3);
  for (const float side : {-1.0f, 1.0f})
    draw_line(area.centre() - ImVec2(0, rise), area.centre() + ImVec2(side * px(6), rise), palette().muted,
              px(2));
  tooltip(area, name);
  if (state.clicked) view.dock_maximised = !view.dock_maximised;
}

}  // namespace

void tab_row(Frame& frame, Rect area) {
  Rect row = area.inset(px(14), px(5));
  const Rect corner = row.cut_right(px(30));
  draw_tabs(frame.view, row);
  if (frame.view.dock_open) size_button(frame.view, corner);
}

void dock_panel(Frame& frame, Rect area) {
  if (!frame.view.dock_maximised) drag_edge(frame.view, area);
  area.cut_top(px(8));
  tab_panel(frame, frame.view.tab, area);
}

void request_extras(Frame& frame, bool resting) {
  const auto* shown = std::ranges::find_if(all_tabs, [&](Tab tab) { return frame.view.shows(tab); });
  Extras wanted = shown != all_tabs.end() ? extras_for(*shown) : Extras{};
  wanted.resting = resting;
  if (wanted != frame.lab.extras) frame.send(command::SetExtras{wanted});
}

void tab_panel(Frame& frame, Tab tab, Rect area) {
  const Rect inside = area.inset(px(12), px(2));
  switch (tab) {
    case Tab::source: source_panel(frame, area); break;
    case Tab::editor: editor_panel(frame, area); break;
    case Tab::findings: findings_panel(frame, inside); break;
    case Tab::compare: compare_panel(frame, area); break;
    case Tab::platforms: platforms_panel(frame, area); break;
    case Tab::replay: replay_panel(frame, inside); break;
    case Tab::inspect: inspect_panel(frame, inside); break;
    case Tab::step: step_panel(frame, inside); break;
    case Tab::ptx: ptx_panel(frame, inside); break;
    case Tab::why: why_panel(frame, inside); break;
    case Tab::ladder: ladder_panel(frame, inside); break;
    case Tab::sweep: sweep_panel(frame, inside); break;
    case Tab::scaling: scaling_panel(frame, inside); break;
    case Tab::transfers: transfers_panel(frame, inside); break;
    case Tab::history: history_panel(frame, inside); break;
  }
}

}  // namespace warpglass::gui
