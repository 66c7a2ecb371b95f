#include "app/gui/panels/study_parts.hpp"

#include "app/gui/kit/code_view.hpp"
#include "app/gui/kit/widgets.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {

ImU32 origin_colour(const Setup& setup) {
  if (setup.origin == Origin::simulated || setup.origin == Origin::emulated) return palette().emulated;
  if (setup.recorded) return palette().warning;
  return setup.origin == Origin::gpu ? palette().gpu : palette().cpu;
}

void source_chooser(Frame& frame, Rect area, const Setup* shown, const Setup* kept) {
  std::string label = "Source";
  if (shown != nullptr) label = shown->origin == Origin::simulated ? "Simulated" : "This GPU";
  if (shown != nullptr && shown->recorded && shown->origin != Origin::simulated) label = "Recorded";
  if (!begin_dropdown(area, "Source of the figures", label)) return;
  const Studies& studies = frame.lab.studies;
  const bool showing_kept = kept != nullptr && kept == shown;
  if (kept != nullptr && menu_item(kept->recorded ? "As recorded" : "As kept", nullptr, showing_kept))
    frame.send(command::ChooseSource{studies.model, true});
  const bool real = frame.lab.plan->backend->info().model.has_value();
  if (menu_item("Measure on this GPU", nullptr, real && !showing_kept && studies.model == nullptr, real))
    frame.send(command::ChooseSource{nullptr, false});
  ImGui::Separator();
  const GpuModel* in_use = studies.model != nullptr || real ? studies.model : gpu_models().data();
  for (const GpuModel& model : gpu_models()) {
    if (menu_item("Simulate: " + model.name, counted(model.multiprocessors, "SM").c_str(),
                  !showing_kept && &model == in_use))
      frame.send(command::ChooseSource{&model, false});
  }
  ImGui::EndPopup();
}

void model_chooser(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  const GpuModel& in_use = gpu_for(*frame.lab.plan, studies.model);
  if (!begin_dropdown(area, "GPU model", in_use.name)) return;
  if (frame.lab.plan->backend->info().model && menu_item("This GPU", nullptr, studies.model == nullptr))
    frame.send(command::ChooseSource{nullptr, studies.prefer_kept});
  for (const GpuModel& model : gpu_models()) {
    if (menu_item(model.name, counted(model.multiprocessors, "SM").c_str(), &model == &in_use))
      frame.send(command::ChooseSource{&model, false});
  }
  ImGui::EndPopup();
}

std::optional<std::size_t> launch_menu(const std::vector<std::string>& launches, std::size_t current,
                                       bool numbered) {
  constexpr std::size_t most_rows = 9;
  std::optional<std::size_t> chosen;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Rect area{
      corner, corner + ImVec2(px(260), px(28) * static_cast<float>(std::min(launches.size(), most_rows)))};
  draw_rows(area, {"launches", launches.size(), {0, px(28)}, current}, [&](std::size_t launch, Rect row) {
    const Touch state = touch(fmt::format("Launch {}", launch), row);
    if (state.hovered || launch == current)
      fill(row, state.hovered ? palette().raised : palette().card, px(5));
    draw_text(row.inset(px(8), 0),
              (numbered ? fmt::format("Launch {}: ", launch) : "") + printable(launches[launch]),
              {Font::small});
    if (state.clicked) chosen = launch;
  });
  if (chosen) ImGui::CloseCurrentPopup();
  return chosen;
}

void draw_absence(Frame& frame, Rect area, const std::optional<Failure>& failure, std::string_view working) {
  Rect middle =
      area.inset(std::max(0.0f, (area.width() - px(560)) / 2), std::max(0.0f, area.height() / 2 - px(40)));
  if (!failure) {
    const float progress = frame.lab.study_progress;
    draw_text(area, fmt::format("{}… {}", working, progress > 0 ? percent_text(progress) : ""),
              muted(Font::body), Align::centre);
    return;
  }
  draw_paragraph(middle, with_times_sign(failure->message()), muted(Font::body));
  if (failure->pixels_that_fit() == 0) return;
  const Size size = shrink_to_fit(frame.lab.picture.image.size(), failure->pixels_that_fit());
  middle.cut_top(px(8));
  Rect row = middle.cut_top(px(32));
  if (button_at_left(row, "Work at " + with_times_sign(size_text(size)), Look::primary))
    frame.send(command::Resize{size});
}

void run_controls(Frame& frame, Rect& row, const char* label, command::StudyAction start, bool running,
                  std::size_t done, std::size_t total) {
  if (button(row.cut_left(button_width(label)), running ? "Stop" : label,
             running || total != 0 ? Look::plain : Look::primary))
    frame.send(running ? command::StudyAction::stop_study : start);
  row.cut_left(px(8));
  if (done == total) return;
  row.cut_left(draw_text(row, fmt::format("{}{} of {}", running ? "" : "stopped at ", done, total), muted()) +
               px(12));
}

void draw_ramp(Rect bar, bool reversed) {
  constexpr int steps = 32;
  for (int i = 0; i < steps; ++i) {
    const auto edge = [&](int step) {
      return std::round(bar.min.x + bar.width() * static_cast<float>(step) / steps);
    };
    const double share = i / (steps - 1.0);
    fill({{edge(i), bar.min.y}, {edge(i + 1), bar.max.y}}, ink_of(ramp_colour(reversed ? 1 - share : share)));
  }
}

}  // namespace warpglass::gui
