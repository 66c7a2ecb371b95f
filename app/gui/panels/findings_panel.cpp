#include "app/gui/kit/code_editor.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

const Finding* chosen_finding(const Frame& frame, const Review& review) {
  return review.findings.empty() ? nullptr
                                 : &review.findings[std::min(frame.view.finding, review.findings.size() - 1)];
}

// A fault that noise does not show depends on the picture's values, so its pixels would mislead on another.
bool has_marks_for_any_picture(const Finding& finding) {
  return !finding.marks.runs.empty() && finding.picture == "noise";
}

float height_of(const Finding& finding, float width) {
  return text_size(finding.message, Font::small, width - px(24)).y + px(52);
}

void draw_finding(Frame& frame, Rect card, const Review& review, const Finding& finding) {
  const ScopedId id(&finding);
  card.cut_bottom(px(6));
  fill(card, blended(palette().panel, colour_of(finding), 0.1f), px(8));
  if (&finding == chosen_finding(frame, review)) outline(card, colour_of(finding), px(8));
  Rect inside = card.inset(px(12), px(6));
  Rect head = inside.cut_top(px(28));
  if (finding.line != 0 && button_at_right(head, fmt::format("Line {}", finding.line))) {
    frame.view.show(Tab::editor);
    frame.editor.go_to_line(finding.line);
  }
  bool chosen = false;
  if (has_marks_for_any_picture(finding) && finding.size != frame.lab.picture.image.size()) {
    chosen = button_at_right(head, "Show at " + with_times_sign(size_text(finding.size)));
    if (chosen) frame.send(command::Resize{finding.size});
  }
  if (touch(finding.kind_name(), card).clicked || chosen)
    frame.view.finding = static_cast<std::size_t>(&finding - review.findings.data());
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
  std::vector<std::string> others = review.pictures;
  std::erase(others, "noise");
  if (!sizes.empty()) {
    lines.insert(lines.begin(),
                 fmt::format("Tried on noise at {}{}.", joined(sizes),
                             others.empty() ? "" : ", and on these pictures: " + joined(others)));
  }
  return joined(lines, "\n");
}

std::string printed_text(std::string_view prints) {
  std::string text;
  for (int lines = 0; !prints.empty() && lines < 40; ++lines) {
    const std::size_t end = std::min(prints.find('\n'), prints.size());
    text += "\n" + printable(prints.substr(0, end));
    prints.remove_prefix(std::min(end + 1, prints.size()));
  }
  return text.empty() ? text : "It printed:" + text;
}

}  // namespace

std::pair<std::string, ImU32> status_of(const EditorState& editor) {
  if (editor.building) return {"compiling…", palette().muted};
  if (editor.draft && editor.run_text != editor.draft->file.text)
    return {"Ctrl+Enter runs it", palette().muted};
  if (!editor.review) return {editor.reviewing ? "looking for hidden mistakes…" : "built", palette().muted};
  const Findings& findings = editor.review->findings;
  const auto faults = static_cast<double>(std::ranges::count_if(findings, &Finding::fails));
  if (faults > 0) return {"fails: " + counted(faults, "finding"), palette().bad};
  if (editor.review->grade() == Grade::unchecked) return {"unchecked", palette().warning};
  return {findings.empty() ? "passes" : "passes, with advice", palette().good};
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
      !(frame.view.shows(Tab::findings) || (frame.view.shows(Tab::editor) && finding->fails())))
    return;
  const ClipTo clip(place.area);
  const auto& [cell, runs] = finding->marks;
  Rect all{{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
  for (const PixelRun& run : runs) {
    Rect box = place.on_screen(1.0 * run.x * cell, 1.0 * run.y * cell, 1.0 * run.length * cell, cell);
    all = {{std::min(all.min.x, box.min.x), std::min(all.min.y, box.min.y)},
           {std::max(all.max.x, box.max.x), std::max(all.max.y, box.max.y)}};
    box.max.x = std::max(box.max.x, box.min.x + 1);
    fill(box, faded(colour_of(*finding), 0.55f));
  }
  // A few pixels alone would be too small to see.
  outline(all.inset(-px(4), -px(4)), colour_of(*finding), px(4), px(2));
}

void findings_panel(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  if (!editor.review) {
    const bool working = editor.building || editor.reviewing;
    draw_text(area,
              working ? "Looking for hidden mistakes…"
                      : "Run a kernel of your own, from the Editor tab, and its verdict appears here.",
              muted(Font::body), Align::centre);
    return;
  }
  const Review& review = *editor.review;
  const Result* result = frame.lab.result();
  const std::string closing = closing_words(review);
  const std::string printed =
      printed_text(result != nullptr && !result->prints.empty() ? result->prints : review.prints);
  const float width = area.width() - px(16);
  float height =
      px(70) + text_size(closing, Font::small, width).y + text_size(printed, Font::small_code, width).y;
  for (const Finding& finding : review.findings) height += height_of(finding, width);
  ScrollArea scroll("findings", area, {0, height});
  scroll.content.max.x = scroll.content.min.x + width;
  const bool edited = editor.draft && editor.draft->file.text != editor.run_text;
  draw_text(
      scroll.content.cut_top(px(26)),
      fmt::format("Your kernel, {}, {}", editor.draft ? editor.draft->name() : "",
                  edited ? "as it was last run. The text has changed since." : "as it is in the editor."),
      muted());
  if (review.findings.empty())
    draw_text(scroll.content.cut_top(px(34)), "It passes, and there is nothing to add.",
              {Font::strong, palette().good});
  for (const Finding& finding : review.findings)
    draw_finding(frame, scroll.content.cut_top(height_of(finding, width)), review, finding);
  draw_paragraph(scroll.content, closing, muted());
  scroll.content.cut_top(px(6));
  draw_paragraph(scroll.content, printed, {Font::small_code});
}

}  // namespace warpglass::gui
