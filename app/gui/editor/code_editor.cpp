#include "app/gui/editor/code_editor.hpp"

#include <GLFW/glfw3.h>

#include <utility>

#include "app/gui/kit/landmarks.hpp"
#include "app/gui/kit/widgets.hpp"
#include "core/base/text.hpp"
#include "core/lab/editing/commands.hpp"

namespace warpglass::gui {
namespace {

using editing::Motion;

constexpr int with_control = GLFW_MOD_CONTROL;
constexpr int with_shift = GLFW_MOD_SHIFT;

// Other keys that people know for the same action.
KeyPress usual_editor_key(KeyPress press) {
  constexpr std::array<std::pair<KeyPress, KeyPress>, 10> others{{
      {{GLFW_KEY_Y, with_control}, {GLFW_KEY_Z, with_control | with_shift}},
      {{GLFW_KEY_INSERT, with_control}, {GLFW_KEY_C, with_control}},
      {{GLFW_KEY_INSERT, with_shift}, {GLFW_KEY_V, with_control}},
      {{GLFW_KEY_DELETE, with_shift}, {GLFW_KEY_X, with_control}},
      {{GLFW_KEY_KP_ENTER, 0}, {GLFW_KEY_ENTER, 0}},
      {{GLFW_KEY_ENTER, with_shift}, {GLFW_KEY_ENTER, 0}},
      {{GLFW_KEY_BACKSPACE, with_shift}, {GLFW_KEY_BACKSPACE, 0}},
      {{GLFW_KEY_KP_DIVIDE, with_control}, {GLFW_KEY_SLASH, with_control}},
      // Where German and French keyboards have the slash.
      {{GLFW_KEY_7, with_control | with_shift}, {GLFW_KEY_SLASH, with_control}},
      {{':', with_control | with_shift}, {GLFW_KEY_SLASH, with_control}},
  }};
  press.modifiers &= with_control | with_shift | GLFW_MOD_ALT;
  const auto* other = std::ranges::find(others, press, &std::pair<KeyPress, KeyPress>::first);
  return other != others.end() ? other->second : press;
}

}  // namespace

std::span<const CodeEditor::Action> CodeEditor::actions() {
  using E = CodeEditor;
  static constexpr std::array all{
      Action{"Undo", "Ctrl+Z", {GLFW_KEY_Z, with_control}, true, [](E& e) { e.buffer_.undo(); }},
      Action{"Redo",
             "Ctrl+Shift+Z",
             {GLFW_KEY_Z, with_control | with_shift},
             true,
             [](E& e) { e.buffer_.redo(); }},
      Action{"Cut",
             "Ctrl+X",
             {GLFW_KEY_X, with_control},
             true,
             [](E& e) {
               if (e.buffer_.selection().empty())
                 e.buffer_.select(editing::whole_line_at(e.buffer_, e.buffer_.selection().caret));
               e.copy();
               editing::paste(e.buffer_, "");
             }},
      Action{"Copy", "Ctrl+C", {GLFW_KEY_C, with_control}, false, [](E& e) { e.copy(); }},
      Action{"Paste",
             "Ctrl+V",
             {GLFW_KEY_V, with_control},
             true,
             [](E& e) {
               if (const char* text = ImGui::GetClipboardText()) editing::paste(e.buffer_, text);
             }},
      Action{"Select all",
             "Ctrl+A",
             {GLFW_KEY_A, with_control},
             false,
             [](E& e) { e.buffer_.select({0, e.buffer_.text().size()}); }},
      Action{"Indent", "Tab", {GLFW_KEY_TAB, 0}, true, [](E& e) { editing::indent(e.buffer_); }},
      Action{"Outdent",
             "Shift+Tab",
             {GLFW_KEY_TAB, with_shift},
             true,
             [](E& e) { editing::outdent(e.buffer_); }},
      Action{"Toggle comment",
             "Ctrl+/",
             {GLFW_KEY_SLASH, with_control},
             true,
             [](E& e) { editing::toggle_comment(e.buffer_); }},
      Action{"Find…",
             "Ctrl+F",
             {GLFW_KEY_F, with_control},
             false,
             [](E& e) { e.open_bar(FindBar::Mode::find); }},
      Action{"Replace…",
             "Ctrl+H",
             {GLFW_KEY_H, with_control},
             true,
             [](E& e) { e.open_bar(FindBar::Mode::replace); }},
      Action{"Go to line…", "Ctrl+G", {GLFW_KEY_G, with_control}, false, [](E& e) {
               e.open_bar(FindBar::Mode::line);
             }}};
  return all;
}

void CodeEditor::show(int document, const std::string& text, bool editable) {
  editable_ = editable;
  if (std::exchange(document_, document) != document) {
    buffer_ = TextBuffer(text);
    view_.restart();
    bar_.close();
  } else if (text != buffer_.text()) {
    editing::adopt(buffer_, text);
  }
}

void CodeEditor::reveal(TextRange range) {
  buffer_.select(range);
  view_.reveal_caret(true);
}

void CodeEditor::go_to(TextRange range) {
  reveal(range);
  focus();
}

void CodeEditor::copy() {
  const TextRange range = buffer_.selection();
  ImGui::SetClipboardText(
      std::string(buffer_.text(range.empty() ? editing::whole_line_at(buffer_, range.caret) : range))
          .c_str());
}

void CodeEditor::open_bar(FindBar::Mode mode) {
  bar_.open(mode, buffer_);
  focus_ = Focus::bar;
}

void CodeEditor::take_characters() {
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (character < ' ' || character == 0x7F || (character >= 0xD800 && character < 0xE000)) continue;
    const std::array<char16_t, 2> marked{0xFEFF, static_cast<char16_t>(character)};
    editing::type(buffer_, from_utf16({reinterpret_cast<const char*>(marked.data()), sizeof marked}));
    goal_column_.reset();
  }
}

// Returns whether the key is one that moves the caret.
bool CodeEditor::take_motion_key(KeyPress press) {
  const bool selecting = (press.modifiers & with_shift) != 0;
  const bool far = (press.modifiers & with_control) != 0;
  const auto by_lines = [&](std::ptrdiff_t lines) {
    if (!goal_column_) goal_column_ = buffer_.column_of(buffer_.selection().caret);
    editing::move_by_lines(buffer_, lines, *goal_column_, selecting);
  };
  const auto move = [&](Motion near, Motion further) {
    goal_column_.reset();
    editing::move(buffer_, far ? further : near, selecting);
  };
  switch (press.key) {
    case GLFW_KEY_LEFT: move(Motion::left, Motion::word_left); break;
    case GLFW_KEY_RIGHT: move(Motion::right, Motion::word_right); break;
    case GLFW_KEY_HOME: move(Motion::line_start, Motion::text_start); break;
    case GLFW_KEY_END: move(Motion::line_end, Motion::text_end); break;
    case GLFW_KEY_UP: by_lines(-1); break;
    case GLFW_KEY_DOWN: by_lines(1); break;
    case GLFW_KEY_PAGE_UP: by_lines(-view_.page()); break;
    case GLFW_KEY_PAGE_DOWN: by_lines(view_.page()); break;
    default: return false;
  }
  view_.reveal_caret(false);
  return true;
}

void CodeEditor::take_editing_key(KeyPress press) {
  const bool word = press.modifiers == with_control;
  if (press == KeyPress{GLFW_KEY_ENTER, 0}) editing::break_line(buffer_);
  if (press.key == GLFW_KEY_BACKSPACE) editing::erase(buffer_, word ? Motion::word_left : Motion::left);
  if (press.key == GLFW_KEY_DELETE) editing::erase(buffer_, word ? Motion::word_right : Motion::right);
}

void CodeEditor::take_key(KeyPress press) {
  press = usual_editor_key(press);
  if (press.key == GLFW_KEY_ESCAPE) {
    focus_ = bar_.is_open() ? Focus::text : Focus::none;
    bar_.close();
    return;
  }
  if (press.key == GLFW_KEY_F3) bar_.find_next(buffer_, press.modifiers != with_shift);
  const auto action = std::ranges::find(actions(), press, &Action::press);
  const bool opens_bar = press.key >= GLFW_KEY_F && press.key <= GLFW_KEY_H;
  if (action != actions().end() && (editable_ || !action->edits) && (focus_ == Focus::text || opens_bar))
    action->act(*this);
  if (focus_ != Focus::text || take_motion_key(press)) return;
  if (editable_) take_editing_key(press);
  if (press.key < GLFW_KEY_LEFT_SHIFT) goal_column_.reset();
}

void CodeEditor::take_pointer(Rect area) {
  const ImGuiIO& io = ImGui::GetIO();
  const Touch state = touch("Text", area);
  const std::size_t place = view_.place_under(buffer_, io.MousePos);
  const bool in_gutter = view_.is_in_gutter(io.MousePos);
  if (state.hovered && !in_gutter) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (state.hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
    if (const TextRange old = buffer_.selection(); place < old.begin() || place > old.end())
      buffer_.select(TextRange::at(place));
    focus();
    ImGui::OpenPopup("context");
  }
  if (!state.held) {
    clicked_.reset();
    return;
  }
  if (!clicked_) {
    const TextRange old = buffer_.selection();
    const bool again = ImGui::GetTime() - last_click_ < 0.4 && place >= old.begin() && place <= old.end();
    last_click_ = ImGui::GetTime();
    clicks_ = again ? clicks_ % 3 + 1 : 1;
    if (in_gutter) clicks_ = 3;
  }
  TextRange under = TextRange::at(place);
  if (clicks_ > 1) under = (clicks_ == 2 ? editing::word_at : editing::whole_line_at)(buffer_, place);
  if (!clicked_) clicked_ = io.KeyShift ? TextRange::at(buffer_.selection().anchor) : under;
  buffer_.select(under.begin() < clicked_->begin() ? TextRange{clicked_->end(), under.begin()}
                                                   : TextRange{clicked_->begin(), under.end()});
  if (!area.contains(io.MousePos)) view_.reveal_caret(false);
  goal_column_.reset();
  focus();
}

void CodeEditor::context_menu() {
  if (!ImGui::BeginPopup("context")) return;
  for (const Action& action : actions()) {
    const std::string_view label = action.label;
    if (is_listed("Cut Indent Find…", label)) ImGui::Separator();
    const bool possible = (editable_ || !action.edits) && (label != "Undo" || buffer_.can_undo()) &&
                          (label != "Redo" || buffer_.can_redo());
    if (menu_item(action.label, action.keys, false, possible)) action.act(*this);
  }
  ImGui::EndPopup();
}

std::optional<std::string> CodeEditor::draw(Rect area, std::span<const KeyPress> keys,
                                            std::span<const Underline> underlines) {
  const std::uint64_t revision = buffer_.revision();
  const bool in_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  drawn_in_ = ImGui::GetFrameCount();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !in_popup && !area.contains(ImGui::GetIO().MousePos))
    focus_ = Focus::none;
  const bool listens = !in_popup && (focus_ != Focus::none || !ImGui::GetIO().WantTextInput);
  // A key that types nothing is the last event of its frame.
  if (listens && focus_ == Focus::text && editable_) take_characters();
  for (const KeyPress press : listens ? keys : std::span<const KeyPress>{}) take_key(press);

  const FindBar::Outcome outcome = bar_.draw(area, buffer_, editable_);
  if (outcome == FindBar::Outcome::typing && focus_ != Focus::text) focus_ = Focus::bar;
  if (outcome == FindBar::Outcome::clicked) focus_ = Focus::bar;
  if (outcome == FindBar::Outcome::closed) focus();
  if (bar_.take_jump()) view_.reveal_caret(true);
  if (buffer_.revision() != revision) view_.reveal_caret(false);

  const ScopedId id(document_);
  view_.draw(area, buffer_, {underlines, bar_.matches(buffer_), focus_ == Focus::text}, [&](Rect inside) {
    take_pointer(inside);
    context_menu();
  });
  return buffer_.revision() != revision ? std::optional(buffer_.text()) : std::nullopt;
}

}  // namespace warpglass::gui
