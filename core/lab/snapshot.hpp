#pragma once

#include "core/lab/chain_state.hpp"
#include "core/lab/editor_state.hpp"
#include "core/lab/lesson_state.hpp"
#include "core/lab/program_state.hpp"
#include "core/lab/readings.hpp"
#include "core/lab/studies.hpp"
#include "core/lab/video/video_state.hpp"
#include "core/media/picture.hpp"

namespace warpglass {

struct Notice {
  bool is_error = false;
  std::string text;
  double since_us = 0;
};

struct Activity {
  std::string text;
  float progress = -1;  // negative when unknown
  bool can_be_stopped = false;
};

// A picture that is too large to work on, and the size that would do.
struct Offer {
  Picture picture;
  Size size;
  std::string reason;
};

// Made once, when a kernel has been built with no CUDA compiler.
struct CompilerOffer {
  enum class State : std::uint8_t { not_needed, open, downloading, answered };
  State state = State::not_needed;
  std::string progress{};
};

// What the user has chosen to run, and what it can run on.
struct Selection {
  Picture picture;
  PlanPtr plan;  // in a chain, its picture is the output of the stage before
  ChainChoice chain;
  std::vector<BackendInfo> backends;
  // What ended this process's use of the GPU. Only a restart brings it back.
  std::optional<std::string> device_fault;
};

// A Lab's state, as panels read it. Each part has one owner, named beside it, which alone can write to it.
struct Snapshot : Selection {    // RequestController
  Readings readings;             // Measurer
  ChainReadings chain_readings;  // ChainController
  VideoState video;              // VideoController
  Studies studies;               // StudyController
  EditorState editor;            // EditorController
  ProgramState program;          // ProgramController
  LessonState lesson_state;      // LessonController
  std::optional<Notice> notice;  // Notices
  std::optional<Offer> offer;    // PictureLoader
  CompilerOffer compiler_offer;  // CompilerSetup
  int failed_saves = 0;          // Saver

  // The rest is the Lab's own.
  std::optional<Activity> activity;
  Extras extras;
  bool paused = false;
  // How far the running study has come; negative when unknown.
  float study_progress = -1;
  int labs_opened = 0;

  [[nodiscard]] bool repeats() const { return !paused && !extras.resting; }

  // A filter's time stands still for the studies, which are about one launch.
  [[nodiscard]] bool time_runs() const { return plan->operation->moves() && may_move() && !picture.clip; }
  // A clip stands still for any view that needs measurements of one frame.
  [[nodiscard]] bool plays() const {
    return picture.clip && plan->operation->takes_picture() && plan->operation->reads_input && may_move() &&
           extras == Extras{} && !program.is_open && (!lesson_state.lesson || lesson_state.measured);
  }
  // What the stage shows beside the output. While a clip plays, that is its frame, whichever stage is
  // selected.
  [[nodiscard]] const Image& input() const {
    return !video.lanes.empty() && video.lanes[0].frame ? video.lanes[0].frame : plan->job.picture;
  }
  [[nodiscard]] bool melts() const {
    return display_of(*plan->operation).melts && !plan->variant->isolated && !extras.libraries && may_move();
  }
  [[nodiscard]] bool may_move() const {
    return repeats() && !extras.replay && !extras.inspector && !extras.why && !extras.steps && !extras.code &&
           !studies.sweeping && !studies.scaling;
  }

  // The result of the current plan, or null while it is being computed.
  [[nodiscard]] const ShownResult* result() const {
    return readings.result && readings.result->plan == plan ? readings.result.get() : nullptr;
  }
  // The output on show: the current plan's, or the one before while that is being computed. If a user's
  // kernel fails, the last good one stays.
  [[nodiscard]] const ShownResult* shown() const {
    if (!video.lanes.empty() && video.lanes[0].frame) return video.lanes[0].shown.get();
    if (readings.frame) return readings.frame.get();
    if (readings.result && readings.result->outputs) return readings.result.get();
    return plan->variant->isolated ? readings.last_good.get() : nullptr;
  }
  [[nodiscard]] bool shown_is_stale() const {
    return shown() != nullptr &&
           (shown() == readings.last_good.get() || (editor.build_failed && plan->variant->isolated));
  }
  // The current plan's launches, or for a user's kernel the last that it made.
  [[nodiscard]] const std::vector<Launch>& launches() const {
    return plan->variant->isolated && readings.result && readings.result->plan->variant == plan->variant
               ? readings.result->launches()
               : plan->launches;
  }
  [[nodiscard]] Setup setup() const { return setup_of(*plan, picture.name()); }
  // The emulator's times say nothing about a GPU, so a recording of one stands in for them.
  [[nodiscard]] RecordedLadder ladder_for_emulator() const {
    return plan->job.backend == "emulator" ? recorded_ladder(studies.history.pins, setup())
                                           : RecordedLadder{};
  }
};

}  // namespace warpglass
