#pragma once

#include "core/lab/request_controller.hpp"
#include "core/lab/study_controller.hpp"

namespace warpglass {

// Writes pictures, labs, replays and reports in the background, one at a time.
class Saver {
 public:
  Saver(const Snapshot& state, int& failed_saves, Notices& notices, const RequestController& requests,
        const StudyController& studies, std::function<void()> wake)
      : state_(&state),
        failed_saves_(&failed_saves),
        notices_(&notices),
        requests_(&requests),
        studies_(&studies),
        worker_(std::move(wake)) {}

  void apply(const command::ForSaver& any) {
    std::visit([this](const auto& one) { write(one); }, any);
  }
  bool finish() { return worker_.finish(); }
  [[nodiscard]] std::optional<Activity> activity() const {
    return worker_.busy() ? std::optional(Activity{activity_, worker_.progress()}) : std::nullopt;
  }

 private:
  void write(const command::SaveOutput& save);
  void write(const command::SaveLab& save);
  void write(const command::ExportTrace& save);
  void write(const command::Export& save);
  void start(const std::string& path, std::function<void(const Progress&)> save);

  const Snapshot* state_;
  int* failed_saves_;
  Notices* notices_;
  const RequestController* requests_;
  const StudyController* studies_;
  std::string activity_;
  Worker worker_;
};

}  // namespace warpglass
