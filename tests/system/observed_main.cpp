// Warpglass as it ships, except that it writes what each frame shows to the file WARPGLASS_STATE.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/gui/frame.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/presenter.hpp"
#include "app/gui/window.hpp"

namespace warpglass {
namespace {

using cli::Json;

Json entries_json(const std::vector<gui::Landmarks::Entry>& entries) {
  Json list = Json::array();
  for (const auto& [name, area] : entries)
    list.push_back({name, area.min.x, area.min.y, area.max.x, area.max.y});
  return list;
}

class StateWriter final : public gui::FrameObserver {
 public:
  explicit StateWriter(std::string path) : path_(std::move(path)) {}

  void frame_drawn(const gui::Frame& frame, const gui::Landmarks& landmarks) override {
    const Snapshot& lab = frame.lab;
    Json state;
    state["frame"] = ++frames_;
    state["input_pending"] = gui::compat::input_pending();
    state["picture"] = lab.picture.path;
    state["busy"] = lab.activity.has_value();
    state["stale"] = lab.shown_is_stale();
    // More would slow the frames that a benchmark counts.
    constexpr std::size_t most_text = 20'000;
    state["text"] = lab.editor.draft ? lab.editor.draft->file.text.substr(0, most_text) : "";
    state["running"] = lab.result() != nullptr ? lab.plan->variant->text.substr(0, most_text) : "";
    state["shown"] = lab.shown() != nullptr ? cli::job_json(*lab.shown())["settings"] : Json();
    if (lab.shown() != nullptr && std::exchange(shown_plan_, lab.shown()->plan->id) != lab.shown()->plan->id)
      ++pictures_;
    state["pictures"] = pictures_;
    state["program"] =
        lab.program.capture && !lab.program.running ? Json(lab.program.capture->launches) : Json();
    state["video"] = {{"plays", lab.video.running},
                      {"seconds", lab.picture.time.start},
                      {"drawn", lab.video.drawn},
                      {"checked", lab.video.verdict.checked},
                      {"lanes", Json::array()}};
    for (const Lane& lane : lab.video.lanes)
      state["video"]["lanes"].push_back({{"frames", lane.frames},
                                         {"dropped", lane.dropped},
                                         {"seconds", lane.time.start},
                                         {"decode_us", lane.decode_us},
                                         {"upload_us", lane.upload_us},
                                         {"download_us", lane.download_us}});
    for (const Stage& stage : lab.chain.stages) state["stages"].push_back(stage.job.op);
    state["building"] = lab.editor.building;
    state["present"] = frame.presenter.path(lab);
    state["live_frames"] = frame.presenter.live_frames();
    state["settled"] = !lab.lesson_state.lesson || (lab.lesson_state.measured && !lab.lesson_state.arriving);
    state["step"] = lab.lesson_state.lesson ? Json(lab.lesson_state.index + 1) : Json();
    state["scale"] = gui::px(100);
    state["size"] = {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
    state["zoom"] = frame.view.zoom_on_screen;
    state["result"] = lab.result() != nullptr ? cli::result_json({*lab.result()}) : Json();
    state["controls"] = entries_json(landmarks.controls);
    state["words"] = entries_json(landmarks.words);
    std::ofstream(path_ + ".new") << state.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::filesystem::rename(path_ + ".new", path_);
  }

 private:
  std::string path_;
  int frames_ = 0;
  int pictures_ = 0;  // different ones that have been drawn
  std::uint64_t shown_plan_ = 0;
};

}  // namespace
}  // namespace warpglass

int main(int argc, char** argv) {
  const char* path = std::getenv("WARPGLASS_STATE");
  warpglass::StateWriter writer(path != nullptr ? path : "");
  return warpglass::cli::run_command_line(argc, argv, path != nullptr ? &writer : nullptr);
}
