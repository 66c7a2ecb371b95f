// Everything that can be asked of a Lab.
#pragma once

#include <variant>

#include "core/lab/readings.hpp"
#include "core/pictures/patterns.hpp"
#include "core/replay/replay.hpp"

namespace warpglass {
namespace command {

struct SelectOperation {
  std::string name;
};
struct SelectVariant {
  std::string name;
};
struct SelectBackend {
  std::string name;
  int device = -1;
};
struct StartBackends {};
struct SetLaunch {
  LaunchRequest launch;
};
struct SetSetting {
  std::string name;
  double value;
};
struct SetTransfer {
  Transfer transfer;
};
struct SetExtras {
  Extras extras;
};
struct OpenPicture {
  std::string path;
};
struct OpenPattern {
  Pattern pattern;
};
struct StepPicture {
  int steps;
};
struct AnswerOffer {
  bool accepted;
};
struct AnswerCompilerOffer {
  bool accepted;
};
struct Resize {
  Size size;
};
struct SaveOutput {
  std::string path;
};
struct SaveLab {
  std::string path;
};
struct OpenRecording {
  std::string name;
};
struct ExportTrace {
  std::string path;
  ColourBy colouring;
};
struct ChooseSource {
  const GpuModel* model;
  bool prefer_kept;
};
struct Inspect {
  std::optional<PixelAt> pixel;
};
enum class Act : std::uint8_t { start_sweep, start_scaling, stop_study, pin_result, keep_trace };
// The entry is one of the notebook's.
struct RemoveEntry {
  const void* entry;
};
// Goes back to the entry's job.
struct ShowEntry {
  const void* entry;
  Setup setup;
  Transfer transfer = Transfer::pinned;
};
struct NewKernel {
  bool copy;  // of the selected variant; otherwise the operation's starter
};
struct TakeUpDraft {
  std::string keepsake;
};
struct EditKernel {
  std::string text;
  std::string op;
};
struct RunKernel {};
struct SaveKernel {
  std::string path{};  // empty for its own file
};
struct CloseKernel {};
struct OpenLesson {
  std::string name;  // or path
  std::size_t step = 0;
};
struct MoveInLesson {
  int direction;
};
struct CloseLesson {};
// A report or a standalone program, by the name's ending.
struct Export {
  std::string path;
};
struct ShowNote {
  std::string text;
};
struct SetPaused {
  bool paused;
};
struct ShowError {
  std::string text;
};
struct DismissNotice {};
// From whoever launches the plan every frame.
struct ReportLiveTimes {
  PlanPtr plan;
  Samples kernel;
};
struct ReportFailure {
  Failure failure;
};

}  // namespace command

using Command =
    std::variant<command::SelectOperation, command::SelectVariant, command::SelectBackend,
                 command::StartBackends, command::SetLaunch, command::SetSetting, command::SetTransfer,
                 command::SetExtras, command::OpenPicture, command::OpenPattern, command::StepPicture,
                 command::AnswerOffer, command::AnswerCompilerOffer, command::Resize, command::SaveOutput,
                 command::SaveLab, command::OpenRecording, command::ExportTrace, command::ChooseSource,
                 command::Inspect, command::Act, command::RemoveEntry, command::ShowEntry, command::NewKernel,
                 command::TakeUpDraft, command::EditKernel, command::RunKernel, command::SaveKernel,
                 command::CloseKernel, command::OpenLesson, command::MoveInLesson, command::CloseLesson,
                 command::Export, command::ShowNote, command::SetPaused, command::ShowError,
                 command::DismissNotice, command::ReportLiveTimes, command::ReportFailure>;

}  // namespace warpglass
