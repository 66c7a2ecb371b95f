#include "app/gui/editor/code_editor.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"
#include "core/lab/editing/search.hpp"

namespace warpglass::gui {
namespace {

const Finding* chosen_finding(const Frame& frame, const Review& review) {
  return review.findings.empty()
             ? nullptr
             : &review.findings[std::min(frame.view.finding.value_or(0), review.findings.size() - 1)];
}

// A fault that noise does not show depends on the picture's values, so its pixels would mislead on another.
bool has_marks_for_any_picture(const Finding& finding) {
  return !finding.marks.runs.empty() && finding.picture == "noise";
}

float height_of(const Finding& finding, float width) {
  return text_size(finding.message, Font::small, width - px(24)).y + px(52);
}

// Its block is one of the launch, or of the picture's size, that showed it.
void choose_case_of(Frame& frame, const Finding& finding) {
  const auto& grading = frame.lab.editor.grading;
  if (!grading) return;
  const auto of_case = std::ranges::find_if(grading->cases, [&](const GradedCase& each) {
    return std::ranges::count(each.findings, finding.message, &Finding::message) != 0;
  });
  if (of_case != grading->cases.end())
    frame.send(command::ChooseCase{static_cast<std::size_t>(of_case - grading->cases.begin())});
}

void step_to(Frame& frame, const Finding& finding) {
  const StepRequest request{.kernel = finding.kernel,
                            .block = *finding.block_index,
                            .thread = finding.thread_index.value_or(Dim3{0, 0, 0}),
                            .line = finding.file.empty() ? finding.line : 0,
                            .race = finding.race};
  frame.view.show(Tab::step);
  const ProgramState& program = frame.lab.program;
  choose_case_of(frame, finding);
  if (!program.is_open) {
    if (finding.size != frame.lab.picture.image.size() && finding.size.pixels() != 0 &&
        frame.lab.plan->operation->takes_picture())
      frame.send(command::Resize{finding.size});
    frame.send(command::OpenBlock{request});
    return;
  }
  const std::vector<CapturedStep>& steps = program.capture->steps;
  const auto launch = std::ranges::find_if(
      steps, [&](const CapturedStep& step) { return step.name == finding.kernel && !step.saved.empty(); });
  if (launch == steps.end()) {
    frame.view.show(Tab::findings);
    frame.send(
        command::ShowError{"That launch's buffers were too large to keep, so it cannot be stepped through."});
    return;
  }
  const auto index = static_cast<std::size_t>(launch - steps.begin());
  if (index != program.step || program.saved != 0) frame.send(command::ChooseStep{index, 0});
  frame.program.block_to_open = {request, index};
}

void draw_finding(Frame& frame, Rect card, const Review& review, const Finding& finding) {
  const ScopedId id(&finding);
  card.cut_bottom(px(6));
  fill(card, blended(palette().panel, colour_of(finding), 0.1f), px(8));
  if (&finding == chosen_finding(frame, review)) outline(card, colour_of(finding), px(8));
  Rect inside = card.inset(px(12), px(6));
  Rect head = inside.cut_top(px(28));
  if (finding.line != 0 && finding.file.empty() &&
      button_at_right(head, fmt::format("Line {}", finding.line))) {
    frame.view.show(Tab::editor);
    if (const auto range = range_of(finding, frame.lab.editor))
      frame.editor.go_to(TextRange::at(range->begin()));
  }
  if (finding.block_index && !finding.kernel.empty() && !frame.lab.program.running &&
      button_at_right(head, "Step there"))
    step_to(frame, finding);
  if (const auto& draft = frame.lab.editor.draft; finding.kind == FindingKind::wrong_value && draft &&
                                                  !review.binding.empty() && !frame.lab.editor.exercise &&
                                                  frame.lab.plan->operation->yields_picture() &&
                                                  button_at_right(head, "Run as a filter")) {
    frame.send(command::EditKernel{draft->file.text, "filter"});
    frame.send(command::RunKernel{});
  }
  bool chosen = false;
  if (!frame.lab.editor.exercise && has_marks_for_any_picture(finding) &&
      finding.size != frame.lab.picture.image.size()) {
    chosen = button_at_right(head, "Show at " + with_times_sign(size_text(finding.size)));
    if (chosen) frame.send(command::Resize{finding.size});
  }
  if (touch(finding.kind_name(), card).clicked || chosen) {
    frame.view.finding = static_cast<std::size_t>(&finding - review.findings.data());
    choose_case_of(frame, finding);
  }
  head.cut_left(draw_text(head, finding.kind_name(), {Font::strong, colour_of(finding)}) + px(10));
  if (!finding.fails() && (finding.kind != FindingKind::unchecked || review.complete))
    draw_text(head, "advice", faint());
  inside.cut_top(px(4));
  draw_paragraph(inside, finding.message, {Font::small});
}

std::string closing_words(const Review& review) {
  std::vector<std::string> sizes;
  sizes.reserve(review.sizes.size());
  for (const Size size : review.sizes) sizes.push_back(fmt::format("{}x{}", size.width, size.height));
  std::vector<std::string> lines = review.notes;
  if (!review.binding.empty() && std::ranges::count(lines, review.binding) == 0)
    lines.insert(lines.begin(), review.binding);
  std::vector<std::string> others = review.pictures;
  std::erase(others, "noise");
  if (!sizes.empty()) {
    lines.push_back(fmt::format("Tried on noise at {}{}.", joined(sizes),
                                others.empty() ? "" : ", and on these pictures: " + joined(others)));
  }
  return joined(lines, "\n");
}

}  // namespace

std::pair<std::string, ImU32> status_of(const EditorState& editor) {
  if (editor.building) return {"compiling…", palette().muted};
  if (editor.draft && editor.run_text != editor.draft->file.text)
    return {"Ctrl+Enter runs it", palette().muted};
  if (editor.review && editor.reviewing) return {"running…", palette().muted};
  if (!editor.review) return {editor.reviewing ? "looking for hidden mistakes…" : "built", palette().muted};
  const Findings& findings = editor.review->findings;
  const auto faults = static_cast<double>(std::ranges::count_if(findings, &Finding::fails));
  if (faults > 0) return {"fails: " + counted(faults, "finding"), palette().bad};
  if (editor.review->grade() == Grade::unchecked) return {"unchecked", palette().warning};
  return {findings.empty() ? "passes" : "passes, with advice", palette().good};
}

std::optional<TextRange> range_of(const Finding& finding, const EditorState& editor) {
  if (!editor.draft || !finding.file.empty()) return std::nullopt;
  // The findings of a lab's program are there before anything has run.
  const std::string& text = editor.run_text.empty() ? editor.draft->file.text : editor.run_text;
  const std::optional<TextRange> range = editing::range_at(text, finding.line, finding.column);
  return range ? editing::Difference(text, editor.draft->file.text).follow(*range) : std::nullopt;
}

const Review* review_on_show(const Snapshot& lab) {
  return lab.plan->job.variant == users_variant && lab.plan->variant->text == lab.editor.run_text
             ? lab.editor.review.get()
             : nullptr;
}

void draw_finding_marks(const Frame& frame, const Placement& place) {
  const Review* review = review_on_show(frame.lab);
  const Finding* finding = review != nullptr ? chosen_finding(frame, *review) : nullptr;
  if (finding == nullptr || !has_marks_for_any_picture(*finding) ||
      finding->size != frame.lab.picture.image.size() ||
      !(frame.view.shows(Tab::findings) || frame.view.shows(Tab::editor)) ||
      !(finding->fails() || frame.view.finding))
    return;
  const ClipTo clip(place.area);
  const auto& [cell, runs] = finding->marks;
  // Marks on nearly every pixel would only hide the picture.
  const bool everywhere = finding->kind == FindingKind::wrong_value &&
                          finding->count > 0.8 * static_cast<double>(finding->size.pixels());
  Rect all{{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
  for (const PixelRun& run : runs) {
    Rect box = place.on_screen(1.0 * run.x * cell, 1.0 * run.y * cell, 1.0 * run.length * cell, cell);
    all = {{std::min(all.min.x, box.min.x), std::min(all.min.y, box.min.y)},
           {std::max(all.max.x, box.max.x), std::max(all.max.y, box.max.y)}};
    box.max.x = std::max(box.max.x, box.min.x + 1);
    if (!everywhere) fill(box, faded(colour_of(*finding), 0.55f));
  }
  // A few pixels alone would be too small to see.
  outline(all.inset(-px(4), -px(4)), colour_of(*finding), px(4), px(2));
}

void findings_panel(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  if (!editor.review) {
    const bool built = !editor.run_text.empty() && !editor.building;
    if (built) draw_paragraph(area, editor.binding, muted());
    const char* idle = editor.exercise ? "Any mistakes will be listed here."
                                       : "Run a kernel of your own, and its verdict appears here.";
    draw_text(area.cut_top(px(30)), built || editor.building ? "Looking for hidden mistakes…" : idle,
              muted());
    return;
  }
  const Review& review = *editor.review;
  const std::string closing = closing_words(review);
  const bool edited = editor.draft && !editor.run_text.empty() && editor.draft->file.text != editor.run_text;
  const float width = area.width() - px(16);
  float height =
      px(edited ? 34 : 8) + (review.findings.empty() ? px(28) : 0) + text_size(closing, Font::small, width).y;
  for (const Finding& finding : review.findings) height += height_of(finding, width);
  ScrollArea scroll("findings", area, {0, height});
  scroll.content.max.x = scroll.content.min.x + width;
  if (edited)
    draw_text(scroll.content.cut_top(px(26)), "This is about the last run. The text has changed since.",
              muted());
  if (review.findings.empty())
    draw_text(scroll.content.cut_top(px(28)),
              editor.reviewing ? "Nothing has been found so far." : "It passes, and there is nothing to add.",
              {Font::strong, editor.reviewing ? palette().muted : palette().good});
  for (const Finding& finding : review.findings)
    draw_finding(frame, scroll.content.cut_top(height_of(finding, width)), review, finding);
  draw_paragraph(scroll.content, closing, muted());
}

}  // namespace warpglass::gui
