#include "app/gui/kit/code_view.hpp"

#include <map>

#include "app/gui/kit/widgets.hpp"
#include "core/syntax.hpp"

namespace warpglass::gui {
namespace {

struct Listing {
  std::vector<SourceLine> lines;
  std::size_t columns = 0;
  std::size_t first_function = 0;
};

const Listing& listing_of(std::string_view source) {
  static std::map<std::string, Listing, std::less<>> listings;
  if (const auto known = listings.find(source); known != listings.end()) return known->second;
  if (listings.size() > 64) listings.clear();
  auto& [text, listing] = *listings.try_emplace(std::string(source)).first;
  listing.lines = highlight(text);
  for (std::size_t i = 0; i < listing.lines.size(); ++i) {
    const SourceLine& line = listing.lines[i];
    if (line.empty()) continue;
    listing.columns = std::max(listing.columns,
                               static_cast<std::size_t>(line.back().text.end() - line.front().text.begin()));
    const std::string_view first = line.front().text;
    if (listing.first_function == 0 && (first == "__global__" || first == "__device__" || first == "void" ||
                                        first == "template" || first == "struct")) {
      listing.first_function = i;
    }
  }
  return listing;
}

std::string_view trimmed(const SourceLine& line) {
  const std::string_view text(line.front().text.begin(), line.back().text.end());
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

}  // namespace

ImU32 colour_of(TokenKind kind) {
  const Palette& p = palette();
  switch (kind) {
    case TokenKind::keyword: return p.keyword;
    case TokenKind::builtin: return p.builtin;
    case TokenKind::number: return p.number;
    case TokenKind::comment: return p.comment;
    case TokenKind::function: return p.function;
    case TokenKind::plain: break;
  }
  return p.text;
}

void code_view(Rect area, const char* name, std::string_view source, std::string_view other) {
  const Listing& listing = listing_of(source);
  const auto width_in = [&](Font which) {
    return text_size("0", which).x * static_cast<float>(listing.columns + 6);
  };
  const Font face = width_in(Font::code) + px(12) <= area.width() ? Font::code : Font::small_code;
  const float line_height = font_size(face) + px(2);

  ImGui::PushID(&listing);
  {
    const ScrollArea scroll(name, area,
                            {width_in(face), line_height * static_cast<float>(listing.lines.size())});
    // The scroll range is known from a window's second frame on.
    int& frames_seen = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("frames seen"));
    if (frames_seen < 2 && area.height() < px(400)) {
      ++frames_seen;
      ImGui::SetScrollY(line_height * static_cast<float>(listing.first_function));
    }

    const float gutter = text_size("0000", face).x;
    for (std::size_t i = 0; i < listing.lines.size(); ++i) {
      ImVec2 at = scroll.content.min + ImVec2(gutter, line_height * (static_cast<float>(i) + 0.5f));
      if (at.y < area.min.y - line_height || at.y > area.max.y + line_height) continue;
      if (!other.empty() && !listing.lines[i].empty() &&
          other.find(trimmed(listing.lines[i])) == std::string_view::npos) {
        fill({{scroll.content.min.x, at.y - line_height / 2}, {scroll.content.max.x, at.y + line_height / 2}},
             faded(palette().gpu, 0.1f));
      }
      draw_text(at, std::to_string(i + 1), faint(face), Align::right);
      at.x += gutter / 2;
      for (const Token& token : listing.lines[i])
        at.x += draw_text(at, token.text, {face, colour_of(token.kind)});
    }
  }
  ImGui::PopID();
}

}  // namespace warpglass::gui
