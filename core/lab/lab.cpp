#include "core/lab/lab.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"
#include "core/model/filter.hpp"

namespace warpglass {

Lab::Lab(const Services& services, Picture picture, RunRequest job, PictureLimits limits,
         const std::function<void()>& wake)
    : services_(&services),
      notices_(state_.notice),
      requests_(services, state_, state_.editor, notices_,
                [this] {
                  measurer_.set_plan(state_.plan);
                  studies_.plan_changed();
                }),
      clock_(state_, requests_),
      studies_(state_, state_.studies, notices_),
      lessons_(services, state_, state_.lesson_state, notices_, requests_, studies_, pictures_, editor_),
      measurer_(services, state_.readings, state_.extras, state_.studies.model, lessons_, wake,
                std::bind_front(&Lab::on_measuring_failed, this)),
      editor_(services, state_, state_.editor, notices_, limits.drafts, limits.exercises,
              std::bind_front(&Lab::on_build, this), wake),
      program_(services, state_, state_.program, notices_,
               std::bind_front(&EditorController::take_review, &editor_), wake),
      pictures_(
          state_, state_.offer, notices_, std::move(limits), std::bind_front(&Lab::take_picture, this),
          [this](const OpenedLab& lab) {
            requests_.set_chain({{{job_for(lab.file, *services_)}}}, lab.picture);
            adopt(lab.file);
          },
          std::bind_front(&RequestController::take_array, &requests_), wake),
      setup_(
          services, state_.editor, state_.compiler_offer, notices_, [this] { on_compiler_installed(); },
          wake),
      saver_(services, state_, state_.failed_saves, notices_, requests_, studies_, wake),
      chain_(services, state_, state_.chain_readings, notices_, requests_, wake),
      video_(services, state_, state_.video, state_.paused, notices_, requests_, wake) {
  job.picture = picture.image;
  const Backend& backend = *make_plan(job, services)->backend;
  requests_.set(std::move(job), pictures_.first_picture(std::move(picture), backend));
}

void Lab::set_chain(const Chain& chain) {
  ChainChoice choice{.selected = chain.size() - 1};
  for (const RunRequest& job : chain) choice.stages.push_back({job});
  requests_.set_chain(std::move(choice), state_.picture);
}

void Lab::take_picture(const Picture& picture) {
  const bool is_new_clip = picture.clip && picture.name() != state_.picture.name();
  requests_.set(state_.plan->job, picture);
  if (is_new_clip || picture.is_camera()) state_.paused = false;
}

// The plan is the chosen case, so that the stepper and the code view are about it.
void Lab::follow_exercise() {
  const auto& shown = state_.plan->operation->exercise;
  if (!shown) return;
  if (shown != state_.editor.exercise) {
    requests_.apply(command::SelectOperation{"gray"});
  } else if (const auto wanted = static_cast<double>(state_.editor.chosen_case + 1);
             state_.plan->values->at(case_setting) != wanted) {
    requests_.apply(command::SetSetting{case_setting, wanted});
  }
}

bool Lab::chain_wants_backends() const {
  return !state_.plays() && (chain_.lacks_input() || (chain_.lacks_readings() && measurer_.settled()));
}

// A back end takes calls from one thread at a time, so these take turns with the measurer.
bool Lab::measurer_must_wait() const {
  return saver_.wants_backends() || saver_.uses_backends() || chain_wants_backends() ||
         chain_.uses_backends() || state_.plays() || video_.uses_backends();
}

bool Lab::settled() const {
  return queue_.empty() && !state_.activity && editor_.settled() && !program_.working() && video_.settled() &&
         (state_.plays() || (measurer_.settled() && !measurer_must_wait()));
}

// NOLINTBEGIN(misc-no-recursion): a program's launch runs again in a lab of its own
bool Lab::update() {
  bool changed = measurer_.finish();
  changed = pictures_.finish() || changed;
  changed = saver_.finish() || changed;
  while (!queue_.empty()) {
    changed = true;
    for (const Command& command : std::exchange(queue_, {})) {
      if (const auto failure = attempt([&] { apply(command); })) notices_.error(failure->message());
    }
  }
  changed = chain_.update() || changed;
  changed = video_.update(saver_.wants_backends()) || changed;
  changed = editor_.update(state_.plays() || (measurer_.result_is_timed() && !state_.studies.sweeping &&
                                              !state_.studies.scaling)) ||
            changed;
  changed = program_.update() || changed;
  changed = setup_.update() || changed;
  lessons_.update();
  attempt([&] { clock_.update(); });
  attempt([&] { follow_exercise(); });
  state_.activity = pictures_.activity();
  if (!state_.activity) state_.activity = saver_.activity();
  state_.study_progress = measurer_.task_progress();
  measurer_.let_melt(state_.melts());
  measurer_.hold_timings(state_.activity.has_value() || editor_.working() || program_.working());
  return changed;
}

void Lab::dispatch() {
  if (!measurer_must_wait()) {
    measurer_.dispatch(state_.repeats(), clock_.seconds());
  } else if (measurer_.give_way() && !saver_.uses_backends() && !chain_.uses_backends() &&
             !video_.uses_backends()) {
    const auto failure = attempt([&] {
      if (saver_.wants_backends()) {
        saver_.start();
      } else if (chain_wants_backends()) {
        chain_.start();
      } else if (video_.wants_backends() && !state_.video.sought) {
        video_.start();
      }
    });
    if (failure) notices_.error(failure->message());
  }
  program_.dispatch();
}

double Lab::idle_us() const {
  const double measurer_due_us = measurer_must_wait()
                                     ? now_us() + 50'000
                                     : measurer_.next_due_us(state_.repeats(), clock_.seconds().has_value());
  const double due_us = std::min(measurer_due_us, editor_.next_due_us());
  return queue_.empty() ? std::clamp(due_us - now_us(), 0.0, program_.idle_us()) : 0;
}
// NOLINTEND(misc-no-recursion)

void Lab::apply(const Command& any) {
  std::visit(
      Overloaded{[&](const command::ForRequests& one) { apply_request(one); },
                 [&](const command::ForPictures& one) { pictures_.apply(one); },
                 [&](const command::ForVideo& one) { video_.apply(one); },
                 [&](const command::ForEditor& one) {
                   editor_.apply(one);
                   follow_exercise();
                 },
                 [&](const command::ForProgram& one) { program_.apply(one); },
                 [&](const command::ForLessons& one) { lessons_.apply(one); },
                 [&](const command::ForStudies& one) { studies_.apply(one); },
                 [&](const command::ForSaver& one) { saver_.apply(one); },
                 [&](const command::ForNotices& one) { notices_.apply(one); },
                 [&](const command::AnswerCompilerOffer& answer) { setup_.answer(answer.accepted); },
                 [&](const command::OpenFile& open) { open_file(open.path); },
                 [&](const command::OpenLesson& open) { open_lesson_at(open_lesson(open.name), open.step); },
                 [&](const command::ShowEntry& show) { show_entry(show); },
                 [&](const command::SetExtras& set) { set_extras(set.extras); },
                 [&](const command::SetPaused& set) { state_.paused = set.paused; },
                 [&](const command::ReportLiveTimes& report) {
                   measurer_.add_live_times(report.plan, report.kernel);
                 },
                 [&](const command::ReportFailure& report) {
                   if (report.failure.cause() == Cause::device_lost) {
                     requests_.leave_device(report.failure);
                   } else {
                     measurer_.fail_plan(report.failure);
                   }
                 }},
      any);
}

void Lab::apply_request(const command::ForRequests& any) {
  const auto* select = std::get_if<command::SelectOperation>(&any);
  const auto* add = std::get_if<command::AddStage>(&any);
  const bool needs_filter = !requests_.has_filter() && ((select != nullptr && select->name == filter_name) ||
                                                        (add != nullptr && add->op == filter_name));
  if (!needs_filter || add != nullptr) requests_.apply(any);
  if (needs_filter) editor_.apply(command::NewKernel{std::string(filter_name)});
  // The switches are measured on one frame.
  if (std::holds_alternative<command::SetSwitches>(any) && state_.picture.clip) state_.paused = true;
  if (const auto& unread = state_.chain.stages[state_.chain.selected].unread;
      unread && std::holds_alternative<command::SelectStage>(any)) {
    editor_.open_text(unread->source, unread->op);
    requests_.hold_for_draft({.settings = unread->settings, .launch = unread->launch});
    notices_.note("This stage's own kernel is in the editor, and has not been run. Read it, then press Run.");
  }
}

void Lab::open_kernel(const KernelStart& start) {
  if (!start.path.empty()) {
    editor_.open_file(start.path, start.op, start.may_be_filter);
    pictures_.remember(start.path);
  } else if (!start.text.empty()) {
    editor_.open_text(start.text, start.op);
    editor_.run();
  }
  if (start.op == filter_name && (start.launch != LaunchRequest{} || !start.settings.empty()))
    requests_.hold_for_draft({.settings = start.settings, .launch = start.launch});
  // Someone who names a time wants to see that moment.
  if (start.settings.contains(time_setting)) state_.paused = true;
}

void Lab::open_file(const std::string& path) {
  if (is_kernel_name(path)) {
    open_kernel(
        {.path = path, .op = state_.editor.exercise ? std::string(exercise_name) : state_.plan->job.op});
  } else if (file_name(path) == "exercise.toml" || file_status(path_in(path, "exercise.toml")).exists) {
    editor_.apply(command::OpenExercise{path});
  } else if (is_lesson_file(path)) {
    const auto lesson = open_lesson(path);
    // An author who opens the file again keeps their place.
    const bool again = state_.lesson_state.lesson && state_.lesson_state.lesson->name == lesson->name;
    open_lesson_at(lesson, again ? std::min(state_.lesson_state.index, lesson->steps.size() - 1) : 0);
    pictures_.remember(path);
  } else if (is_array_name(path)) {
    pictures_.apply(command::OpenArray{path});
  } else {
    pictures_.open(path);
  }
}

void Lab::open_lesson_at(std::shared_ptr<const Lesson> lesson, std::size_t index) {
  lessons_.open(std::move(lesson), index);
  state_.paused = false;
}

void Lab::adopt(const LabFile& file) {
  studies_.adopt(file.history);
  ++state_.labs_opened;
  if (!file.stages.empty()) {
    ChainChoice chain{.selected = file.selected_stage};
    for (const Setup& setup : file.stages)
      chain.stages.push_back(
          {job_for(setup, *services_), setup.source.empty() ? std::nullopt : std::optional(setup)});
    chain.stages[chain.selected].job = state_.plan->job;
    requests_.set_chain(std::move(chain), state_.picture);
  }
  const std::string& variant = state_.plan->job.variant;
  if (const auto kernel = file.kernel()) {
    editor_.open_text(kernel->text, kernel->op);
    if (file.run) {
      program_.show_recorded(*file.run);
      notices_.note("This is the run that the lab holds. Read the program, then press Run to run it here.");
      return;
    }
    if (!file.job.source.empty())
      requests_.hold_for_draft({.settings = file.job.settings, .launch = file.job.launch});
    notices_.note(
        fmt::format("The lab's own kernel is in the editor, and has not been run: the picture is {}'s. "
                    "Read it, then press Run.",
                    variant));
  } else if (variant != file.job.variant) {
    notices_.error(fmt::format("The lab's variant, {}, cannot run here; this is {}.",
                               printable(file.job.variant), variant));
  }
}

void Lab::show_entry(const command::ShowEntry& show) {
  const Setup& setup = show.setup;
  if (!setup.source.empty() && !requests_.has_built(setup.source)) {
    editor_.open_text(setup.source, setup.op);
    notices_.note("That was another version of the kernel. It is in the editor now; run it to go back.");
    return;
  }
  requests_.return_to(setup, show.transfer);
  if (setup.picture != state_.picture.name())
    notices_.note(
        fmt::format("That was measured on {}. Open it to see the entry itself.", printable(setup.picture)));
  studies_.bring_to_front(show.entry);
  if (setup.size != state_.picture.image.size()) pictures_.resize(state_.picture, setup.size);
}

void Lab::set_extras(const Extras& extras) {
  if (extras.platforms) requests_.apply(command::StartBackends{});
  state_.extras = extras;
  studies_.extras_changed();
}

void Lab::on_measuring_failed(const Failure& failure) {
  if (failure.cause() == Cause::device_lost) {
    send(command::ReportFailure{failure});
  } else {
    send(command::ShowError{"Timing has stopped. " + failure.message()});
  }
}

void Lab::on_build(const BuiltKernel& built, bool first_of_draft) {
  program_.take_build(built);
  if (built.kernel && state_.editor.exercise && state_.chain.is_chain())
    requests_.set_chain({{{state_.plan->job}}}, state_.picture);
  if (built.kernel) requests_.run_kernel(built.kernel, first_of_draft);
}

void Lab::on_compiler_installed() {
  // Text that the user has not run is not run for them.
  const auto& draft = state_.editor.draft;
  if (draft && draft->file.text == state_.editor.run_text) send(command::RunKernel{});
}

}  // namespace warpglass
