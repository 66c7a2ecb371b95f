#include "core/lab/kernel_desk.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "core/text.hpp"

namespace warpglass {
namespace {

constexpr double look_every_us = 60'000;
constexpr double slider_rest_us = 400'000;
// A larger picture would make the verdict slow, and shows nothing new.
constexpr Size largest_reviewed{2560, 1440};

}  // namespace

KernelDesk::KernelDesk(const Backends& backends, Snapshot& state, std::string folder, OnKernel on_kernel,
                       std::function<void()> wake)
    : backends_(&backends),
      state_(&state),
      workshop_(&state.workshop),
      folder_(std::move(folder)),
      on_kernel_(std::move(on_kernel)),
      worker_(std::move(wake)) {
  if (const std::vector<Draft> kept = kept_drafts(folder_); !kept.empty()) {
    replace_draft(kept.front());
    state.notify(false, "Your unsaved kernel is back in the editor.");
  }
}

KernelDesk::Stamp KernelDesk::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec, status.st_size, status.st_ino};
}

Draft& KernelDesk::draft() {
  if (!workshop_->draft) fail(Cause::bad_request, "There is no kernel in the editor.");
  return *workshop_->draft;
}

void KernelDesk::replace_draft(std::optional<Draft> fresh) {
  Workshop& workshop = *workshop_;
  if (workshop.draft && workshop.draft->unsaved) {
    keep_draft(folder_, *workshop.draft);
    if (workshop.draft->keepsake.empty())
      fail(Cause::bad_request, "Save the kernel in the editor first, or discard it.");
    state_->notify(false, "The unsaved text is set aside; the editor's menu brings it back.");
  }
  worker_.cancel();
  workshop = {
      std::move(fresh), workshop.drafts_opened + 1, kept_drafts(folder_), false, false, false, {}, {}};
  built_ = {};
  first_of_draft_ = true;
  if (!workshop.draft) return;
  Draft& now = *workshop.draft;
  std::erase_if(workshop.set_aside, [&](const Draft& other) { return other.keepsake == now.keepsake; });
  saved_text_ = now.unsaved ? "" : now.file.text;
  seen_ = loaded_ = stamp_of(now.path);
  attempt([&] { keep_draft(folder_, now); });  // under this process's name
}

void KernelDesk::open_file(const std::string& path) {
  const std::string absolute = std::filesystem::absolute(path).lexically_normal();
  const Stamp before_reading = stamp_of(absolute);
  replace_draft(Draft{state_->plan->job.op, absolute, read_kernel_file(path)});
  seen_ = loaded_ = before_reading;
  run();
}

void KernelDesk::open_text(const std::string& text, const std::string& op) {
  replace_draft(Draft{op, "", decode_kernel_file(text)});
}

void KernelDesk::take_up(const std::string& keepsake) {
  const auto found = std::ranges::find(workshop_->set_aside, keepsake, &Draft::keepsake);
  if (found != workshop_->set_aside.end()) replace_draft(*found);
}

void KernelDesk::edit(const std::string& text, const std::string& op) {
  Draft& now = draft();
  now.file.text = text;
  now.op = op;
  now.unsaved = text != saved_text_;
  keep_draft(folder_, now);
}

void KernelDesk::discard() {
  draft().unsaved = false;
  keep_draft(folder_, draft());
  replace_draft(std::nullopt);
}

void KernelDesk::save(const std::string& path) {
  Draft& now = draft();
  const std::string target = path.empty() ? now.path : path;
  if (!now.file.editable)
    fail(Cause::bad_request, "This file's encoding cannot be kept, so edit and save it in your own editor.");
  write_kernel_file(target, now.file);
  now.path = target;
  saved_text_ = now.file.text;
  seen_ = loaded_ = stamp_of(target);
  now.unsaved = false;
  keep_draft(folder_, now);
  run();
}

void KernelDesk::run() {
  const Draft& now = draft();
  const KernelSource source{now.file.text, now.op, std::filesystem::path(now.path).parent_path()};
  workshop_->building = true;
  workshop_->reviewing = false;
  worker_.start(
      [this, source, for_gpu = !state_->device_fault](const Progress& progress) {
        return [this, source, built = backends_->build_kernel(source, for_gpu, progress.stop)] {
          built_ = built;
          if (built.setup_would_help && state_->compiler_offer.state == CompilerOffer::State::not_needed)
            state_->compiler_offer.state = CompilerOffer::State::open;
          reviewed_.reset();
          workshop_->building = false;
          workshop_->build_failed = !built.kernel;
          workshop_->run_text = source.text;
          workshop_->review = built.kernel ? nullptr : std::make_shared<const Review>(Review{built.findings});
          if (!built.kernel) return;
          draft().op = built.kernel->variant().op;
          if (const auto failure =
                  attempt([&] { on_kernel_(built.kernel, std::exchange(first_of_draft_, false)); }))
            state_->notify(true, failure->message());
        };
      },
      [this](const Failure& failure) {
        workshop_->building = false;
        reviewed_.reset();
        state_->notify(true, failure.message());
      });
}

// A file is read once it has looked the same twice, so that a save under way is not run half-written.
bool KernelDesk::follow_file() {
  if (!workshop_->draft || workshop_->draft->path.empty() || now_us() < next_look_us_) return false;
  next_look_us_ = now_us() + look_every_us;
  const Stamp stamp = stamp_of(draft().path);
  if (std::exchange(seen_, stamp) != stamp || stamp == loaded_ || std::get<1>(stamp) == 0) return false;
  loaded_ = stamp;
  const auto failure = attempt([&] {
    KernelFile file = read_kernel_file(draft().path);
    if (draft().unsaved) {
      const bool first = first_of_draft_;
      replace_draft(Draft{draft().op, draft().path, file});
      first_of_draft_ = first;
      seen_ = loaded_ = stamp;
    }
    saved_text_ = file.text;
    draft().file = std::move(file);
    run();
  });
  if (failure) state_->notify(true, failure->message());
  return true;
}

std::optional<Job> KernelDesk::job_to_review() const {
  const Plan& plan = *state_->plan;
  if (!built_.kernel || plan.variant != &built_.kernel->variant()) return std::nullopt;
  Job job = plan.job;
  job.launch.grid.reset();  // no one grid suits every size
  return job;
}

bool KernelDesk::review_is_due() const {
  const auto job = job_to_review();
  return job && job != reviewed_;
}

void KernelDesk::start_review(const Job& job) {
  reviewed_ = job;
  workshop_->reviewing = true;
  const Size size = job.picture.size();
  worker_.start(
      [this, job, size, built = built_](const Progress& progress) {
        // In a child of its own, so that the sliders stay live.
        BuiltKernel twin = built;
        twin.kernel = built.kernel->twin();
        const auto extra = size.pixels() <= largest_reviewed.pixels() ? std::optional(size) : std::nullopt;
        return
            [this, found = std::make_shared<const Review>(review(twin, job, extra, *backends_, progress))] {
              workshop_->reviewing = false;
              workshop_->review = found;
            };
      },
      [this](const Failure& failure) {
        workshop_->reviewing = false;
        state_->notify(true, failure.message());
      });
}

bool KernelDesk::update(bool results_are_in) {
  bool changed = worker_.finish();
  changed = follow_file() || changed;
  if (workshop_->building || !review_is_due()) {
    waiting_.reset();
    return changed;
  }
  if (const auto job = job_to_review(); job != waiting_) {
    waiting_ = job;
    waiting_since_us_ = reviewed_ ? now_us() : 0;
    if (workshop_->reviewing) worker_.cancel();
    workshop_->reviewing = false;
    workshop_->review.reset();
    reviewed_.reset();
  }
  if (!results_are_in || now_us() - waiting_since_us_ < slider_rest_us) return changed;
  start_review(*waiting_);
  return true;
}

double KernelDesk::next_due_us() const {
  const bool watching = waiting_ || (workshop_->draft && !workshop_->draft->path.empty());
  return watching ? now_us() + look_every_us : std::numeric_limits<double>::infinity();
}

}  // namespace warpglass
