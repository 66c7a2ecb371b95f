#include "core/documents/reports/html.hpp"

#include "core/base/embedded.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"

namespace warpglass {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("<>&\"'\n\t").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return printable(safe);
}

std::string page_start(std::string_view title) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
      "<title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n",
      escaped(title), embedded_file("assets/report/style.css"));
}

std::string finding_html(const Finding& finding) {
  return fmt::format("<p><strong class=\"{}\">{}</strong> {}</p>\n", finding.fails() ? "bad" : "muted",
                     finding.kind_name(), escaped(finding.message));
}

std::string listing_html(std::string_view source) {
  constexpr std::array classes{"plain", "keyword", "builtin", "number", "comment", "function"};
  std::string html = "<h2>Source</h2>\n<pre id=\"source\">";
  for (const SourceLine& line : highlight(source)) {
    html += "<span class=\"line\"></span>";
    for (const Token& token : line)
      html += fmt::format("<span class=\"{}\">{}</span>", classes[static_cast<std::size_t>(token.kind)],
                          escaped(token.text));
    html += '\n';
  }
  return html + "</pre>\n";
}

}  // namespace warpglass
