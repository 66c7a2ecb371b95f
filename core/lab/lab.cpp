#include "core/lab/lab.hpp"

#include <algorithm>

#include "core/export/export.hpp"
#include "core/files.hpp"
#include "core/launch_check.hpp"
#include "core/lessons/catalogue.hpp"
#include "core/pictures/sample_scene.hpp"
#include "core/pictures/save.hpp"
#include "core/replay/export.hpp"
#include "core/text.hpp"

namespace warpglass {

Lab::Lab(const Backends& backends, Picture picture, Job job, PictureLimits limits,
         const std::function<void()>& wake)
    : backends_(&backends),
      studies_(state_),
      lessons_(backends, state_, studies_, desk_,
               [this](const Job& wanted, const Picture& on) { set_job(wanted, on); }),
      measurer_(backends, state_.readings, state_.extras, lessons_, wake,
                [this](const Failure& failure) {
                  if (failure.cause() == Cause::device_lost) {
                    send(command::ReportFailure{failure});
                  } else {
                    send(command::ShowError{"Timing has stopped. " + failure.message()});
                  }
                }),
      kernels_(backends, state_, limits.drafts, std::bind_front(&Lab::run_kernel, this), wake),
      desk_(
          state_, std::move(limits), [this] { set_job(state_.plan->job); },
          [this](const OpenedLab& lab) {
            set_job(job_for(lab.file, *backends_), lab.picture);
            adopt(lab.file);
          },
          wake),
      setup_(
          backends, state_,
          [this] {
            // Text that the user has not run is not run for them.
            if (const auto& draft = state_.workshop.draft;
                draft && draft->file.text == state_.workshop.run_text)
              send(command::RunKernel{});
          },
          wake),
      saver_(wake) {
  state_.backends = backends.infos();
  desk_.remember(picture.path);
  job.picture = picture.image;
  state_.offer = desk_.offer_for(picture, picture.image.size(), *make_plan(job, backends)->backend);
  state_.picture = state_.offer ? open_picture("", Size{960, 540}) : std::move(picture);
  set_job(std::move(job));
}

bool Lab::update() {
  bool changed = measurer_.finish();
  changed = desk_.finish() || changed;
  changed = saver_.finish() || changed;
  changed = setup_.update() || changed;
  while (!queue_.empty()) {
    changed = true;
    for (const Command& command : std::exchange(queue_, {})) {
      const auto failure = attempt([&] { std::visit([this](const auto& one) { apply(one); }, command); });
      if (failure) state_.notify(true, failure->message());
    }
  }
  changed =
      kernels_.update(measurer_.result_is_timed() && !state_.studies.sweeping && !state_.studies.scaling) ||
      changed;
  state_.activity = desk_.activity();
  if (!state_.activity) state_.lectern.arriving = false;  // another picture has taken the step's turn
  if (!state_.activity && saver_.busy()) state_.activity = {saving_text_, saver_.progress()};
  state_.study_progress = measurer_.errand_progress();
  measurer_.hold_timings(state_.activity.has_value() || kernels_.working());
  return changed;
}

double Lab::idle_us() const {
  return queue_.empty()
             ? std::max(0.0,
                        std::min(measurer_.next_due_us(state_.repeats()), kernels_.next_due_us()) - now_us())
             : 0;
}

void Lab::set_job(Job job, const Picture& picture) {
  job.picture = picture.image;
  job.kernel = kernel_ && kernel_->variant().op == job.op ? kernel_ : nullptr;
  PlanPtr plan = make_plan(std::move(job), *backends_);
  if (state_.device_fault && plan->on_cuda()) {
    fail(Cause::unavailable, "After a fault the GPU cannot be used until Warpglass restarts.");
  }
  state_.picture = picture;
  if (state_.plan && state_.plan->job == plan->job) return;
  launches_[{plan->job.op, plan->job.variant}] = plan->job.launch;
  settings_[plan->job.op] = plan->job.settings;
  state_.plan = plan;
  measurer_.set_plan(std::move(plan));
  studies_.plan_changed();
}

void Lab::switch_to(const std::string& op, const std::string& variant, const std::string& backend,
                    std::optional<int> device) {
  const LaunchRequest launch =
      launches_[{op, variant == users_variant ? variant : find_variant(op, variant, backend).name}];
  Transfer transfer = state_.plan->job.transfer;
  if (transfer == Transfer::overlapped && (find_operation(op).reach == nullptr || variant == users_variant))
    transfer = Transfer::pinned;
  set_job({.op = op,
           .variant = variant,
           .backend = backend,
           .settings = settings_[op],
           .launch = launch,
           .transfer = transfer,
           .device = device.value_or(backend == state_.plan->job.backend ? state_.plan->job.device : -1)});
  if (state_.notice && state_.notice->is_error) state_.notice.reset();
}

void Lab::apply(const command::SelectOperation& select) {
  std::string backend = state_.plan->job.backend;
  if (variants_on(select.name, backend).empty()) {
    state_.notify(false, fmt::format("{} has no variant for the {} back end, so this is its CUDA kernel.",
                                     select.name, backend));
    backend = backends_->has("cuda") && !state_.device_fault ? "cuda" : "emulator";
  }
  switch_to(select.name, "textbook", backend);
}

void Lab::apply(const command::SelectVariant& select) {
  switch_to(state_.plan->job.op, select.name, state_.plan->job.backend);
}

void Lab::apply(const command::SelectBackend& select) {
  const Plan& plan = *state_.plan;
  switch_to(plan.job.op, plan.variant->runs_on(select.name) ? plan.job.variant : "textbook", select.name,
            select.device);
}

void Lab::apply(const command::StartBackends& /*start*/) {
  backends_->start_all();
  for (const BackendInfo& info : backends_->infos()) {
    BackendInfo& known = *std::ranges::find(state_.backends, info.name, &BackendInfo::name);
    if (!known.started) known = info;
  }
}

void Lab::apply(const command::SetLaunch& set) {
  Job job = state_.plan->job;
  job.launch = set.launch;
  set_job(std::move(job));
}

void Lab::apply(const command::SetSetting& set) {
  Job job = state_.plan->job;
  job.settings[set.name] = set.value;
  set_job(std::move(job));
}

void Lab::apply(const command::OpenPicture& open) {
  if (is_kernel_name(open.path)) {
    kernels_.open_file(open.path);
    desk_.remember(open.path);
  } else if (is_lesson_file(open.path)) {
    const auto lesson = open_lesson(open.path);
    // An author who opens the file again keeps their place.
    const bool again = state_.lectern.lesson && state_.lectern.lesson->name == lesson->name;
    lessons_.open(lesson, again ? std::min(state_.lectern.index, lesson->steps.size() - 1) : 0);
    measurer_.cancel_errand();
    desk_.remember(open.path);
  } else {
    desk_.open(open.path);
  }
}

void Lab::apply(const command::NewKernel& make) {
  const Plan& plan = *state_.plan;
  kernels_.open_text(make.copy ? std::string(plan.variant->source()) : starter_kernel(*plan.operation),
                     plan.job.op);
}

void Lab::run_kernel(const std::shared_ptr<UserKernel>& kernel, bool first_of_draft) {
  const Variant& variant = kernel->variant();
  // A new kernel starts with the launch that is on the sliders, unless it has rules of its own.
  if (first_of_draft) {
    const bool free =
        rules_text(variant.spec.rules).empty() && variant.spec.block == state_.plan->variant->spec.block;
    launches_[{variant.op, variant.name}] =
        launch_of_unrun_kernel().value_or(free ? state_.plan->job.launch : LaunchRequest{});
  }
  unrun_draft_.reset();
  kernel_ = kernel;
  const std::string& current = state_.plan->job.backend;
  switch_to(variant.op, variant.name, variant.runs_on(current) ? current : variant.backends().front());
}

void Lab::apply(const command::OpenPattern& open) {
  desk_.resize({.pattern = open.pattern},
               state_.picture.is_sample() ? state_.picture.image.size() : default_sample_size);
}

void Lab::apply(const command::SetTransfer& set) {
  Job job = state_.plan->job;
  job.transfer = set.transfer;
  set_job(std::move(job));
}

void Lab::apply(const command::SetExtras& set) {
  if (set.extras.platforms) apply(command::StartBackends{});
  state_.extras = set.extras;
  if (!state_.studies.sweeping && !state_.studies.scaling) measurer_.cancel_errand();
}

void Lab::apply(const command::StepPicture& step) { desk_.step(step.steps); }

void Lab::apply(const command::AnswerOffer& answer) {
  const std::optional<Offer> offer = std::exchange(state_.offer, std::nullopt);
  if (offer && answer.accepted) desk_.resize(offer->picture, offer->size);
}

void Lab::apply(const command::Resize& resize) { desk_.resize(state_.picture, resize.size); }

void Lab::apply(const command::SaveOutput& save) {
  const Result* result = state_.result();
  if (result == nullptr || !result->output) fail(Cause::bad_request, "There is no output to save yet.");
  check_yields_picture(*state_.plan->operation);
  save_in_background(save.path, [save, checked = state_.readings.result](const Progress& progress) {
    save_image(output_to_save(*checked), save.path, progress);
  });
}

void Lab::save_in_background(const std::string& path, std::function<void(const Progress&)> save) {
  if (saver_.busy()) fail(Cause::bad_request, "Another file is still being saved.");
  saving_text_ = "Saving " + display_name(path);
  saver_.start(
      [this, path, save = std::move(save)](const Progress& progress) {
        save(progress);
        return [this, path] { state_.notify(false, "Saved " + printable(path)); };
      },
      [this](const Failure& failure) {
        ++state_.failed_saves;
        state_.notify(true, failure.message());
      });
}

void Lab::apply(const command::SaveLab& save) {
  LabFile lab = lab_of(*state_.plan, state_.picture, studies_.notebook_to_save());
  if (const auto& draft = state_.workshop.draft) {
    // Until the lab's kernel is run, `textbook` only stands in for it.
    if (const auto launch = launch_of_unrun_kernel();
        launch && lab.job.op == draft->op && lab.job.variant == "textbook") {
      lab.job.variant = users_variant;
      lab.job.source = draft->file.text;
      lab.job.launch = *launch;
    }
    if (lab.job.source != draft->file.text || lab.job.op != draft->op)
      lab.editor = {draft->op, draft->file.text};
  }
  save_in_background(save.path, [save, lab = std::move(lab)](const Progress& progress) {
    save_lab(lab, save.path, progress);
  });
}

std::optional<LaunchRequest> Lab::launch_of_unrun_kernel() const {
  return unrun_draft_ == state_.workshop.drafts_opened ? std::optional(unrun_launch_) : std::nullopt;
}

void Lab::apply(const command::ExportTrace& save) {
  const Result* result = state_.result();
  if (!state_.studies.trace.answer || result == nullptr)
    fail(Cause::bad_request, "There is no replay to export yet.");
  save_in_background(save.path, [save, trace = state_.studies.trace.answer,
                                 pictures = pictures_of(*result)](const Progress& progress) {
    export_trace(trace, pictures, save.colouring, save.path, progress);
  });
}

void Lab::apply(const command::OpenRecording& open) { desk_.open_recording(open.name); }

void Lab::adopt(const LabFile& file) {
  measurer_.cancel_errand();
  studies_.adopt(file.notebook);
  ++state_.labs_opened;
  const std::string& variant = state_.plan->job.variant;
  if (const auto kernel = file.kernel()) {
    kernels_.open_text(kernel->text, kernel->op);
    if (!file.job.source.empty()) unrun_draft_ = state_.workshop.drafts_opened;
    unrun_launch_ = file.job.launch;
    state_.notify(
        false,
        fmt::format("The lab's own kernel is in the editor, and has not been run: the picture is {}'s. "
                    "Read it, then press Run.",
                    variant));
  } else if (variant != file.job.variant) {
    state_.notify(true, fmt::format("The lab's variant, {}, cannot run here; this is {}.",
                                    printable(file.job.variant), variant));
  }
}

void Lab::apply(const command::ChooseSource& choose) {
  measurer_.cancel_errand();
  studies_.choose_source(choose.model, choose.prefer_kept);
}

void Lab::apply(const command::Inspect& inspect) { studies_.inspect(inspect.pixel); }

void Lab::apply(command::Act act) {
  using command::Act;
  if (act != Act::pin_result && act != Act::keep_trace) measurer_.cancel_errand();
  switch (act) {
    case Act::start_sweep: studies_.start_sweep(); break;
    case Act::start_scaling: studies_.start_scaling(); break;
    case Act::stop_study: studies_.stop(); break;
    case Act::pin_result: studies_.pin_result(); break;
    case Act::keep_trace: studies_.keep_trace(); break;
  }
}

void Lab::apply(const command::RemoveEntry& remove) { studies_.remove(remove.entry); }

void Lab::apply(const command::ShowEntry& show) {
  const Setup& setup = show.setup;
  if (!setup.source.empty() && (!kernel_ || kernel_->variant().text != setup.source)) {
    kernels_.open_text(setup.source, setup.op);
    state_.notify(false,
                  "That was another version of the kernel. It is in the editor now; run it to go back.");
    return;
  }
  Job job{.op = setup.op,
          .variant = setup.variant,
          .settings = setup.settings,
          .launch = setup.launch,
          .kernel = kernel_};
  if (setup.source.empty()) job = job_for(setup, *backends_);
  if (job.variant != setup.variant) fail(Cause::unavailable, "{} cannot run here.", printable(setup.variant));
  // Looking at an entry does not take the user off the back end that they chose.
  if (variant_for(job, job.backend).runs_on(state_.plan->job.backend)) job.backend = state_.plan->job.backend;
  job.transfer = show.transfer;
  if (setup.picture != state_.picture.name())
    state_.notify(false, fmt::format("That was measured on {}. Open it to see the entry itself.",
                                     printable(setup.picture)));
  set_job(std::move(job));
  measurer_.cancel_errand();
  studies_.bring_to_front(show.entry);
  if (show.setup.size != state_.picture.image.size()) desk_.resize(state_.picture, show.setup.size);
}

void Lab::apply(const command::OpenLesson& open) {
  lessons_.open(open_lesson(open.name), open.step);
  measurer_.cancel_errand();
}

void Lab::apply(const command::MoveInLesson& move) {
  lessons_.move(move.direction);
  if (state_.lectern.arriving) measurer_.cancel_errand();
}

void Lab::apply(const command::Export& save) {
  if (state_.result() == nullptr) fail(Cause::bad_request, "There is no result to export yet.");
  Result result = *state_.result();
  result.timings = state_.readings.timings;
  const bool reviewed =
      !result.plan->variant->text.empty() && result.plan->variant->text == state_.workshop.run_text;
  save_in_background(
      save.path,
      [save, result,
       names = ReportNames{state_.picture.name(), state_.workshop.draft ? state_.workshop.draft->name() : ""},
       review = reviewed ? state_.workshop.review : nullptr](const Progress& /*progress*/) {
        export_result(result, names, review.get(), save.path);
      });
}

void Lab::apply(const command::SetPaused& set) { state_.paused = set.paused; }

void Lab::apply(const command::ShowError& show) { state_.notify(true, show.text); }

void Lab::apply(const command::DismissNotice& /*dismiss*/) { state_.notice.reset(); }

void Lab::apply(const command::ReportLiveTimes& report) {
  measurer_.add_live_times(report.plan, report.kernel);
}

void Lab::apply(const command::ReportFailure& report) {
  if (report.failure.cause() == Cause::device_lost) {
    leave_device(report.failure);
  } else {
    measurer_.fail_plan(report.failure);
  }
}

void Lab::leave_device(const Failure& failure) {
  if (state_.device_fault) return;
  state_.device_fault = failure.message();
  for (BackendInfo& info : state_.backends) {
    if (info.name == "cuda" && info.available()) info.reason = "It had a fault. Restart to use it again.";
  }
  if (state_.plan->on_cuda()) apply(command::SelectBackend{"emulator"});
}

}  // namespace warpglass
