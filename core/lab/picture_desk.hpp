#pragma once

#include "core/lab/snapshot.hpp"
#include "core/lab/worker.hpp"
#include "core/store/lab_file.hpp"

namespace warpglass {

struct PictureLimits {
  int max_side = max_picture_side;  // OpenGL's largest texture
  std::string recent_files{};       // where to list opened files; nowhere if empty
  std::string drafts{};             // where to keep unsaved kernels; nowhere if empty
};

// Opens and resamples pictures in the background. The newest request wins. One that fails leaves a notice,
// and a picture that is too large leaves an offer; either way the open picture stays.
class PictureDesk {
 public:
  // `on_change` is called after state.picture has been replaced. `on_lab` takes on a whole lab, or fails.
  PictureDesk(Snapshot& state, PictureLimits limits, std::function<void()> on_change,
              std::function<void(const OpenedLab&)> on_lab, std::function<void()> wake);

  // A picture or a lab.
  void open(const std::string& path);
  void open_recording(const std::string& name);
  // To the picture `steps` places on in the same folder, round and round.
  void step(int steps);
  void resize(const Picture& picture, Size size);
  // Runs another desk's loading in the same queue.
  void prepare(Worker::Task task) { start("Setting the step up", std::move(task)); }
  // If `picture` is too large to work on, the offer to make instead.
  [[nodiscard]] std::optional<Offer> offer_for(const Picture& picture, Size size,
                                               const Backend& backend) const;
  void remember(const std::string& path) const;

  bool finish() { return worker_.finish(); }
  [[nodiscard]] std::optional<Activity> activity() const;

 private:
  Worker::Finish load(const std::string& path, const Backend& backend, const Progress& progress);
  Worker::Finish deliver(OpenedLab lab, const Backend& backend);
  void start(std::string activity, Worker::Task task);
  void adopt(const Picture& picture, const std::optional<Offer>& offer);

  Snapshot* state_;
  PictureLimits limits_;
  std::function<void()> on_change_;
  std::function<void(const OpenedLab&)> on_lab_;
  std::string activity_;
  // The last file tried, opened or not, so that stepping gets past a bad one.
  std::string cursor_;
  int steps_ = 0;
  Worker worker_;
};

}  // namespace warpglass
