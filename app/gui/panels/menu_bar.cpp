#include "app/gui/native_window.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/shortcuts.hpp"
#include "app/gui/presenter.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/lessons/catalogue.hpp"

namespace warpglass::gui {
namespace {

bool begin_menu(Rect& row, const char* title) {
  const Rect area = row.cut_left(button_width(title));
  if (button(area, title, ImGui::IsPopupOpen(title) ? Look::selected : Look::quiet)) ImGui::OpenPopup(title);
  if (!ImGui::IsPopupOpen(title)) return false;
  ImGui::SetNextWindowPos({area.min.x, area.max.y + px(4)});
  return ImGui::BeginPopup(title, ImGuiWindowFlags_NoMove);
}

// A lens over a grid of threads.
void draw_logo(Rect area) {
  const ImVec2 centre = area.centre();
  for (int row = -1; row <= 1; ++row) {
    for (int column = -1; column <= 1; ++column) {
      const ImVec2 at = centre + ImVec2(static_cast<float>(column), static_cast<float>(row)) * px(5);
      draw_dot(at, px(1.6f), column < 0 ? palette().cpu : palette().gpu);
    }
  }
  ImGui::GetWindowDrawList()->AddCircle(centre, px(12), palette().gpu, 0, px(2));
}

void camera_items(Frame& frame) {
  static std::vector<CameraName> known;
  if (ImGui::IsWindowAppearing()) known = cameras();
  if (known.empty()) menu_item("No camera is plugged in", nullptr, false, false);
  const auto& clip = frame.lab.picture.clip;
  for (const CameraName& camera : known) {
    if (menu_item(fmt::format("Camera {}", camera.number), camera.name.c_str(),
                  clip && clip->camera == camera.number))
      frame.send(command::OpenCamera{camera.number});
  }
  ImGui::Separator();
}

void file_menu(Frame& frame) {
  if (menu_item("Open a picture, video, lab, kernel or program…", "Ctrl+O")) frame.view.dialog = Dialog::open;
  for (const Pattern pattern : all_patterns) {
    const bool shown = frame.lab.picture.is_sample() && frame.lab.picture.pattern == pattern;
    if (menu_item(Picture{.pattern = pattern}.name(), nullptr, shown))
      frame.send(command::OpenPattern{pattern});
  }
  camera_items(frame);
  if (menu_item("Save the output…", "Ctrl+S", false, frame.lab.shown() != nullptr))
    frame.view.dialog = Dialog::save;
  if (menu_item("Save the lab…", "Ctrl+Shift+S")) frame.view.dialog = Dialog::save_lab;
  ImGui::Separator();
  if (menu_item("Export a report…")) frame.view.dialog = Dialog::export_report;
  const Variant& variant = *frame.lab.plan->variant;
  if (menu_item("Export as a program…", nullptr, false, variant.takes_launch() && variant.text.empty()))
    frame.view.dialog = Dialog::export_program;
  if (menu_item("Copy as command", "Ctrl+Shift+C")) copy_as_command(frame);
  ImGui::Separator();
  if (menu_item("Quit", "Ctrl+Q")) frame.view.quit = true;
}

void view_menu(Frame& frame) {
  ViewState& view = frame.view;
  if (menu_item("Block grid", "G", view.block_grid)) view.block_grid = !view.block_grid;
  if (menu_item("Lower panel", "S", view.dock_open)) view.dock_open = !view.dock_open;
  if (menu_item("Light theme", "T", view.light_theme)) view.light_theme = !view.light_theme;
  if (menu_item("Pause the measuring", "Space", frame.lab.paused))
    frame.send(command::SetPaused{!frame.lab.paused});
  const Picture& picture = frame.lab.picture;
  if (menu_item("The file's raw colours", picture.colours.space.c_str(), picture.choice.raw,
                !picture.colours.space.empty()))
    frame.send(command::ChooseColours{{!picture.choice.raw, picture.choice.stretch}});
  if (picture.colours.brightest != 0 && menu_item("Stretch the range", nullptr, picture.choice.stretch))
    frame.send(command::ChooseColours{{picture.choice.raw, !picture.choice.stretch}});
  ImGui::Separator();
  if (menu_item("Present", "F5")) view.presenting = true;
  const std::vector<std::string> monitors = monitor_names();
  for (int number = 1; monitors.size() > 1 && std::cmp_less_equal(number, monitors.size()); ++number) {
    std::string label = "Present on " + monitors[static_cast<std::size_t>(number - 1)];
    std::erase(label, '#');  // ImGui would cut the label there
    if (!menu_item(label, nullptr, view.monitor == number)) continue;
    view.monitor = number;
    view.presenting = true;
  }
  if (menu_item("Larger type", "Ctrl+=")) view.zoom_step = 1;
  if (menu_item("Smaller type", "Ctrl+-")) view.zoom_step = -1;
}

void lessons_menu(Frame& frame) {
  const auto& current = frame.lab.lesson_state.lesson;
  for (int number = 1; const auto& lesson : built_in_lessons()) {
    if (menu_item(fmt::format("{}  {}", number++, lesson->title), nullptr, lesson == current))
      frame.send(command::OpenLesson{lesson->name});
  }
  ImGui::Separator();
  if (menu_item("The exercises")) {
    frame.send(command::CloseLesson{});
    frame.view.in_lesson = false;
    frame.view.lists_exercises = true;
    frame.view.workspace = WorkspaceId::teach;
  }
  if (menu_item("Open a lesson file…")) frame.view.dialog = Dialog::open;
  if (menu_item("Close the lesson", nullptr, false, current != nullptr)) frame.send(command::CloseLesson{});
}

void backend_chooser(Frame& frame, Rect& row) {
  const Plan& plan = *frame.lab.plan;
  // Alone, the word "copy" would be taken for the operation.
  const std::string_view path = frame.presenter.path(frame.lab);
  std::string label =
      fmt::format("{}  ·  {}", plan.backend->info().device, path == "copy" ? "via host" : path);
  if (plan.operation->uses_picture() && plan.job.arrays.empty())
    label += "  ·  " + with_times_sign(size_text(frame.lab.picture.image.size()));
  const Rect area = row.cut_right(std::min(button_width(label) + px(20), row.width() - px(24)));
  draw_dot(row.cut_right(px(26)).centre(), px(5), processor_colour(plan));
  if (!begin_dropdown(area, "Back end", label)) return;
  for (const BackendInfo& info : frame.lab.backends) {
    if (!info.started) frame.send(command::StartBackends{});
    const bool has_op = !variants_on(plan.job.op, info.name).empty() || plan.variant->runs_on(info.name);
    std::string device = info.available() ? info.device : "unavailable";
    if (!has_op) device = "has no " + plan.job.op;
    if (has_op && info.devices.size() > 1) {
      for (int number = 0; const std::string& each : info.devices) {
        if (menu_item(fmt::format("{} {}", info.name, number), each.c_str(),
                      plan.backend->info().device.ends_with(each)))
          frame.send(command::SelectBackend{info.name, number});
        ++number;
      }
    } else if (menu_item(info.name, device.c_str(), info.name == plan.job.backend,
                         has_op && info.available())) {
      frame.send(command::SelectBackend{info.name});
    }
    tooltip({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
            info.available() ? info.details : info.reason);
  }
  ImGui::EndPopup();
}

}  // namespace

void menu_bar(Frame& frame, Rect area) {
  Rect row = area.inset(px(14), px(7));
  draw_logo(row.cut_left(px(28)));
  row.cut_left(px(8));
  row.cut_left(draw_text(row, "Warpglass", {Font::strong}) + px(22));
  if (begin_menu(row, "File")) {
    file_menu(frame);
    ImGui::EndPopup();
  }
  if (begin_menu(row, "View")) {
    view_menu(frame);
    ImGui::EndPopup();
  }
  if (begin_menu(row, "Lessons")) {
    lessons_menu(frame);
    ImGui::EndPopup();
  }
  if (begin_menu(row, "Recordings")) {
    ImGui::TextDisabled("Measured on an H100");
    for (const std::string& name : recording_names()) {
      if (menu_item(name)) frame.send(command::OpenRecording{name});
    }
    ImGui::EndPopup();
  }
  if (begin_menu(row, "Help")) {
    if (menu_item("Keys and mouse", "F1")) frame.view.dialog = Dialog::shortcuts;
    if (menu_item("Terms")) frame.view.dialog = Dialog::terms;
    if (menu_item("Three things to try")) frame.view.welcome = true;
    ImGui::EndPopup();
  }
  row.cut_left(px(20));
  constexpr std::array<std::string_view, 3> workspaces{"Explore", "Code", "Teach"};
  const ImVec2 corner = row.min;
  if (const auto chosen = segmented(row, workspaces, static_cast<std::size_t>(frame.view.workspace)))
    frame.view.workspace = static_cast<WorkspaceId>(*chosen);
  tooltip({corner, {row.min.x, row.max.y}}, "The workspaces: Ctrl+1, Ctrl+2 and Ctrl+3");
  if (frame.lab.picture.is_camera() && frame.lab.video.running) {
    draw_dot(row.cut_left(px(24)).centre(), px(6), palette().bad);
    row.cut_left(draw_text(row, "Camera on", {Font::strong, palette().bad}));
  }
  backend_chooser(frame, row);
}

}  // namespace warpglass::gui
