#include "core/lab/saver.hpp"

#include "core/analysis/replay/export.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/reports/export.hpp"
#include "core/media/array_files.hpp"

namespace warpglass {

void Saver::start(const std::string& path, std::function<void(const Progress&)> save,
                  const std::shared_ptr<std::string>& remark) {
  if (activity()) fail(Cause::bad_request, "Another file is still being saved.");
  activity_ = "Saving " + display_name(path);
  converts_ = false;
  worker_.start(
      [this, path, save = std::move(save), remark](const Progress& progress) {
        save(progress);
        return [this, path, remark] { notices_->note("Saved " + printable(path) + (remark ? *remark : "")); };
      },
      [this](const Failure& failure) {
        ++*failed_saves_;
        notices_->error(failure.message());
      });
}

void Saver::start() {
  const std::string path = std::exchange(video_path_, "");
  Chain chain = state_->chain.jobs();
  chain.resize(state_->chain.selected + 1);
  const auto remark = std::make_shared<std::string>();
  start(
      path,
      [services = services_, chain, picture = state_->picture, path, remark](const Progress& progress) {
        const ClipRun run = run_clip(*services, chain, *picture.clip, picture.image.size(), path, progress);
        *remark = fmt::format(". {} {}", run.verdict.text(run.conversion.frames),
                              joined(run.conversion.notes, " "));
      },
      remark);
  converts_ = true;
}

void Saver::write(command::StopSaving /*stop*/) {
  video_path_.clear();
  if (converts_) worker_.cancel();
}

void Saver::write(const command::SaveOutput& save) {
  const Picture& picture = state_->picture;
  if (is_video_name(save.path) && picture.clip) {
    if (activity()) fail(Cause::bad_request, "Another file is still being saved.");
    if (picture.is_camera())
      fail(Cause::bad_request, "To record a camera, use `warpglass run --camera N -o FILE.mp4`.");
    if (same_file(save.path, picture.path))
      fail(Cause::bad_request, "That would overwrite the video that is open. Choose another name.");
    activity_ = "Saving " + display_name(video_path_ = save.path);
    converts_ = true;
    return;
  }
  const Lane* playing = state_->video.on_show();
  const Result* result = playing != nullptr ? playing->shown.get() : state_->result();
  if (result == nullptr || !result->outputs) fail(Cause::bad_request, "There is no output to save yet.");
  check_output_name(save.path, *state_->plan->operation);
  start(save.path, [save, shown = Result(*state_->shown())](const Progress& progress) {
    save_output(shown, save.path, progress);
  });
}

void Saver::write(const command::SaveLab& save) {
  if (state_->editor.exercise)
    fail(Cause::bad_request,
         "A lab cannot hold an exercise. Your work on it is kept by itself; to hand it in, save the kernel.");
  Picture picture = state_->picture;
  if (const Lane* playing = state_->video.on_show()) picture.image = playing->frame;
  LabFile lab = lab_of(*state_->plan, picture, studies_->history_to_save());
  lab.job.size = picture.image.size();
  for (const Stage& stage : state_->chain.is_chain() ? state_->chain.stages : std::vector<Stage>{}) {
    RunRequest job = stage.job;
    job.picture = picture.image;
    lab.stages.push_back(stage.unread ? *stage.unread : setup_of(*make_plan(job, *services_)));
  }
  lab.selected_stage = state_->chain.selected;
  if (const auto& draft = state_->editor.draft) {
    // Until the lab's kernel is run, `textbook` only stands in for it.
    if (const RunRequest* held = requests_->job_held_for_draft();
        held != nullptr && !state_->program.is_open && lab.job.op == without_filter({.op = draft->op}).op &&
        lab.job.variant == "textbook") {
      if (std::exchange(lab.job.op, draft->op) != draft->op) lab.job.settings = held->settings;
      lab.job.variant = users_variant;
      lab.job.source = draft->file.text;
      lab.job.launch = held->launch;
    }
    if (lab.job.source != draft->file.text || lab.job.op != draft->op)
      lab.editor = {draft->op, draft->file.text};
    if (const ProgramState& program = state_->program;
        program.capture && !program.running && !state_->editor.build_failed &&
        (program.recorded || draft->file.text == state_->editor.run_text)) {
      lab.editor = {draft->op, draft->file.text};
      lab.run = *program.capture;
    }
  }
  start(
      save.path,
      [save, lab = std::move(lab)](const Progress& progress) { save_lab(lab, save.path, progress); },
      std::make_shared<std::string>(
          picture.clip && !picture.is_sample() ? ". It holds this frame, not the whole video." : ""));
}

void Saver::write(const command::ExportTrace& save) {
  const Result* result = state_->result();
  if (!state_->studies.trace.answer || result == nullptr)
    fail(Cause::bad_request, "There is no replay to export yet.");
  start(save.path, [save, trace = state_->studies.trace.answer, shown = *result](const Progress& progress) {
    export_trace(trace, pictures_of(shown), save.colouring, save.path, progress);
  });
}

void Saver::write(const command::Export& save) {
  if (state_->result() == nullptr) fail(Cause::bad_request, "There is no result to export yet.");
  const TimedResult result{*state_->result(), state_->readings.timings};
  const bool reviewed =
      !result.plan->variant->text.empty() && result.plan->variant->text == state_->editor.run_text;
  start(save.path, [save, result,
                    names = ReportNames{state_->picture.name(),
                                        state_->editor.draft ? state_->editor.draft->name() : ""},
                    review = reviewed ? state_->editor.review : nullptr](const Progress& /*progress*/) {
    export_result(result, names, review.get(), save.path);
  });
}

}  // namespace warpglass
