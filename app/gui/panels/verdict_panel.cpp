#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

enum class Sign : std::uint8_t { tick, cross, dots, question };

struct Wording {
  std::string title;
  std::string text;
  ImU32 colour;
  Sign sign;
  std::string subject{};  // whose verdict it is, where that is not the result on show
};

// "textbook on photo.jpg"
std::string subject_of(const Snapshot& lab, const Result* result) {
  const Plan& plan = result != nullptr ? *result->plan : *lab.plan;
  const std::string who = plan.job.variant == users_variant ? "Your kernel" : plan.job.variant;
  return !plan.operation->uses_picture() || !plan.job.arrays.empty() || display_of(*plan.operation).plane
             ? who
             : who + " on " + lab.picture.name();
}

Wording word(const Result* result) {
  const Palette& p = palette();
  if (result == nullptr)
    return {"Checking", "Computing the CPU reference, and comparing the result with it.", p.muted,
            Sign::dots};
  if (result->failure) {
    const Cause cause = result->failure->cause();
    if (cause == Cause::unavailable && result->plan->variant->isolated)
      return {"Unchecked", result->failure->message(), p.warning, Sign::question};
    const bool refused = cause == Cause::invalid_launch || cause == Cause::too_slow;
    return {refused ? "Not launched" : "Failed", result->failure->message(), p.bad, Sign::cross};
  }
  const Verdict& verdict = result->verdict;
  Wording wording{verdict_title(verdict), verdict_text(verdict, *result->plan->operation), p.good,
                  Sign::tick};
  if (!verdict.correct()) {
    wording.colour = verdict.wrong == 0 && verdict.stray_writes == 0 ? p.warning : p.bad;
    wording.sign = Sign::cross;
  }
  return wording;
}

Wording word_for_clip(const Snapshot& lab) {
  const VideoState& video = lab.video;
  const Lane lane = video.lanes.empty() ? Lane{} : video.lanes[0];
  if (const Result failed{.plan = lab.plan, .failure = lane.failure}; failed.failure) return word(&failed);
  Wording wording = word(video.verdict.result ? &*video.verdict.result : nullptr);
  wording.text = video.verdict.text(lane.frames);
  if (lab.chain.is_chain()) wording.subject = "Every stage, on " + lab.picture.name();
  return wording;
}

Wording word_for_unbuilt(const Snapshot& lab, const Review& review) {
  const std::string on_show = fmt::format(
      "The picture and the times are those of {}.",
      lab.plan->job.variant == users_variant ? "the last version that ran" : lab.plan->job.variant);
  if (review.grade() == Grade::unchecked)
    return {"Unchecked", "It could not be run here; the findings say why. " + on_show, palette().warning,
            Sign::question, "Your kernel"};
  return {"Not built", "The findings say why. " + on_show, palette().bad, Sign::cross, "Your kernel"};
}

// One right picture does not prove a kernel right. Another variant's verdict must not look like the editor's.
Wording word_for_user(const Frame& frame, Wording of_picture) {
  const Palette& p = palette();
  const Snapshot& lab = frame.lab;
  const EditorState& editor = lab.editor;
  const bool runs_users = lab.plan->job.variant == users_variant;
  const bool beside_editor = frame.view.shows(Tab::editor) || frame.view.shows(Tab::findings);
  if (editor.build_failed && (runs_users || beside_editor)) return word_for_unbuilt(lab, *editor.review);
  if (!runs_users && beside_editor && editor.draft && editor.run_text.empty()) {
    return {editor.building ? "Compiling" : "Not run yet",
            fmt::format("The picture and the times are those of {}.", lab.plan->job.variant), p.muted,
            Sign::dots, "Your kernel"};
  }
  if (!runs_users || of_picture.sign != Sign::tick) return of_picture;
  const Review* review = review_on_show(lab);
  const bool is_filter = lab.plan->operation->is_filter();
  const char* good = is_filter ? "complete" : "right";
  if (review == nullptr && is_filter)
    return {"Running", "Every pixel is written. The other checks are still to come.", p.muted, Sign::dots};
  if (review == nullptr)
    return {"Looks right", "This picture is right. The kernel's verdict is still to come.", p.muted,
            Sign::dots};
  if (review->grade() == Grade::pass && is_filter)
    return {
        "Passes",
        "Every pixel is written, and no check finds a fault. A filter has no reference, so check the picture by eye.",
        p.good, Sign::tick};
  if (review->grade() == Grade::pass) return of_picture;
  if (review->grade() == Grade::unchecked)
    return {"Unchecked",
            fmt::format("This picture is {}, but the other checks could not be run. See the findings.", good),
            p.warning, Sign::question};
  return {"Flawed",
          fmt::format("This picture is {}, but the kernel has a fault: {}. See the findings.", good,
                      review->findings[0].kind_name()),
          p.bad, Sign::cross};
}

Wording word_for_exercise(const EditorState& editor) {
  const Palette& p = palette();
  if (editor.building) return {"Compiling", "", p.muted, Sign::dots, "Your work"};
  if (editor.build_failed) {
    const bool unchecked = editor.review->grade() == Grade::unchecked;
    return {unchecked ? "Unchecked" : "Not built", "The findings say why.", unchecked ? p.warning : p.bad,
            unchecked ? Sign::question : Sign::cross, "Your work"};
  }
  if (!editor.grading)
    return {editor.run_text.empty() ? "Not run yet" : "Grading",
            editor.run_text.empty() ? "Ctrl+Enter grades every case." : "", p.muted, Sign::dots, "Your work"};
  const Review& review = editor.grading->review;
  const std::string score =
      fmt::format("{:g} of {}", editor.grading->score, counted(editor.exercise->points(), "point"));
  if (review.grade() == Grade::pass)
    return {"Solved", score + ". Every case is right, and no check finds a fault.", p.good, Sign::tick,
            "Your work"};
  if (review.grade() == Grade::unchecked)
    return {"Unchecked", "The findings say why.", p.warning, Sign::question, "Your work"};
  return {score, fmt::format("It has a fault: {}. See the findings.", review.findings[0].kind_name()), p.bad,
          Sign::cross, "Your work"};
}

Wording word_for_program(const Snapshot& lab) {
  const Palette& p = palette();
  const EditorState& editor = lab.editor;
  const ProgramState& program = lab.program;
  if (editor.building) return {"Compiling", "", p.muted, Sign::dots, "Your program"};
  if (editor.build_failed || !program.capture || !editor.review) {
    const bool unchecked = editor.review && editor.review->grade() == Grade::unchecked;
    return {unchecked ? "Unchecked" : "Not built",
            program.capture ? "The findings say why. The launches are those of the last run."
                            : "The findings say why.",
            unchecked ? p.warning : p.bad, unchecked ? Sign::question : Sign::cross, "Your program"};
  }
  const Capture& capture = *program.capture;
  if (program.running) return {"Running", capture.activity, p.muted, Sign::dots, "Your program"};
  std::string text = fmt::format("{}{} {}{}.", program.recorded ? "As recorded: " : "",
                                 grouped(capture.launches), capture.launches == 1 ? "launch" : "launches",
                                 capture.exit_status.value_or(0) != 0
                                     ? fmt::format(", and exit status {}", capture.exit_status.value_or(0))
                                     : "");
  if (const std::string_view said = last_line(capture.prints); !said.empty())
    text += " It prints: " + printable(trimmed(said).substr(0, 80));
  switch (editor.review->grade()) {
    case Grade::pass: return {"Passes", text, p.good, Sign::tick, "Your program"};
    case Grade::unchecked:
      return {"Unchecked", "The findings say why. " + text, p.warning, Sign::question, "Your program"};
    case Grade::fail: break;
  }
  return {"Fails", fmt::format("It has a fault: {}. {}", editor.review->findings[0].kind_name(), text), p.bad,
          Sign::cross, "Your program"};
}

Wording word_for_rerun(const Result* result) {
  const Palette& p = palette();
  if (result == nullptr)
    return {"Running", "It runs again on the interpreter, from its saved memory.", p.muted, Sign::dots};
  if (result->failure || !result->rerun) return word(result);
  const Rerun& rerun = *result->rerun;
  if (rerun.difference.empty())
    return {"The same", "Every buffer matches the program's own run.", p.good, Sign::tick};
  if (rerun.only_rounding)
    return {"Nearly the same",
            "Floats round differently when the order changes, or in the debug build that is checked. " +
                rerun.difference,
            p.good, Sign::tick};
  return {"Different", rerun.difference, p.bad, Sign::cross};
}

// Some traps leave the picture right.
Wording word_for_trap(const Snapshot& lab, Wording of_picture, bool with_times) {
  const Plan& plan = *lab.plan;
  const Result* result = lab.result();
  const std::string fix = plan.variant->spec.fix;
  if (fix.empty() || result == nullptr || of_picture.sign != Sign::tick) return of_picture;
  if (plan.variant->spec.races) return {"A trap", harmless_race_text, palette().warning, Sign::cross};
  const Samples& kernel = lab.readings.timings.kernel;
  const auto fixed = lab.readings.ladder.find(fix);
  std::string harm = plan.variant->spec.lesson;
  const bool timed = with_times && !kernel.empty();
  if (timed && result->claimed_us > 0) {
    harm = fmt::format("Its own timer says {}, but it really takes {}.", duration_text(result->claimed_us),
                       duration_text(median(kernel)));
  } else if (timed && plan.on_gpu() && plan.job.launch == LaunchRequest{} &&
             fixed != lab.readings.ladder.end() && !fixed->second.kernel.empty()) {
    harm += fmt::format(" It takes {}× as long as {}.",
                        ratio_text(median(kernel) / median(fixed->second.kernel)), fix);
  }
  return {"A trap", "This picture is right. " + harm, palette().warning, Sign::cross};
}

// A shape as well as a colour, for eyes that do not tell red from green.
void draw_sign(ImVec2 centre, Sign sign, ImU32 colour) {
  draw_dot(centre, px(12), colour);
  const auto stroke = [&](ImVec2 from, ImVec2 to) {
    draw_line(centre + from * px(10) * 0.1f - ImVec2(0.5f, 0.5f),
              centre + to * px(10) * 0.1f - ImVec2(0.5f, 0.5f), palette().panel, px(2.6f));
  };
  if (sign == Sign::tick) {
    stroke({-5.5f, 0}, {-1, 4.8f});
    stroke({-2.2f, 4.8f}, {6, -4.2f});
  } else if (sign == Sign::cross) {
    stroke({-4.5f, -4.5f}, {4.5f, 4.5f});
    stroke({-4.5f, 4.5f}, {4.5f, -4.5f});
  } else if (sign == Sign::question) {
    draw_text(centre, "?", {Font::strong, palette().panel}, Align::centre);
  } else {
    for (const float x : {-6.0f, 0.0f, 6.0f}) draw_dot(centre + ImVec2(px(x), 0), px(2), palette().panel);
  }
}

// The last verdict stands for a moment, so that it does not flicker while a slider moves.
const Result* result_to_word(const Snapshot& lab) {
  static double last_current = 0;
  if (lab.result() != nullptr) last_current = ImGui::GetTime();
  const Result* last = lab.readings.result.get();
  const bool sliding =
      last != nullptr && last->plan->variant == lab.plan->variant && lab.plan->operation->is_filter();
  return sliding || ImGui::GetTime() - last_current < 0.3 ? last : nullptr;
}

Wording wording_for_strip(const Frame& frame) {
  if (frame.lab.plan->variant->program_bytes != 0) return word_for_rerun(frame.lab.result());
  if (frame.lab.editor.exercise && frame.view.workspace == WorkspaceId::code)
    return word_for_exercise(frame.lab.editor);
  if (frame.lab.program.is_open && frame.view.workspace != WorkspaceId::explore)
    return word_for_program(frame.lab);
  if (frame.lab.plays()) return word_for_user(frame, word_for_clip(frame.lab));
  // A lesson has its own measurement of the harm, and a second one beside it would differ a little.
  return word_for_trap(
      frame.lab,
      word_for_user(frame, word(frame.view.in_lesson ? frame.lab.result() : result_to_word(frame.lab))),
      false);
}

}  // namespace

void verdict_strip(Frame& frame, Rect area) {
  const Wording wording = wording_for_strip(frame);
  fill(area, blended(palette().panel, wording.colour, 0.12f), px(9));
  area = area.inset(px(14), 0);
  draw_sign(area.cut_left(px(24)).centre(), wording.sign, wording.colour);
  area.cut_left(px(9));
  area.cut_left(draw_text(area, wording.title, {Font::large, wording.colour}) + px(18));
  const std::string& variant = frame.lab.plan->job.variant;
  std::string text = with_times_sign(wording.text);
  if (wording.subject.empty() && variant != users_variant) text = variant + ": " + text;
  const Font face =
      text_size(text, Font::body, area.width()).y <= 2 * font_size(Font::body) ? Font::body : Font::small;
  const ClipTo clip(area);
  tooltip(area, text);
  area.cut_top(std::max(px(2), std::round((area.height() - text_size(text, face, area.width()).y) / 2)));
  draw_paragraph(area, text, {face});
}

void verdict_panel(Frame& frame, Rect& area) {
  const Result* result = frame.lab.plays() ? nullptr : result_to_word(frame.lab);
  const Wording wording = frame.lab.plays()
                              ? word_for_user(frame, word_for_clip(frame.lab))
                              : word_for_trap(frame.lab, word_for_user(frame, word(result)), true);
  const std::string text = with_times_sign(wording.text);
  const std::size_t fitting = result != nullptr && result->failure ? result->failure->pixels_that_fit() : 0;
  const float text_height =
      std::max(text_size(text, Font::small, area.width() - px(24)).y, 3 * font_size(Font::small));
  const Rect card = area.cut_top(px(72) + text_height + (fitting != 0 ? px(40) : 0));
  fill(card, blended(palette().panel, wording.colour, 0.12f), px(9));

  if (!frame.lab.plan->operation->is_filter())
    tooltip(card, "Every pixel is compared with what a plain loop on the CPU gives.");
  Rect inside = card.inset(px(12), px(8));
  Rect title = inside.cut_top(px(34));
  draw_sign(title.cut_left(px(24)).centre(), wording.sign, wording.colour);
  title.cut_left(px(9));
  draw_text(title, wording.title, {Font::large, wording.colour});
  draw_text(inside.cut_top(px(18)), wording.subject.empty() ? subject_of(frame.lab, result) : wording.subject,
            muted());
  inside.cut_top(px(2));
  draw_paragraph(inside, text, {Font::small});
  if (fitting != 0) {
    const Size size = shrink_to_fit(frame.lab.picture.image.size(), fitting);
    if (button(inside.cut_bottom(px(32)), "Resample to " + with_times_sign(size_text(size)), Look::primary)) {
      frame.send(command::Resize{size});
    }
  }
  area.cut_top(px(8));
}

}  // namespace warpglass::gui
