#include "app/gui/window.hpp"

#include <GLFW/glfw3.h>

#include "app/gui/arrays/array_stage.hpp"
#include "app/gui/editor/code_editor.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/player.hpp"
#include "app/gui/presenter.hpp"
#include "app/gui/program/program_view.hpp"
#include "app/gui/scale.hpp"
#include "app/gui/workbench.hpp"
#include "app/wiring.hpp"
#include "core/base/text.hpp"
#include "core/documents/recent_files.hpp"
#include "core/media/save.hpp"
#include "render/compute.hpp"

namespace warpglass::gui {
namespace {

render::Colour as_colour(ImU32 packed) {
  const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(packed);
  return {colour.x, colour.y, colour.z};
}

void clear(Rect area, ImU32 packed, Size framebuffer) {
  const auto edge = [](float at) { return static_cast<int>(std::max(at, 0.0f)); };
  const render::Colour colour = as_colour(packed);
  glEnable(GL_SCISSOR_TEST);
  glScissor(edge(area.min.x), framebuffer.height - edge(area.max.y), edge(area.width()), edge(area.height()));
  glClearColor(colour[0], colour[1], colour[2], 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

class Session {
 public:
  Session(NativeWindow& window, const Services& services, WindowStart start, const WindowOptions& options,
          PreferenceFile& preferences, FrameObserver* observer)
      : window_(&window),
        preferences_(&preferences),
        remembers_size_(!options.size),
        remembers_mode_(!options.mode),
        observer_(observer),
        imgui_(window.handle()),
        lab_(services, std::move(start.picture), std::move(start.job),
             {render::max_texture_side(), options.frames ? "" : recent_files_path(),
              options.frames ? "" : exercises_folder(), options.frames ? "" : drafts_folder()},
             glfwPostEmptyEvent),
        presenter_(make_live_runner(services), options.present) {
    if (!options.frames && !services.backends.has("cuda") && lab_.snapshot().plan->job.backend == "emulator")
      view_.gl_offer = render::hardware_for_compute();
    const Preferences& saved = preferences.saved();
    view_.light_theme = saved.light_theme;
    view_.type_zoom = saved.zoom;
    view_.mode = options.mode.value_or(saved.mode);
    view_.block_grid = options.block_grid;
    view_.welcome = start.may_welcome && !saved.welcomed;
    view_.presenting = options.presenting;
    view_.monitor = options.monitor;
    if (const auto monitors = monitor_names(); std::cmp_greater(options.monitor, monitors.size()))
      fail(Cause::bad_request, "There is no monitor {}. This display has: {}.", options.monitor,
           joined(monitors, "; "));
    // --window gives the screen's size, for a screenshot of another one.
    fills_screen_ = !options.presenting || !options.size;
    if (!start.lesson.empty()) {
      view_.drafts_seen = lab_.snapshot().editor.drafts_opened;
      view_.gl_offer.clear();
      lab_.send(command::OpenLesson{start.lesson, start.step});
    }
    if (!start.exercise.empty()) {
      view_.gl_offer.clear();
      lab_.send(command::OpenExercise{start.exercise});
    }
    if (!preferences.notice().empty()) lab_.send(command::ShowError{preferences.notice()});
    if (!start.chain.empty()) lab_.set_chain(start.chain);
    if (options.race) lab_.send(command::SetRacing{true});
    if (start.lab) lab_.adopt(*start.lab);
    if (start.run_labs_kernel) lab_.send(command::DismissNotice{});
    lab_.update();
    if (const auto failure = attempt([&] { lab_.open_kernel(start.kernel); }))
      lab_.send(command::ShowError{failure->message()});
    if (start.run_labs_kernel) lab_.send(command::RunKernel{});
    lab_.update();
    if (options.tab) {
      view_.show(*options.tab);
      view_.drafts_seen = lab_.snapshot().editor.drafts_opened;
      view_.labs_seen = lab_.snapshot().labs_opened;
    }
  }

  // Draws only when something has changed, unless the GPU is running the job every frame.
  void interact() {
    glfwSwapInterval(1);
    int frames_owed = 0;
    double last_frame_us = 0;
    double last_input_us = 0;
    while (!closing() || !may_close()) {
      const bool changed = take_events();
      if (window_->minimised()) {
        glfwWaitEvents();
        continue;
      }
      // A filter's next picture is computed while this one is drawn.
      if (lab_.snapshot().plan->operation->is_filter()) lab_.dispatch();
      // ImGui needs a few frames to settle a layout.
      if (compat::input_pending() || window_->take_damage() || glyphs_pending() || !frame_was_quiet_)
        frames_owed = 3;
      const Player& player = view_.workspace == WorkspaceId::code && lab_.snapshot().program.is_open
                                 ? program_view_.player
                                 : player_;
      const bool live = presenter_.is_live(lab_.snapshot()) || (player.replay() != nullptr && player.playing);
      if (frames_owed > 0) last_input_us = now_us();
      const double period_us = frame_period_us(now_us() - last_input_us);
      if (live || changed || frames_owed > 0 || now_us() - last_frame_us >= period_us) {
        frames_owed = std::max(frames_owed - 1, 0);
        last_frame_us = now_us();
        draw_frame();
        glfwSwapBuffers(window_->handle());
        remember_view();
      }
      lab_.dispatch();
      // Some drivers ignore vsync; the first wait keeps those from spinning.
      const double next_frame_us = last_frame_us + (live || frames_owed > 0 ? 6'000 : period_us);
      const double wait_us = std::min(next_frame_us - now_us(), live ? 6'000 : lab_.idle_us());
      if (wait_us > 0) glfwWaitEventsTimeout(wait_us / 1e6);
    }
    remember_view();
  }

  void count_frames(int frames, const std::string& screenshot, WindowReport& report) {
    if (const auto& offer = lab_.snapshot().offer) {
      fail(Cause::bad_request, "{} Try --size {}x{}.", offer->reason, offer->size.width, offer->size.height);
    }
    glfwSwapInterval(0);
    // The first frames tell the lab which studies are on show.
    for (int i = 0; i < 2; ++i) step();
    await([&] { return !lab_.snapshot().lesson_state.arriving; });
    for (int i = 0; i < 2 && lab_.snapshot().lesson_state.lesson; ++i) step();
    await([&] { return screenshot.empty() ? lab_.settled() : lab_.ladder_complete(); });
    for (int i = 0; i < 3; ++i) step();

    const int live_before = presenter_.live_frames();
    const std::size_t cpu_before = lab_.cpu_runs();
    while (report.frames < frames && !closing()) {
      report.frame_ms.push_back(clock_us([&] { step(); }) / 1e3);
      ++report.frames;
    }
    report.live_frames = presenter_.live_frames() - live_before;
    report.cpu_runs = lab_.cpu_runs() - cpu_before;
    if (screenshot.empty()) return;
    draw_frame();
    save_image(render::read_frame(window_->framebuffer_size()), screenshot);
  }

  void conclude(WindowReport& report) const {
    const Snapshot& lab = lab_.snapshot();
    const Failure unfinished(Cause::failed, "The window was closed before the result was ready.");
    report.result = {
        lab.result() != nullptr ? Result(*lab.result()) : Result{.plan = lab.plan, .failure = unfinished},
        lab.readings.timings};
    report.video = lab.video;
    if (const auto& sample = lab.video.verdict.result) report.result = {*sample};
    if (!lab.video.lanes.empty() && lab.video.lanes[0].failure)
      report.result.failure = lab.video.lanes[0].failure;
    if (lab.editor.build_failed) {
      const Finding& why = lab.editor.review->findings[0];
      report.result.failure = Failure(why.fails() ? Cause::bad_file : Cause::unavailable, why.message);
    }
    report.present = presenter_.path(lab);
    report.present_reason = presenter_.reason(lab);
    report.restart = view_.restart;
    report.window_size = window_->size();
    report.picture = lab.picture;
  }

 private:
  // A save under way is finished first. If that fails, or the editor's text would be lost, the window stays.
  bool may_close() {
    const Snapshot& lab = lab_.snapshot();
    const int failed_before = lab.failed_saves;
    if (lab.activity && lab.activity->can_be_stopped) {
      lab_.send(command::ShowError{"A video is still being saved. Wait for it, or stop it first."});
      view_.quit = false;
      glfwSetWindowShouldClose(window_->handle(), GLFW_FALSE);
      return false;
    }
    for (lab_.update(); lab_.saving(); lab_.update()) glfwWaitEventsTimeout(0.05);
    const auto& draft = lab.editor.draft;
    const bool loses_text = draft && draft->unsaved && !draft->autosaved && !view_.quit_confirmed;
    if (!loses_text && lab.failed_saves == failed_before) return true;
    if (loses_text) view_.dialog = Dialog::confirm_quit;
    view_.quit = false;
    view_.restart = view_.restart && loses_text;
    glfwSetWindowShouldClose(window_->handle(), GLFW_FALSE);
    frame_was_quiet_ = false;
    return false;
  }

  [[nodiscard]] bool closing() const { return view_.quit || glfwWindowShouldClose(window_->handle()) != 0; }

  // How long a frame may stand when nothing asks for another.
  [[nodiscard]] double frame_period_us(double since_input_us) const {
    const Snapshot& lab = lab_.snapshot();
    if (lab.activity || lab.study_progress > 0) return 50'000;
    // Tooltips, notices and the caret come and go by the clock.
    const bool still = !lab.repeats() && since_input_us > 1e6 && (!lab.notice || lab.notice->is_error) &&
                       observer_ == nullptr;
    return still ? 60e6 : 500'000;
  }

  void remember_view() {
    Preferences now = preferences_->saved();
    now.light_theme = view_.light_theme;
    now.zoom = view_.type_zoom;
    if (remembers_mode_ && !view_.in_lesson) now.mode = view_.mode;
    now.welcomed = now.welcomed || (was_welcoming_ && !view_.welcome);
    was_welcoming_ = view_.welcome;
    if (closing() && remembers_size_ && !view_.presenting) now.window = window_->size();
    preferences_->save(now);
  }

  void apply_view() {
    if (fills_screen_) window_->fill_screen(view_.presenting, view_.monitor);
    if (const int step = std::exchange(view_.zoom_step, 0); step != 0) {
      const int zoom = next_zoom(window_->framebuffer_size(), view_.type_zoom, view_.presenting, step);
      if (std::exchange(view_.type_zoom, zoom) == zoom)
        lab_.send(command::ShowNote{step > 0 ? "The text is as large as fits."
                                             : "The text is at its smallest size."});
    }
    apply_theme(view_.light_theme, scale_for(window_->framebuffer_size(), view_.type_zoom, view_.presenting));
    const bool paused = lab_.snapshot().paused;
    if (std::exchange(was_paused_, paused) != paused) player_.playing = !paused;
  }

  bool take_events() {
    glfwPollEvents();
    if (auto path = window_->take_dropped_file()) lab_.send(command::OpenFile{std::move(*path)});
    return lab_.update();
  }

  void await(const std::function<bool()>& done) {
    double last_frame_us = 0;
    for (take_events(); !done() && !closing(); take_events()) {
      if (now_us() - last_frame_us > 250'000) {
        draw_frame();
        glfwSwapBuffers(window_->handle());
        last_frame_us = now_us();
      }
      lab_.dispatch();
      glfwWaitEventsTimeout(0.05);
    }
  }

  // One whole frame, up to the moment when the GPU has finished it.
  void step() {
    take_events();
    draw_frame();
    glfwSwapBuffers(window_->handle());
    glFinish();
    lab_.dispatch();
  }

  void draw_frame() {
    presenter_.update(lab_);
    apply_view();
    refresh_fonts();
    Landmarks landmarks;
    record_landmarks_into(observer_ != nullptr ? &landmarks : nullptr);
    Frame frame{lab_.snapshot(), presenter_,
                view_,           player_,
                editor_,         program_view_,
                array_textures_, compat::begin_frame(window_->size(), window_->framebuffer_size())};
    player_.update(lab_.snapshot(), ImGui::GetIO().DeltaTime);
    workbench_.draw(frame);
    record_landmarks_into(nullptr);

    const Size framebuffer = window_->framebuffer_size();
    const Palette& p = palette();
    clear({{0, 0}, ImGui::GetIO().DisplaySize}, p.panel, framebuffer);
    clear(frame.stage, p.stage, framebuffer);
    for (const render::Pane& pane : frame.panes) {
      painter_.paint(pane, {as_colour(p.raised), as_colour(p.card), as_colour(p.warning)}, framebuffer);
    }
    compat::draw_frame();

    if (observer_ != nullptr) observer_->frame_drawn(frame, landmarks);
    frame_was_quiet_ = frame.commands.empty();
    for (Command& command : frame.commands) lab_.send(std::move(command));
  }

  NativeWindow* window_;
  PreferenceFile* preferences_;
  bool remembers_size_;
  bool remembers_mode_;
  FrameObserver* observer_;
  compat::ImGuiSession imgui_;
  Lab lab_;
  Presenter presenter_;
  render::PicturePainter painter_;
  ViewState view_;
  Player player_;
  CodeEditor editor_;
  ProgramView program_view_;
  ArrayTextures array_textures_;
  Workbench workbench_;
  bool fills_screen_ = true;
  bool was_welcoming_ = false;
  bool was_paused_ = false;
  bool frame_was_quiet_ = true;
};

}  // namespace

WindowReport run_window(NativeWindow& window, const Services& services, WindowStart start,
                        const WindowOptions& options, PreferenceFile& preferences, FrameObserver* observer) {
  Session session(window, services, std::move(start), options, preferences, observer);
  WindowReport report;
  if (options.frames) {
    session.count_frames(*options.frames, options.screenshot, report);
  } else {
    session.interact();
  }
  session.conclude(report);
  return report;
}

}  // namespace warpglass::gui
