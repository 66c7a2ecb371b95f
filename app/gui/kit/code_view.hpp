#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "app/gui/kit/fonts.hpp"
#include "app/gui/kit/rect.hpp"
#include "core/base/source_map.hpp"
#include "core/base/syntax.hpp"

namespace warpglass::gui {

ImU32 colour_of(TokenKind kind);

struct CodeLook {
  // Lines light up if `other` lacks them, or if they hold one of `marks`.
  std::string_view other{};
  std::span<const std::string> marks{};
  bool large = false;  // for a lesson: as large as fits, and without line numbers
};

struct Highlighted {
  std::vector<SourceLine> lines;
  std::size_t columns = 0;
  std::optional<std::size_t> first_function;
};

// It is kept from one frame to the next.
const Highlighted& listing_of(std::string_view source);

// A line, or the part of one that fits.
struct SourceRow {
  std::size_t line;
  std::string_view text;
  std::size_t indent;  // zero where the line starts
};

std::vector<SourceRow> wrapped_rows(const Highlighted& listing, std::size_t columns);
void draw_source_row(ImVec2 at, const SourceRow& row, const SourceLine& line, Font face, float right_edge);
// Not wrapped. It stops at the area's right edge.
void draw_source_line(Rect area, const SourceLine& line, Font face);

// In a listing of several files, the first line of each further one is headed by its name.
void mark_start_of_file(Rect& row, const SourceMap& files, int line);

// Rows of one height that scroll. Only those in view are drawn. The row `shown` is brought into view whenever
// it changes, with `rows_after` below it.
struct RowList {
  const char* name;
  std::size_t count;
  ImVec2 row_size;
  std::optional<std::size_t> shown{};
  std::size_t rows_after = 3;
};

void draw_rows(Rect area, const RowList& list, const std::function<void(std::size_t, Rect)>& draw);

// Highlighted source with line numbers, wrapped if need be, and opened at what lights up or else its first
// function.
void code_view(Rect area, const char* name, std::string_view source, const CodeLook& look = {});

}  // namespace warpglass::gui
