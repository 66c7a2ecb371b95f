#include "core/lab/editor_controller.hpp"

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/documents/exercises/exercise_catalogue.hpp"
#include "core/model/filter.hpp"
#include "core/model/user_program.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass {
namespace {

constexpr double look_every_us = 60'000;
constexpr double slider_rest_us = 400'000;
// A larger picture would make the verdict slow, and shows nothing new.
constexpr Size largest_reviewed{2560, 1440};

}  // namespace

EditorController::EditorController(const Services& services, const Snapshot& state, EditorState& editor,
                                   Notices& notices, std::string folder, std::string exercises_folder,
                                   OnBuild on_build, std::function<void()> wake)
    : services_(&services),
      state_(&state),
      editor_(&editor),
      notices_(&notices),
      folder_(std::move(folder)),
      exercises_folder_(std::move(exercises_folder)),
      on_build_(std::move(on_build)),
      worker_(std::move(wake)) {
  if (const std::vector<Draft> kept = kept_drafts(folder_); !kept.empty()) {
    replace_draft(kept.front());
    notices.note("Your unsaved kernel is back in the editor.");
  }
}

void EditorController::apply(const command::ForEditor& any) {
  const Plan& plan = *state_->plan;
  std::visit(
      Overloaded{[&](const command::NewKernel& make) { start_new(make); },
                 [&](command::CopyKernel) { open_text(std::string(plan.variant->source()), plan.job.op); },
                 [&](const command::RestoreDraft& which) { restore(which.autosave_path); },
                 [&](const command::EditKernel& change) { edit(change.text, change.op); },
                 [&](command::RunKernel) { run(); }, [&](const command::SaveKernel& to) { save(to.path); },
                 [&](const command::OpenExercise& open) { open_exercise(open.name); },
                 [&](const command::ChooseCase& choose) { editor_->chosen_case = choose.index; },
                 [&](command::CloseKernel) { discard(); }},
      any);
}

void EditorController::start_new(const command::NewKernel& make) {
  if (make.op == program_name) {
    open_text(std::string(std::ranges::find(program_examples(), make.example, &Example::name)->text),
              make.op);
  } else if (make.in_numba) {
    open_text(numba_starter(find_operation(make.op)), make.op);
  } else {
    open_text(make.example.empty() ? starter_kernel(find_operation(make.op))
                                   : std::string(find_filter_example(make.example).text),
              make.op);
  }
  if (make.op == program_name || make.op == filter_name) run();
}

void EditorController::take_review(const Review& review, bool running) {
  editor_->review = std::make_shared<const Review>(review);
  editor_->reviewing = running;
}

Draft& EditorController::draft() {
  if (!editor_->draft) fail(Cause::bad_request, "There is no kernel in the editor.");
  return *editor_->draft;
}

void EditorController::replace_draft(std::optional<Draft> fresh) {
  EditorState& editor = *editor_;
  if (editor.draft && editor.draft->unsaved) {
    keep_draft(folder_, *editor.draft);
    if (editor.draft->autosave_path.empty())
      fail(Cause::bad_request, "Save the kernel in the editor first, or discard it.");
    notices_->note("The unsaved text is set aside; the editor's menu brings it back.");
  }
  worker_.cancel();
  editor = {.draft = std::move(fresh),
            .drafts_opened = editor.drafts_opened + 1,
            .set_aside = kept_drafts(folder_)};
  built_ = {};
  first_of_draft_ = true;
  may_be_filter_ = false;
  if (!editor.draft) return;
  Draft& now = *editor.draft;
  std::erase_if(editor.set_aside,
                [&](const Draft& other) { return other.autosave_path == now.autosave_path; });
  saved_text_ = now.unsaved ? "" : now.file.text;
  seen_ = loaded_ = file_status(now.path);
  attempt([&] { keep_draft(folder_, now); });  // under this process's name
}

void EditorController::open_file(const std::string& path, const std::string& op, bool may_be_filter) {
  const std::string absolute = absolute_path(path);
  const FileStatus before_reading = file_status(absolute);
  const auto exercise = op == exercise_name ? editor_->exercise : nullptr;
  replace_draft(Draft{op, absolute, read_kernel_file(path)});
  editor_->exercise = exercise;
  if (exercise)
    notices_->note(fmt::format(
        "This file is graded for {}. To run it for an operation, choose Close in the editor's menu, and open it again.",
        printable(exercise->name)));
  may_be_filter_ = may_be_filter;
  seen_ = loaded_ = before_reading;
  run();
}

void EditorController::open_text(const std::string& text, const std::string& op) {
  replace_draft(Draft{op, "", decode_kernel_file(text)});
}

void EditorController::open_exercise(const std::string& name) {
  editor_->building = true;
  worker_.start(
      [this, name](const Progress& /*progress*/) {
        return [this, exercise = warpglass::open_exercise(name)] {
          editor_->building = false;
          const auto failure = attempt([&] {
            const std::string path =
                exercises_folder_.empty() ? "" : work_file(exercises_folder_, exercise->name);
            const bool is_begun = file_status(path).bytes > 0;
            replace_draft(Draft{std::string(exercise_name), path,
                                is_begun ? read_kernel_file(path) : decode_kernel_file(exercise->starter)});
            editor_->exercise = exercise;
            if (is_begun) run();
          });
          if (failure) notices_->error(failure->message());
        };
      },
      [this](const Failure& failure) {
        editor_->building = false;
        notices_->error(failure.message());
      });
}

void EditorController::take_grading(const Grading& grading) {
  editor_->reviewing = false;
  editor_->grading = std::make_shared<const Grading>(grading);
  editor_->review = std::make_shared<const Review>(grading.review);
  const auto failed = std::ranges::find(grading.cases, Grade::fail, &GradedCase::grade);
  if (failed != grading.cases.end())
    editor_->chosen_case = static_cast<std::size_t>(failed - grading.cases.begin());
  const Exercise& exercise = *editor_->exercise;
  if (exercises_folder_.empty() || exercise.points() == 0) return;
  if (const auto failure =
          attempt([&] { keep_share(exercises_folder_, exercise.name, grading.score / exercise.points()); }))
    notices_->error("Your score cannot be kept: " + failure->message());
}

void EditorController::restore(const std::string& autosave_path) {
  const auto found = std::ranges::find(editor_->set_aside, autosave_path, &Draft::autosave_path);
  if (found != editor_->set_aside.end()) replace_draft(*found);
}

void EditorController::edit(const std::string& text, const std::string& op) {
  Draft& now = draft();
  if (text.size() > most_kernel_bytes)
    fail(Cause::bad_request, "That would make the text longer than {}, the most for a kernel.",
         bytes_text(most_kernel_bytes));
  now.file.text = text;
  may_be_filter_ = may_be_filter_ && op == now.op;
  now.op = op;
  if (op != exercise_name) editor_->exercise.reset();
  // The work on an exercise is always saved, so that it is there when the exercise is opened again.
  if (editor_->exercise && now.path == work_file(exercises_folder_, editor_->exercise->name) &&
      !attempt([&] { put_file(now.path, encode_kernel_file(now.file)); })) {
    saved_text_ = text;
    seen_ = loaded_ = file_status(now.path);
  }
  now.unsaved = text != saved_text_;
  keep_draft(folder_, now);
}

void EditorController::discard() {
  draft().unsaved = false;
  keep_draft(folder_, draft());
  replace_draft(std::nullopt);
}

void EditorController::save(const std::string& path) {
  Draft& now = draft();
  const std::string target = path.empty() ? now.path : path;
  if (!now.file.editable)
    fail(Cause::bad_request, "This file's encoding cannot be kept, so edit and save it in your own editor.");
  write_kernel_file(target, now.file);
  now.path = target;
  saved_text_ = now.file.text;
  seen_ = loaded_ = file_status(target);
  now.unsaved = false;
  keep_draft(folder_, now);
  run();
}

void EditorController::take_build(const KernelSource& source, const BuiltKernel& built) {
  built_ = built;
  editor_->setup_would_help = built.setup_would_help;
  reviewed_.reset();
  editor_->building = false;
  editor_->build_failed = !built.kernel && !built.program;
  editor_->run_text = source.text;
  editor_->binding = built.binding;
  editor_->review = editor_->build_failed ? std::make_shared<const Review>(Review{built.findings}) : nullptr;
  editor_->grading.reset();
  if (built.kernel) draft().op = built.kernel->variant().op;
  const auto failure =
      attempt([&] { on_build_(built, built.kernel && std::exchange(first_of_draft_, false)); });
  if (failure) {
    notices_->error(failure->message());
  } else if (built.kernel && built.kernel->variant().filter && draft().op != source.op) {
    notices_->note(fmt::format("Its parameters do not fit {}, so it runs as a filter.", source.op));
  }
}

void EditorController::run() {
  const Draft& now = draft();
  if (now.op == exercise_name && !editor_->exercise)
    fail(Cause::bad_request,
         "This is the work on an exercise. Open that in the Teach workspace, or choose an operation.");
  const KernelSource source{now.file.text,
                            now.op,
                            parent_folder(now.path),
                            {},
                            may_be_filter_,
                            now.path.empty() ? KernelSource{}.name : now.path,
                            {},
                            editor_->exercise};
  editor_->building = true;
  editor_->reviewing = false;
  worker_.start(
      [this, source, for_gpu = !state_->device_fault](const Progress& progress) {
        return [this, source, built = services_->compiler->build(source, for_gpu, progress.stop)] {
          take_build(source, built);
        };
      },
      [this](const Failure& failure) {
        editor_->building = false;
        reviewed_.reset();
        notices_->error(failure.message());
      });
}

// A file is read once it has looked the same twice, so that a save under way is not run half-written.
bool EditorController::follow_file() {
  if (!editor_->draft || editor_->draft->path.empty() || now_us() < next_look_us_) return false;
  next_look_us_ = now_us() + look_every_us;
  const FileStatus status = file_status(draft().path);
  if (std::exchange(seen_, status) != status || status == loaded_ || status.bytes == 0) return false;
  loaded_ = status;
  const auto failure = attempt([&] {
    KernelFile file = read_kernel_file(draft().path);
    if (draft().unsaved) {
      const bool first = first_of_draft_;
      const auto exercise = editor_->exercise;
      replace_draft(Draft{draft().op, draft().path, file});
      editor_->exercise = exercise;
      first_of_draft_ = first;
      seen_ = loaded_ = status;
    }
    saved_text_ = file.text;
    draft().file = std::move(file);
    run();
  });
  if (failure) notices_->error(failure->message());
  return true;
}

std::optional<RunRequest> EditorController::job_to_review() const {
  const Plan& plan = *state_->plan;
  if (!built_.kernel || plan.variant != &built_.kernel->variant()) return std::nullopt;
  RunRequest job = plan.job;
  if (editor_->exercise) job = {.backend = job.backend, .kernel = job.kernel};
  job.launch.grid.reset();  // no one grid suits every size
  return job;
}

bool EditorController::review_is_due() const {
  const auto job = job_to_review();
  return job && job != reviewed_;
}

void EditorController::start_review(const RunRequest& job) {
  reviewed_ = job;
  editor_->reviewing = true;
  const Size size = job.picture.size();
  worker_.start(
      [this, job, size, built = built_,
       exercise = editor_->exercise](const Progress& progress) -> Worker::Finish {
        // In a child of its own, so that the sliders stay live.
        BuiltKernel twin = built;
        twin.kernel = built.kernel->twin();
        if (exercise) {
          return [this, exercise,
                  graded = grade_submission(twin, *exercise, job.backend == "cuda", *services_, progress)] {
            if (exercise == editor_->exercise) take_grading(graded);
          };
        }
        const auto extra = size.pixels() <= largest_reviewed.pixels() ? std::optional(size) : std::nullopt;
        return [this,
                found = std::make_shared<const Review>(review(twin, job, extra, {}, *services_, progress))] {
          editor_->reviewing = false;
          editor_->review = found;
        };
      },
      [this](const Failure& failure) {
        editor_->reviewing = false;
        notices_->error(failure.message());
      });
}

bool EditorController::update(bool results_are_in) {
  bool changed = worker_.finish();
  changed = follow_file() || changed;
  if (editor_->draft && !editor_->building && results_are_in)
    services_->compiler->prepare(!state_->device_fault, editor_->run_text);
  if (editor_->building || !review_is_due()) {
    waiting_.reset();
    return changed;
  }
  if (const auto job = job_to_review(); job != waiting_) {
    waiting_ = job;
    waiting_since_us_ = reviewed_ ? now_us() : 0;
    if (editor_->reviewing) worker_.cancel();
    editor_->reviewing = false;
    editor_->review.reset();
    reviewed_.reset();
  }
  if (!results_are_in || now_us() - waiting_since_us_ < slider_rest_us) return changed;
  start_review(*waiting_);
  return true;
}

double EditorController::next_due_us() const {
  const bool watching = waiting_ || (editor_->draft && !editor_->draft->path.empty());
  return watching ? now_us() + look_every_us : std::numeric_limits<double>::infinity();
}

}  // namespace warpglass
