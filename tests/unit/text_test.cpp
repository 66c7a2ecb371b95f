#include "core/base/text.hpp"

#include "core/base/syntax.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

TEST(Text, WritesNumbersAsPeopleDo) {
  EXPECT_EQ(grouped(2'073'600), "2,073,600");
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(duration_text(25.74), "25.7 µs");
  EXPECT_EQ(duration_text(999.7), "1.00 ms");
  EXPECT_EQ(duration_text(1.5e6), "1.50 s");
  EXPECT_EQ(ratio_text(1234.4), "1,234");
}

TEST(Text, ParsesShapesStrictly) {
  EXPECT_EQ(parse_shape("8X4x2", ""), (Dim3{8, 4, 2}));
  for (const char* bad : {"", "0", "8x", "x8", "-1", "8x4x2x1", "1.5", "8 x 4", "99999999999"}) {
    EXPECT_TRUE(contains(failure_of([&] { parse_shape(bad, "--block"); }), "--block takes")) << bad;
  }
}

TEST(Text, KeepsEveryScriptAndDisarmsControlCharacters) {
  EXPECT_EQ(printable("図1 100% été ##"), "図1 100% été ##");
  EXPECT_EQ(printable("a\x1b[2J\n\xff\xc0\x80"), "a\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST(Text, StaysTextInASpreadsheet) {
  EXPECT_EQ(csv_text("H100"), "H100");
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
}

TEST(Statistics, InterpolatesPercentiles) {
  EXPECT_DOUBLE_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_DOUBLE_EQ(percentile({0, 10}, 0.9), 9);
  double next = 0;
  EXPECT_EQ(collect(Effort::exactly(3), [&] { return ++next; }), (Samples{2, 3, 4}));
}

TEST(Syntax, ColoursCudaAndLosesNoText) {
  const std::string source = "__global__ void f() { /* a\nb */ threadIdx.x * .5f; } // \"end\n\"open";
  std::vector<std::string> lines;
  std::map<std::string_view, TokenKind> kinds;
  for (const SourceLine& line : highlight(source)) {
    lines.emplace_back();
    for (const Token& token : line) {
      lines.back() += token.text;
      kinds[token.text] = token.kind;
    }
  }
  EXPECT_EQ(joined(lines, "\n"), source);
  EXPECT_EQ(kinds.at("threadIdx"), TokenKind::builtin);
  EXPECT_EQ(kinds.at("void"), TokenKind::keyword);
  EXPECT_EQ(kinds.at("f"), TokenKind::function);
  EXPECT_EQ(kinds.at("b */"), TokenKind::comment);
  EXPECT_EQ(kinds.at(".5f"), TokenKind::number);
}

}  // namespace
}  // namespace warpglass::test
