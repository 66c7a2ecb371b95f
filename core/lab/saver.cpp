#include "core/lab/saver.hpp"

#include "core/analysis/replay/export.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/reports/export.hpp"
#include "core/media/array_files.hpp"

namespace warpglass {

void Saver::start(const std::string& path, std::function<void(const Progress&)> save) {
  if (worker_.busy()) fail(Cause::bad_request, "Another file is still being saved.");
  activity_ = "Saving " + display_name(path);
  worker_.start(
      [this, path, save = std::move(save)](const Progress& progress) {
        save(progress);
        return [this, path] { notices_->note("Saved " + printable(path)); };
      },
      [this](const Failure& failure) {
        ++*failed_saves_;
        notices_->error(failure.message());
      });
}

void Saver::write(const command::SaveOutput& save) {
  const Result* result = state_->result();
  if (result == nullptr || !result->outputs) fail(Cause::bad_request, "There is no output to save yet.");
  check_output_name(save.path, *state_->plan->operation);
  start(save.path,
        [save, checked = state_->readings.frame ? state_->readings.frame : state_->readings.result](
            const Progress& progress) { save_output(*checked, save.path, progress); });
}

void Saver::write(const command::SaveLab& save) {
  LabFile lab = lab_of(*state_->plan, state_->picture, studies_->history_to_save());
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
  start(save.path,
        [save, lab = std::move(lab)](const Progress& progress) { save_lab(lab, save.path, progress); });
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
