#include "app/gui/panels/file_dialog.hpp"

#include <GLFW/glfw3.h>

#include "app/gui/player.hpp"
#include "core/analysis/replay/export.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/language.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/recent_files.hpp"
#include "core/documents/reports/export.hpp"
#include "core/media/array_files.hpp"
#include "core/media/save.hpp"

namespace warpglass::gui {

struct SaveKind {
  Dialog dialog;
  const char* title;
  const char* ending;  // for a name that has none
  const char* hint;
  void (*check_name)(const std::string&);
  Command (*command)(const Frame&, const std::string&);
};

namespace {

constexpr SaveKind save_numbers{Dialog::save,
                                "Save the output",
                                ".npy",
                                "NumPy opens it with numpy.load.",
                                check_array_name,
                                [](const Frame&, const std::string& path) -> Command { return command::SaveOutput{path}; }};

constexpr SaveKind save_clip{Dialog::save,
                             "Save the output",
                             ".mp4",
                             "End the name in .mp4, .mov or .mkv for every frame, or in .png for this one.",
                             [](const std::string& path) {
                               if (!is_video_name(path)) check_save_name(path);
                             },
                             save_numbers.command};

constexpr std::array save_kinds{
    SaveKind{Dialog::save, "Save the output", ".png",
             "The name's ending picks the format: .png, .jpg, .bmp or .ppm.", check_save_name,
             [](const Frame&, const std::string& path) -> Command { return command::SaveOutput{path}; }},
    SaveKind{Dialog::save_lab, "Save the lab", ".wglab",
             "The job, the picture and the history. It opens without a GPU too.", check_lab_name,
             [](const Frame&, const std::string& path) -> Command { return command::SaveLab{path}; }},
    SaveKind{Dialog::save_kernel, "Save the kernel", ".cu",
             "It then runs again whenever any editor saves it.", check_kernel_name,
             [](const Frame&, const std::string& path) -> Command { return command::SaveKernel{path}; }},
    SaveKind{Dialog::export_report, "Export a report", ".html",
             "One page with the pictures, the verdict, the times and the source.", check_report_name,
             [](const Frame&, const std::string& path) -> Command { return command::Export{path}; }},
    SaveKind{
        Dialog::export_program, "Export as a program", ".cu",
        "A .cu file has a main(), and nvcc builds it by itself. A .ptx file comes with a script for Matlab.",
        check_result_export_name,
        [](const Frame&, const std::string& path) -> Command { return command::Export{path}; }},
    SaveKind{Dialog::export_replay, "Export the replay", ".gif",
             "End the name in .gif or .png for an animation, or .json for Perfetto.", check_export_name,
             [](const Frame& frame, const std::string& path) -> Command {
               return command::ExportTrace{path, frame.player.colouring};
             }}};

bool is_folder(const std::string& path) { return file_status(path).is_folder; }

void draw_icon(Rect area, bool folder) {
  const Rect body{area.centre() - ImVec2(px(9), px(6)), area.centre() + ImVec2(px(9), px(7))};
  if (folder) {
    fill({body.min - ImVec2(0, px(2)), body.min + ImVec2(px(8), px(4))}, palette().faint, px(2));
    fill(body, palette().muted, px(2));
    return;
  }
  outline(body, palette().gpu, px(2), px(1.5f));
  ImGui::GetWindowDrawList()->AddTriangleFilled({body.min.x + px(3), body.max.y - px(3)},
                                                body.centre() - ImVec2(px(1), px(2)),
                                                {body.max.x - px(3), body.max.y - px(3)}, palette().gpu);
}

// Returns whether it was clicked.
bool list_row(Rect row, const std::string& name, bool folder, std::string_view note) {
  const Touch state = touch(name, row);
  if (state.hovered) fill(row, palette().raised, px(6));
  Rect inside = row.inset(px(6), 0);
  draw_icon(inside.cut_left(px(24)), folder);
  inside.cut_left(px(8));
  inside.cut_right(draw_text(inside, note, faint(), Align::right) + px(8));
  draw_text(inside, display_name(name));
  return state.clicked;
}

}  // namespace

void FileDialog::start(const Frame& frame) {
  const Picture& picture = frame.lab.picture;
  active_ = true;
  const auto* kind = std::ranges::find(save_kinds, frame.view.dialog, &SaveKind::dialog);
  saving_ = kind != save_kinds.end() ? kind : nullptr;
  if (frame.view.dialog == Dialog::save && !frame.lab.plan->operation->yields_picture())
    saving_ = &save_numbers;
  else if (frame.view.dialog == Dialog::save && picture.clip && !picture.is_camera())
    saving_ = &save_clip;
  const std::string stem = picture.path.empty() ? "sample" : file_stem(picture.path);
  typed_ = saving_ ? fmt::format("{}-{}{}", stem, frame.lab.plan->job.op, saving_->ending) : "";
  if (frame.view.dialog == Dialog::save_lab && picture.path.ends_with(lab_extension))
    typed_ = file_name(picture.path);
  if (frame.view.dialog == Dialog::save_kernel) {
    const Draft draft = frame.lab.editor.draft.value_or(Draft{});
    typed_ = "my_" + draft.op + ending_of(language_of(draft.file.text, draft.path));
  }
  recent_ = read_recent_files(recent_files_path());
  std::erase_if(recent_, [](const std::string& path) { return !file_status(path).exists; });
  if (!picture.path.empty()) folder_ = parent_folder(resolve_typed_path(picture.path, "."));
  enter(folder_.empty() ? resolve_typed_path("", ".") : folder_);
}

void FileDialog::enter(const std::string& folder) {
  const auto failure = attempt([&] {
    entries_ = list_folder(folder, show_everything_);
    folder_ = folder.size() > 1 && folder.ends_with('/') ? folder.substr(0, folder.size() - 1) : folder;
  });
  error_ = failure ? failure->message() : "";
  to_overwrite_.clear();
  focus_field_ = true;
}

void FileDialog::close(Frame& frame) {
  active_ = false;
  frame.view.dialog = Dialog::none;
}

void FileDialog::choose(Frame& frame, const std::string& path) {
  if (is_folder(path)) {
    if (resolve_typed_path(typed_, folder_) == path) typed_.clear();
    enter(path);
    return;
  }
  if (!saving_) {
    const bool is_array = frame.view.dialog == Dialog::open_array;
    frame.send(is_array ? Command{command::OpenArray{path, frame.view.array_to_open}}
                        : command::OpenFile{path});
    close(frame);
    return;
  }
  const std::string target = !file_extension(path).empty() ? path : path + saving_->ending;
  if (const auto failure = attempt([&] { saving_->check_name(target); })) {
    error_ = failure->message();
    focus_field_ = true;
  } else if (file_status(target).exists) {
    to_overwrite_ = target;
  } else {
    frame.send(saving_->command(frame, target));
    close(frame);
  }
}

void FileDialog::draw_places(Frame& frame, Rect area) {
  draw_heading(area, "PLACES");
  for (const auto& [label, place] : {std::pair{"Home", "~"},
                                     {"Pictures", "~/Pictures"},
                                     {"Downloads", "~/Downloads"},
                                     {"Desktop", "~/Desktop"},
                                     {"Working folder", "."}}) {
    const std::string path = resolve_typed_path(place, ".");
    if (is_folder(path) && list_row(area.cut_top(px(30)), label, true, "")) enter(path);
  }
  if (saving_ || recent_.empty()) return;
  area.cut_top(px(8));
  draw_heading(area, "RECENT");
  for (const std::string& path : recent_) {
    if (area.height() < px(30)) break;
    const Rect row = area.cut_top(px(30));
    if (list_row(row, path, false, "")) choose(frame, path);
    tooltip(row, printable(path));
  }
}

void FileDialog::draw_entries(Frame& frame, Rect area) {
  Rect bar = area.cut_top(px(32));
  area.cut_top(px(8));
  if (button_at_left(bar, "Up", folder_ == "/" ? Look::disabled : Look::plain)) enter(parent_folder(folder_));
  if (toggle(bar.cut_right(px(110)), "All files", show_everything_)) {
    show_everything_ = !show_everything_;
    enter(folder_);
  }
  draw_text(bar, printable(folder_), muted(Font::body));

  fill(area, palette().card, px(8));
  if (entries_.empty()) draw_text(area, "No pictures here", faint(Font::body), Align::centre);
  const float row_height = px(30);
  const FolderEntry* clicked = nullptr;
  ImGui::PushID(folder_.c_str());  // each folder keeps its own scroll position
  {
    ScrollArea scroll("entries", area.inset(px(4), px(4)),
                      {0, row_height * static_cast<float>(entries_.size())});
    for (const FolderEntry& entry : entries_) {
      const Rect row = scroll.content.cut_top(row_height);
      if (row.max.y < area.min.y || row.min.y > area.max.y) continue;
      if (list_row(row, entry.name, entry.is_folder, entry.is_folder ? "" : bytes_text(entry.bytes)))
        clicked = &entry;
    }
  }
  ImGui::PopID();
  if (clicked != nullptr) choose(frame, path_in(folder_, clicked->name));
}

void FileDialog::draw_footer(Frame& frame, Rect area) {
  Rect row = area.cut_bottom(px(34));
  if (!to_overwrite_.empty()) {
    row.cut_right(button_width("Save") + px(8));  // a double-click on Save must not land on Replace
    if (button_at_right(row, "Replace", Look::primary)) {
      frame.send(saving_->command(frame, to_overwrite_));
      close(frame);
    }
    const bool keep = button_at_right(row, "Keep it");
    const char* what = same_file(to_overwrite_, frame.lab.picture.path) && frame.lab.picture.title.empty()
                           ? "is the open picture"
                           : "already exists";
    draw_text(row, fmt::format("\"{}\" {}.", display_name(to_overwrite_), what),
              {Font::body, palette().warning});
    if (keep) enter(folder_);
    return;
  }
  if (!error_.empty()) {
    draw_text(area, error_, {Font::small, palette().bad});
  } else if (saving_) {
    draw_text(area, saving_->hint, faint());
  }
  const bool pressed =
      button_at_right(row, saving_ ? "Save" : "Open", typed_.empty() ? Look::disabled : Look::primary);
  if (button_at_right(row, "Cancel")) close(frame);
  draw_text(row.cut_left(px(58)), saving_ ? "Name" : "Path", muted(Font::body));
  const bool entered = text_field(row, "Path", typed_, std::exchange(focus_field_, false));
  if ((entered || pressed) && !typed_.empty()) choose(frame, resolve_typed_path(typed_, folder_));
}

void FileDialog::draw(Frame& frame) {
  if (!active_) start(frame);
  const char* opening = frame.view.dialog == Dialog::open_array
                            ? "Open an array: .npy or .mtx"
                            : "Open a picture, a lab, a kernel or a lesson";
  auto area = begin_dialog(saving_ ? saving_->title : opening, {px(900), px(620)});
  if (!area) return;
  const Rect footer = area->cut_bottom(px(62));
  draw_places(frame, area->cut_left(px(250)));
  area->cut_left(px(14));
  draw_entries(frame, *area);
  draw_footer(frame, footer);
  if (frame.pressed(GLFW_KEY_ESCAPE)) close(frame);
  if (!active_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace warpglass::gui
