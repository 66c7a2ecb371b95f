// Everything that can be asked of a Lab, grouped by the controller that carries it out.
#pragma once

#include <variant>

#include "core/analysis/replay/replay.hpp"
#include "core/lab/readings.hpp"
#include "core/media/colours.hpp"
#include "core/media/patterns.hpp"
#include "core/model/buffer_view.hpp"
#include "core/model/pipeline.hpp"
#include "core/model/step_record.hpp"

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
struct SelectStage {
  std::size_t stage;
};
// At the end of the chain, and selected.
struct AddStage {
  std::string op;
};
struct RemoveStage {
  std::size_t stage;
};
struct MoveStage {
  std::size_t stage;
  std::size_t to;
};
struct SetSwitches {
  ChainSwitches switches;
};
struct SeekVideo {
  double seconds;
};
// Pauses, on the next frame or the one before.
struct StepVideo {
  int direction;
};
struct SetLooping {
  bool loops;
};
struct SetRacing {
  bool races;
};
struct OpenCamera {
  int number;
};
// Opens the picture's file again.
struct ChooseColours {
  ColourChoice choice;
};
struct SetExtras {
  Extras extras;
};
struct OpenFile {
  std::string path;
};
// As an input of the current operation. Without a name, it is the first that no file gives yet.
struct OpenArray {
  std::string path;
  std::string name{};
};
// Goes back to the operation's own values.
struct CloseArray {
  std::string name;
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
struct StopSaving {};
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
struct OpenBlock {
  StepRequest request;
};
struct ChooseCode {
  std::optional<std::size_t> launch;
  std::string compared_variant;
};
enum class StudyAction : std::uint8_t { start_sweep, start_scaling, stop_study, pin_result, keep_trace };
// The entry is one of the history's.
struct RemoveEntry {
  const void* entry;
};
// Goes back to what the entry was measured with.
struct ShowEntry {
  const void* entry;
  Setup setup;
  Transfer transfer = Transfer::pinned;
};
struct NewKernel {
  std::string op;
  std::string example{};  // of a filter or a program; otherwise it is the operation's starter
  bool in_numba = false;
};
// Of the selected variant.
struct CopyKernel {};
struct RestoreDraft {
  std::string autosave_path;
};
struct EditKernel {
  std::string text;
  std::string op;
};
struct OpenExercise {
  std::string name;  // or folder
};
struct ChooseCase {
  std::size_t index;
};
struct RunKernel {};
struct SaveKernel {
  std::string path{};  // empty for its own file
};
struct CloseKernel {};
struct ChooseStep {
  std::size_t step;
  std::optional<std::size_t> saved{};  // by default the latest
};
// Of the chosen launch.
struct ChooseBuffer {
  std::size_t buffer;
};
struct SetBufferView {
  BufferView view;
};
// Both count from the next run on.
struct SetProgramInput {
  std::string arguments;
  std::string input;
};
struct StopProgram {};
struct StartRerun {};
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

using ForRequests =
    std::variant<SelectOperation, SelectVariant, SelectBackend, StartBackends, SetLaunch, SetSetting,
                 SetTransfer, CloseArray, SelectStage, AddStage, RemoveStage, MoveStage, SetSwitches>;
using ForVideo = std::variant<SeekVideo, StepVideo, SetLooping, SetRacing>;
using ForPictures = std::variant<OpenPattern, StepPicture, AnswerOffer, Resize, OpenRecording, OpenArray,
                                 OpenCamera, ChooseColours>;
using ForEditor = std::variant<NewKernel, CopyKernel, RestoreDraft, EditKernel, RunKernel, SaveKernel,
                               CloseKernel, OpenExercise, ChooseCase>;
using ForLessons = std::variant<MoveInLesson, CloseLesson>;
using ForStudies = std::variant<StudyAction, ChooseSource, Inspect, OpenBlock, ChooseCode, RemoveEntry>;
using ForSaver = std::variant<SaveOutput, StopSaving, SaveLab, ExportTrace, Export>;
using ForNotices = std::variant<ShowNote, ShowError, DismissNotice>;

// For the lab in which a program's launch runs again.
struct ToRerun {
  std::variant<ForRequests, ForStudies, ForNotices, SetExtras> command;
};
using ForProgram =
    std::variant<ChooseStep, ChooseBuffer, SetBufferView, SetProgramInput, StopProgram, StartRerun, ToRerun>;

}  // namespace command

// Those that are in no group concern several controllers, or the Lab itself.
using Command = std::variant<command::ForRequests, command::ForPictures, command::ForEditor,
                             command::ForLessons, command::ForStudies, command::ForSaver, command::ForNotices,
                             command::ForProgram, command::ForVideo, command::AnswerCompilerOffer,
                             command::OpenFile, command::OpenLesson, command::ShowEntry, command::SetExtras,
                             command::SetPaused, command::ReportLiveTimes, command::ReportFailure>;

}  // namespace warpglass
