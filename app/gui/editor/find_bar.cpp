#include "app/gui/editor/find_bar.hpp"

#include "app/gui/kit/widgets.hpp"
#include "core/base/text.hpp"
#include "core/lab/editing/commands.hpp"
#include "core/lab/editing/search.hpp"

namespace warpglass::gui {

void FindBar::open(Mode mode, const TextBuffer& buffer) {
  mode_ = mode;
  field_to_focus_ = mode == Mode::line ? "Line" : "Find";
  line_.clear();
  const std::string_view selected = buffer.text(buffer.selection());
  if (mode == Mode::line || selected.empty() || selected.size() > 200 ||
      selected.find('\n') != std::string_view::npos)
    return;
  wanted_ = selected;
  matched_revision_ = 0;
}

const std::vector<TextRange>& FindBar::all_matches(const TextBuffer& buffer) {
  if (std::exchange(matched_revision_, buffer.revision()) != buffer.revision())
    matches_ = editing::find_all(buffer.text(), wanted_, match_case_);
  return matches_;
}

std::span<const TextRange> FindBar::matches(const TextBuffer& buffer) {
  if (mode_ != Mode::find && mode_ != Mode::replace) return {};
  return all_matches(buffer);
}

void FindBar::select_match(TextBuffer& buffer, std::size_t from, bool forwards) {
  const std::optional<TextRange> match = editing::nearest_match(all_matches(buffer), from, forwards);
  if (!match) return;
  buffer.select(*match);
  jumped_ = true;
}

void FindBar::find_next(TextBuffer& buffer, bool forwards) {
  select_match(buffer, forwards ? buffer.selection().end() : buffer.selection().begin(), forwards);
}

// Returns true on Enter, and keeps the keyboard then.
bool FindBar::field(Rect area, const char* name, std::string& text) {
  const bool take_focus = field_to_focus_ == name;
  if (take_focus) field_to_focus_ = {};
  const bool entered = text_field(area, name, text, take_focus);
  typing_ = typing_ || ImGui::IsItemActive();
  if (entered) field_to_focus_ = name;
  return entered;
}

void FindBar::find_row(Rect row, TextBuffer& buffer) {
  draw_text(row.cut_left(px(68)), "Find", muted());
  const std::string before = wanted_;
  const bool entered = field(row.cut_left(px(200)), "Find", wanted_);
  row.cut_left(px(8));
  const bool next = button_at_left(row, "Next");
  const bool previous = button_at_left(row, "Previous");
  tooltip({row.min, {row.min.x + button_width("Aa"), row.max.y}}, "Match upper and lower case");
  const bool case_toggled = button_at_left(row, "Aa", match_case_ ? Look::selected : Look::quiet);
  match_case_ = match_case_ != case_toggled;
  if (wanted_ != before || case_toggled) {
    matched_revision_ = 0;
    select_match(buffer, buffer.selection().begin(), true);
  }
  if (next || previous || entered) find_next(buffer, !previous && !(entered && ImGui::GetIO().KeyShift));
  const std::vector<TextRange>& all = all_matches(buffer);
  const auto current = std::ranges::lower_bound(all, buffer.selection().begin(), {}, &TextRange::anchor);
  std::string count = grouped(static_cast<double>(all.size()));
  if (current != all.end() && *current == buffer.selection())
    count = fmt::format("{} of {}", grouped(static_cast<double>(current - all.begin() + 1)), count);
  if (!wanted_.empty())
    draw_text(row, all.empty() ? "none" : count,
              all.empty() ? Style{Font::small, palette().warning} : muted());
}

void FindBar::replace_row(Rect row, TextBuffer& buffer) {
  draw_text(row.cut_left(px(68)), "With", muted());
  const bool entered = field(row.cut_left(px(200)), "With", replacement_);
  row.cut_left(px(8));
  if (button_at_left(row, "Replace") || entered) {
    if (std::ranges::find(all_matches(buffer), buffer.selection()) != matches_.end())
      editing::paste(buffer, replacement_);
    find_next(buffer, true);
  }
  if (button_at_left(row, "Replace all")) editing::replace_all(buffer, all_matches(buffer), replacement_);
}

void FindBar::line_row(Rect row, TextBuffer& buffer) {
  draw_text(row.cut_left(px(68)), "Line", muted());
  const bool entered = field(row.cut_left(px(200)), "Line", line_);
  row.cut_left(px(12));
  int line = 0;
  const bool valid =
      !attempt([&] { line = parse_whole(trimmed(line_), "", 1, static_cast<int>(buffer.lines())); });
  draw_text(row, fmt::format("1 to {}, then Enter", buffer.lines()),
            valid || line_.empty() ? muted() : Style{Font::small, palette().warning});
  if (!entered || !valid) return;
  buffer.select(TextRange::at(buffer.line_start(static_cast<std::size_t>(line) - 1)));
  jumped_ = true;
  close();
}

FindBar::Outcome FindBar::draw(Rect& area, TextBuffer& buffer, bool editable) {
  if (!is_open()) return Outcome::nothing;
  const bool replacing = mode_ == Mode::replace && editable;
  const Rect whole = area.cut_top(px(replacing ? 76 : 40));
  Rect rows = whole.inset(px(12), 0);
  Rect first = rows.cut_top(px(30));
  typing_ = false;
  if (button(first.cut_right(px(30)), "×", Look::quiet)) close();
  if (mode_ == Mode::line) {
    line_row(first, buffer);
  } else {
    find_row(first, buffer);
  }
  rows.cut_top(px(6));
  if (replacing) replace_row(rows.cut_top(px(30)), buffer);
  if (!is_open()) return Outcome::closed;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && whole.contains(ImGui::GetIO().MousePos))
    return Outcome::clicked;
  return typing_ ? Outcome::typing : Outcome::nothing;
}

}  // namespace warpglass::gui
