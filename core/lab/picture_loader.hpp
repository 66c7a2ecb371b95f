#pragma once

#include "core/base/worker.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/lab/notices.hpp"
#include "core/media/array_files.hpp"

namespace warpglass {

struct PictureLimits {
  int max_side = max_picture_side;  // OpenGL's largest texture
  std::string recent_files{};       // where to list opened files; nowhere if empty
  std::string exercises{};          // where to keep the work on exercises; nowhere if empty
  std::string drafts{};             // where to keep unsaved kernels; nowhere if empty
};

// Opens and resamples pictures in the background. The newest request wins. One that fails leaves a notice,
// and a picture that is too large leaves an offer; either way the open picture stays.
class PictureLoader {
 public:
  using OnArray = std::function<void(const std::string& op, const std::string& name, const OpenedArray&)>;

  // `on_picture`, `on_lab` and `on_array` receive what was opened. Each may fail.
  PictureLoader(const Snapshot& state, std::optional<Offer>& offer, Notices& notices, PictureLimits limits,
                std::function<void(const Picture&)> on_picture, std::function<void(const OpenedLab&)> on_lab,
                OnArray on_array, std::function<void()> wake);

  // `wanted`, or a small sample and an offer if that is too large.
  Picture first_picture(Picture wanted, const Backend& backend);
  void apply(const command::ForPictures& any);
  // A picture or a lab.
  void open(const std::string& path);
  void resize(const Picture& picture, Size size);
  // Loads a lesson step's picture in the same queue, so that the newest request wins here too.
  void prepare(Worker::Task task) { start("Setting the step up", std::move(task)); }
  // If `picture` is too large to work on, the offer to make instead.
  [[nodiscard]] std::optional<Offer> offer_for(const Picture& picture, Size size,
                                               const Backend& backend) const;
  void remember(const std::string& path) const;

  bool finish() { return worker_.finish(); }
  [[nodiscard]] std::optional<Activity> activity() const;

 private:
  void open_array(const command::OpenArray& open);
  void open_recording(const std::string& name);
  // To the picture `steps` places on in the same folder, wrapping at its ends.
  void step(int steps);
  Worker::Finish load(const std::string& path, const Backend& backend, const Progress& progress);
  Worker::Finish deliver(OpenedLab lab, const Backend& backend);
  void start(std::string activity, Worker::Task task);
  void replace(std::string activity, std::function<Picture(const Progress&)> make);
  void adopt(const Picture& picture, const std::optional<Offer>& offer);

  const Snapshot* state_;
  std::optional<Offer>* offer_;
  Notices* notices_;
  PictureLimits limits_;
  std::function<void(const Picture&)> on_picture_;
  std::function<void(const OpenedLab&)> on_lab_;
  OnArray on_array_;
  std::string activity_;
  // The last file tried, opened or not, so that stepping gets past a bad one.
  std::string cursor_;
  int steps_ = 0;
  Worker worker_;
};

}  // namespace warpglass
