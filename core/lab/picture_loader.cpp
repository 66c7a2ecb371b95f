#include "core/lab/picture_loader.hpp"

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/documents/recent_files.hpp"
#include "core/media/folder.hpp"
#include "core/media/sample_scene.hpp"
#include "core/model/array_inputs.hpp"

namespace warpglass {

PictureLoader::PictureLoader(const Snapshot& state, std::optional<Offer>& offer, Notices& notices,
                             PictureLimits limits, std::function<void(const Picture&)> on_picture,
                             std::function<void(const OpenedLab&)> on_lab, OnArray on_array,
                             std::function<void()> wake)
    : state_(&state),
      offer_(&offer),
      notices_(&notices),
      limits_(std::move(limits)),
      on_picture_(std::move(on_picture)),
      on_lab_(std::move(on_lab)),
      on_array_(std::move(on_array)),
      worker_(std::move(wake)) {}

void PictureLoader::apply(const command::ForPictures& any) {
  const Picture& shown = state_->picture;
  std::visit(Overloaded{[&](const command::OpenPattern& open) {
                          resize({.pattern = open.pattern},
                                 shown.is_sample() ? shown.image.size() : default_sample_size);
                        },
                        [&](const command::StepPicture& by) { step(by.steps); },
                        [&](const command::AnswerOffer& answer) {
                          const std::optional<Offer> offer = std::exchange(*offer_, std::nullopt);
                          if (offer && answer.accepted) resize(offer->picture, offer->size);
                        },
                        [&](const command::OpenArray& open) { open_array(open); },
                        [&](const command::OpenCamera& open) {
                          replace("Starting the camera",
                                  [open](const Progress&) { return camera_picture(open.number, {}); });
                        },
                        [&](const command::ChooseColours& choose) {
                          if (shown.path.empty() || !shown.title.empty()) return;
                          replace("Opening " + shown.name(), [shown, choose](const Progress& progress) {
                            return open_picture(shown.path, shown.image.size(), progress, choose.choice);
                          });
                        },
                        [&](const command::Resize& to) { resize(shown, to.size); },
                        [&](const command::OpenRecording& open) { open_recording(open.name); }},
             any);
}

Picture PictureLoader::first_picture(Picture wanted, const Backend& backend) {
  remember(wanted.path);
  *offer_ = offer_for(wanted, wanted.image.size(), backend);
  return *offer_ ? open_picture("", Size{960, 540}) : std::move(wanted);
}

std::optional<Activity> PictureLoader::activity() const {
  return worker_.busy() ? std::optional(Activity{activity_, worker_.progress()}) : std::nullopt;
}

void PictureLoader::remember(const std::string& path) const {
  if (!path.empty()) remember_file(limits_.recent_files, path);
}

std::optional<Offer> PictureLoader::offer_for(const Picture& picture, Size size,
                                              const Backend& backend) const {
  const std::size_t room = backend.pixels_that_fit();
  const Size smaller = shrink_to_fit(size, room, limits_.max_side);
  if (smaller == size) return std::nullopt;
  const std::string limit =
      size.pixels() > room
          ? fmt::format("the GPU's free memory holds about {} megapixels",
                        ratio_text(static_cast<double>(room) / 1e6))
          : fmt::format("this display shows at most {} a side", counted(limits_.max_side, "pixel"));
  return Offer{picture, smaller,
               fmt::format("{} at {} is too large: {}.", picture.name(), size_text(size), limit)};
}

void PictureLoader::start(std::string activity, Worker::Task task) {
  activity_ = std::move(activity);
  offer_->reset();
  worker_.start(std::move(task), [this](const Failure& failure) {
    steps_ = 0;
    notices_->error(failure.message());
  });
}

void PictureLoader::adopt(const Picture& picture, const std::optional<Offer>& offer) {
  notices_->dismiss();
  *offer_ = offer;
  if (const auto failure = offer ? std::nullopt : attempt([&] { on_picture_(picture); }))
    notices_->error(failure->message());
}

void PictureLoader::replace(std::string activity, std::function<Picture(const Progress&)> make) {
  steps_ = 0;
  start(std::move(activity),
        [this, make = std::move(make), backend = state_->plan->backend](const Progress& progress) {
          const Picture picture = make(progress);
          return [this, picture, offer = offer_for(picture, picture.image.size(), *backend)] {
            adopt(picture, offer);
          };
        });
}

Worker::Finish PictureLoader::load(const std::string& path, const Backend& backend,
                                   const Progress& progress) {
  Picture picture;
  std::optional<Offer> offer;
  const auto failure = attempt([&] {
    picture = open_picture(path, std::nullopt, progress);
    offer = offer_for(picture, picture.image.size(), backend);
    remember(path);
  });
  return [this, path, picture, offer, failure] {
    cursor_ = path;
    steps_ = 0;
    if (failure) {
      notices_->error(failure->message());
    } else {
      adopt(picture, offer);
    }
  };
}

void PictureLoader::open(const std::string& path) {
  steps_ = 0;
  start("Opening " + display_name(path),
        [this, path, backend = state_->plan->backend](const Progress& progress) {
          if (!is_lab_file(path)) return load(path, *backend, progress);
          OpenedLab lab = open_lab(path, progress);
          remember(path);
          return deliver(std::move(lab), *backend);
        });
}

void PictureLoader::open_array(const command::OpenArray& open) {
  const RunRequest& job = state_->plan->job;
  const bool is_sparse = open.name.empty() && lower_case(open.path).ends_with(".mtx");
  const Operation* operation = &find_operation(is_sparse ? "spmv" : job.op);
  std::string name = is_sparse ? "a" : open.name;
  if (name.empty()) {
    std::vector<std::string> names = input_names(*operation);
    std::erase_if(names,
                  [&](const std::string& each) { return buffers_given_as(*operation, each).size() > 1; });
    const auto free =
        std::ranges::find_if(names, [&](const std::string& each) { return !job.arrays.contains(each); });
    if (!names.empty()) name = free != names.end() ? *free : names[0];
  }
  start("Opening " + display_name(open.path),
        [this, path = open.path, operation, name](const Progress& /*progress*/) {
          return [this, operation, name, opened = warpglass::open_array(path, *operation, name)] {
            notices_->dismiss();
            if (const auto failure = attempt([&] { on_array_(operation->name, name, opened); }))
              notices_->error(failure->message());
          };
        });
}

void PictureLoader::open_recording(const std::string& name) {
  steps_ = 0;
  start("Opening the recording", [this, name, backend = state_->plan->backend](const Progress& progress) {
    return deliver(warpglass::open_recording(name, progress), *backend);
  });
}

Worker::Finish PictureLoader::deliver(OpenedLab lab, const Backend& backend) {
  if (const auto offer = offer_for(lab.picture, lab.picture.image.size(), backend))
    fail(Cause::out_of_memory, "Cannot open the lab. {}", offer->reason);
  return [this, lab = std::move(lab)] {
    notices_->dismiss();
    if (const auto failure = attempt([&] { on_lab_(lab); }))
      notices_->error("Cannot open the lab. " + failure->message());
  };
}

void PictureLoader::step(int steps) {
  const std::string& open = state_->picture.path;
  if (open.empty())
    fail(Cause::bad_request, "Open a picture first; the arrow keys then step through its folder.");
  steps_ += steps;
  start("Opening the next picture",
        [this, from = in_same_folder(cursor_, open) ? cursor_ : open, count = steps_,
         backend = state_->plan->backend](const Progress& progress) {
          return load(neighbouring_picture(from, count), *backend, progress);
        });
}

void PictureLoader::resize(const Picture& picture, Size size) {
  check_picture_size(size.width, size.height);
  steps_ = 0;
  start((picture.is_sample() ? "Rendering at " : "Resampling to ") + size_text(size),
        [this, picture, size, backend = state_->plan->backend](const Progress& progress) {
          const auto offer = offer_for(picture, size, *backend);
          return [this, offer, result = offer ? picture : resized(picture, size, progress)] {
            adopt(result, offer);
          };
        });
}

}  // namespace warpglass
