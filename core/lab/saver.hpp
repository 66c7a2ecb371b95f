#pragma once

#include "core/lab/request_controller.hpp"
#include "core/lab/study_controller.hpp"

namespace warpglass {

// Writes pictures, labs, replays and reports in the background, one at a time.
class Saver {
 public:
  Saver(const Services& services, const Snapshot& state, int& failed_saves, Notices& notices,
        const RequestController& requests, const StudyController& studies, std::function<void()> wake)
      : services_(&services),
        state_(&state),
        failed_saves_(&failed_saves),
        notices_(&notices),
        requests_(&requests),
        studies_(&studies),
        worker_(std::move(wake)) {}

  void apply(const command::ForSaver& any) {
    std::visit([this](const auto& one) { write(one); }, any);
  }
  bool finish() { return worker_.finish(); }
  // Saving a video runs its kernels, so it waits for its turn.
  [[nodiscard]] bool wants_backends() const { return !video_path_.empty(); }
  [[nodiscard]] bool uses_backends() const { return converts_ && worker_.busy(); }
  void start();
  [[nodiscard]] std::optional<Activity> activity() const {
    return worker_.busy() || wants_backends()
               ? std::optional(Activity{activity_, worker_.progress(), converts_})
               : std::nullopt;
  }

 private:
  void write(const command::SaveOutput& save);
  void write(command::StopSaving /*stop*/);
  void write(const command::SaveLab& save);
  void write(const command::ExportTrace& save);
  void write(const command::Export& save);
  // `save` may add to the note.
  void start(const std::string& path, std::function<void(const Progress&)> save,
             const std::shared_ptr<std::string>& remark = {});

  const Services* services_;
  const Snapshot* state_;
  int* failed_saves_;
  Notices* notices_;
  const RequestController* requests_;
  const StudyController* studies_;
  std::string activity_;
  std::string video_path_;
  bool converts_ = false;
  Worker worker_;
};

}  // namespace warpglass
