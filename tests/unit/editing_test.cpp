#include <gtest/gtest.h>

#include <random>

#include "core/base/source_text.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"
#include "core/lab/editing/commands.hpp"
#include "core/lab/editing/search.hpp"

namespace warpglass::editing {
namespace {

// In these texts, ‹ is the anchor and | the caret.
TextBuffer buffer_of(std::string text) {
  const std::size_t caret = text.find('|');
  text.erase(caret, 1);
  const std::size_t anchor = text.find("‹");
  if (anchor != nowhere) text.erase(anchor, 3);
  TextBuffer buffer(text);
  buffer.select(anchor == nowhere ? TextRange::at(caret) : TextRange{anchor, caret - 3});
  return buffer;
}

std::string shown(const TextBuffer& buffer) {
  std::string text = buffer.text();
  text.insert(buffer.selection().caret, "|");
  return buffer.selection().empty() ? text : text.insert(buffer.selection().anchor, "‹");
}

std::string after(const std::string& text, const auto& command) {
  TextBuffer buffer = buffer_of(text);
  command(buffer);
  return shown(buffer);
}

void type_all(TextBuffer& buffer, std::string_view text) {
  for (const char c : text) type(buffer, {&c, 1});
}

TEST(Editing, TabIndentsTheSelectedLines) {
  EXPECT_EQ(after("a‹b\n\n  c\n|d", indent), "  a‹b\n\n    c\n|d");
  EXPECT_EQ(after("a ‹b| c", indent), "  a ‹b| c");
  EXPECT_EQ(after("abc|", indent), "abc |");
  EXPECT_EQ(after("f() {\n\ta;\n|}", indent), "f() {\n\ta;\n\t|}");
  EXPECT_EQ(after("‹   a\nb\n\tc|", outdent), "‹  a\nb\nc|");
  EXPECT_EQ(after("f() {\n    a;\n   | b", outdent), "f() {\n    a;\n|b");
}

TEST(Editing, BracesSetTheIndentation) {
  EXPECT_EQ(after("  if (a) {|}", break_line), "  if (a) {\n    |\n  }");
  EXPECT_EQ(after("  a;|", break_line), "  a;\n  |");
  EXPECT_EQ(after("    |", [](TextBuffer& buffer) { type(buffer, "}"); }), "  }|");
  EXPECT_EQ(after("    |a", [](TextBuffer& buffer) { erase(buffer, Motion::left); }), "  |a");
}

TEST(Editing, CommentsAreToggledAtTheLeastMargin) {
  EXPECT_EQ(after("  ‹a\n\n    // b|", toggle_comment), "  ‹// a\n\n  //   // b|");
  EXPECT_EQ(after("  //a|", toggle_comment), "  a|");
}

TEST(Editing, UndoGoesByWords) {
  TextBuffer buffer;
  type_all(buffer, "float gray = 1;");
  for (const char* expected : {"float gray = |", "float |", "|"}) {
    buffer.undo();
    EXPECT_EQ(shown(buffer), expected);
  }
  while (buffer.can_redo()) buffer.redo();
  for (int i = 0; i < 12; ++i) erase(buffer, Motion::left);
  for (const char* expected : {"float |", "float gray = |", "float gray = 1;|"}) {
    buffer.undo();
    EXPECT_EQ(shown(buffer), expected);
  }
}

TEST(Editing, ColumnsCountTabsAndWideCharacters) {
  TextBuffer buffer = buffer_of("\té漢|x\nab\n12345678");
  EXPECT_EQ(buffer.column_of(buffer.selection().caret), 7U);
  for (int i = 0; i < 2; ++i) move_by_lines(buffer, 1, 7, false);
  EXPECT_EQ(shown(buffer), "\té漢x\nab\n1234567|8");
}

TEST(Editing, FindsAndReplaces) {
  TextBuffer buffer("aaa Ab ab");
  EXPECT_EQ(find_all(buffer.text(), "aa", true).size(), 1U);
  const std::vector<TextRange> matches = find_all(buffer.text(), "AB", false);
  EXPECT_EQ(nearest_match(matches, 8, true), (TextRange{4, 6}));
  EXPECT_EQ(nearest_match(matches, 4, false), (TextRange{7, 9}));
  replace_all(buffer, matches, "abab");
  EXPECT_EQ(buffer.text(), "aaa abab abab");
  buffer.undo();
  EXPECT_EQ(buffer.text(), "aaa Ab ab");
}

TEST(Editing, BracketsInCommentsAndStringsDoNotMatch) {
  const std::string code = code_only("f(\")\" /* ) */, (a)) }");
  EXPECT_EQ(matching_brackets(code, 1), (std::pair<std::size_t, std::size_t>(1, 18)));
  EXPECT_EQ(matching_brackets(code, 19), (std::pair<std::size_t, std::size_t>(18, 1)));
  EXPECT_FALSE(matching_brackets(code, code.size()));
}

TEST(Editing, AnErrorFollowsItsWord) {
  const std::string_view text = "a\n  int gray = grey;\n";
  const TextRange word = range_at(text, 2, 14).value();
  EXPECT_EQ(TextBuffer(text).text(word), "grey");
  EXPECT_EQ(TextBuffer(text).text(range_at(text, 2, 99).value()), ";");
  EXPECT_FALSE(range_at(text, 9, 1));
  const std::string longer = "// new\n" + std::string(text);
  EXPECT_EQ(TextBuffer(longer).text(Difference(text, longer).follow(word).value()), "grey");
  EXPECT_FALSE(Difference(text, "a\n  int gray = gray;\n").follow(word));
}

class RandomEdits : public testing::TestWithParam<unsigned> {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string_view piece() {
    constexpr std::array pieces{"a", "b", "7", " ", "\t", "{", "}", "é", "漢", "/", "*", "\"", ";"};
    return pieces[below(pieces.size())];
  }

  std::string text() {
    std::string text;
    for (std::size_t i = below(80); i > 0; --i) text += below(6) == 0 ? "\n" : piece();
    return text;
  }

  void select_anything(TextBuffer& buffer) {
    buffer.select({below(buffer.text().size() + 1), below(buffer.text().size() + 1)});
  }

  void do_anything(TextBuffer& buffer) {
    switch (below(16)) {
      case 0: select_anything(buffer); break;
      case 1: move(buffer, static_cast<Motion>(below(8)), below(2) == 0); break;
      case 2:
        move_by_lines(buffer, static_cast<std::ptrdiff_t>(below(7)) - 3, below(9), below(2) == 0);
        break;
      case 3: paste(buffer, text() + "\r\n"); break;
      case 4: break_line(buffer); break;
      case 5:
      case 6: erase(buffer, static_cast<Motion>(below(4))); break;
      case 7: std::array{indent, outdent, toggle_comment}[below(3)](buffer); break;
      case 8:
        replace_all(buffer, find_all(buffer.text(), piece(), false), below(2) == 0 ? "" : piece());
        break;
      case 9: below(2) == 0 ? buffer.undo() : buffer.redo(); break;
      case 10: buffer.select(word_at(buffer, buffer.selection().caret)); break;
      case 11: adopt(buffer, std::string(piece()) + buffer.text()); break;
      default: type(buffer, piece()); break;
    }
  }

 private:
  std::mt19937 random_{GetParam()};
};

void expect_sound(const TextBuffer& buffer) {
  std::vector<std::string> lines(buffer.lines());
  for (std::size_t line = 0; line < buffer.lines(); ++line) lines[line] = buffer.line(line);
  ASSERT_EQ(joined(lines, "\n"), buffer.text());
  ASSERT_EQ(std::ssize(lines), line_at(buffer.text(), nowhere));
  for (std::string_view rest = buffer.text(); !rest.empty();)
    ASSERT_FALSE(is_listed("65533 13", std::to_string(take_code_point(rest))));
  const std::size_t caret = buffer.selection().caret;
  ASSERT_EQ(buffer.place_at(buffer.line_of(caret), static_cast<double>(buffer.column_of(caret))), caret);
}

TEST_P(RandomEdits, KeepTheTextSoundAndCanAllBeUndoneAndRedone) {
  const std::string first = text();
  TextBuffer buffer(first);
  for (int i = 0; i < 400 && !HasFailure(); ++i) {
    do_anything(buffer);
    expect_sound(buffer);
  }
  while (buffer.can_redo()) buffer.redo();
  const std::string last = buffer.text();
  while (buffer.can_undo()) buffer.undo();
  EXPECT_EQ(buffer.text(), first);
  while (buffer.can_redo()) buffer.redo();
  EXPECT_EQ(buffer.text(), last);
}

TEST_P(RandomEdits, IndentingAndCommentingLoseNothing) {
  const auto without = [](std::string text, std::string_view bytes) {
    std::erase_if(text, [&](char c) { return bytes.find(c) != nowhere; });
    return text;
  };
  for (int i = 0; i < 50; ++i) {
    const std::string first = without(text(), "/");
    TextBuffer buffer(first);
    select_anything(buffer);
    for (int twice = 0; twice < 2; ++twice) toggle_comment(buffer);
    ASSERT_EQ(buffer.text(), first);
    for (const auto command : {indent, outdent, outdent}) command(buffer);
    ASSERT_EQ(without(buffer.text(), " \t"), without(first, " \t"));
  }
}

TEST_P(RandomEdits, ALineIsColouredAsInTheWholeText) {
  for (int i = 0; i < 50; ++i) {
    const TextBuffer buffer(text() + "/*" + text() + "*/" + text());
    const std::vector<SourceLine> whole = highlight(buffer.text());
    const std::vector<bool> inside = lines_inside_comments(buffer.text());
    ASSERT_EQ(inside.size(), buffer.lines());
    const auto colours = [](const SourceLine& line) {
      std::vector<TokenKind> kinds;
      for (const Token& token : line) kinds.insert(kinds.end(), token.text.size(), token.kind);
      return kinds;
    };
    for (std::size_t line = 0; line < buffer.lines(); ++line)
      ASSERT_EQ(colours(highlight_line(buffer.line(line), inside[line], Language::cuda)),
                colours(whole[line]))
          << buffer.text();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(1U, 21U));

}  // namespace
}  // namespace warpglass::editing
