#include "app/gui/kit/log_plot.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/performance_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void draw_figures(Rect area, const PerformanceReport& report) {
  const std::vector<WhyFigure> figures = figures_of(report);
  const float height = std::min(px(40), std::floor(area.height() / static_cast<float>(figures.size())));
  for (const WhyFigure& figure : figures) {
    Rect row = area.cut_top(height);
    tooltip(row, figure.help);
    draw_text(row.cut_left(px(116)), figure.name, muted());
    const Rect cell = row.cut_left(px(86)).inset(0, px(2));
    row.cut_left(px(10));
    if (figure.share >= 0) {
      fill(cell, palette().card, px(4));
      fill({cell.min,
            {cell.min.x + cell.width() * static_cast<float>(std::min(figure.share, 1.0)), cell.max.y}},
           faded((figure.share < 0.5) != figure.less_is_better ? palette().bad : palette().good, 0.3f),
           px(4));
    }
    draw_text(cell.inset(px(5), 0), figure.value, {height >= px(26) ? Font::strong : Font::small},
              Align::right);
    draw_text(row, figure.note, faint());
  }
}

void draw_roofline(Rect area, const PerformanceReport& report) {
  const auto [bandwidth, peak] = report.ceilings;
  const double ridge = peak / bandwidth;
  constexpr double least = 0.03;
  const double intensity = std::max(report.arithmetic / report.bytes, least);
  const double reached = report.kernel_us > 0 ? intensity * report.bytes / report.kernel_us / 1e3 : 0;
  PlotAxis x{"operations a byte", short_number, least, std::max(ridge * 20, intensity)};
  PlotAxis y{"Operations a second", [](double billions) { return short_number(billions * 1e9); },
             least * bandwidth, peak * 3};
  y.include(reached);
  const LogPlot plot(area, x, y);
  const std::array<LogPlot::Point, 3> roof{
      {{least, least * bandwidth}, {ridge, peak}, {plot.x().high, peak}}};
  plot.curve(roof, palette().muted, false);
  draw_text(plot.at(plot.x().high, peak) + ImVec2(-px(6), px(14)), ratio_text(peak / 1e3) + " TFLOP/s",
            muted(), Align::right);
  draw_text(plot.at(ridge / 3, peak / 3) + ImVec2(-px(12), -px(8)), grouped(bandwidth) + " GB/s", muted(),
            Align::right);
  const bool real = report.setup.origin != Origin::simulated;
  draw_text(plot.inside().max - ImVec2(px(6), px(12)), real ? "measured ceilings" : "the maker's ceilings",
            faint(), Align::right);
  const ImU32 colour = origin_colour(report.setup);
  const bool counted_none = report.arithmetic / report.bytes < least;
  const ImVec2 limit = plot.at(intensity, std::min(peak, intensity * bandwidth));
  const ImVec2 point = real ? plot.at(intensity, reached) : limit;
  draw_line(point, real ? limit : ImVec2(limit.x, plot.inside().max.y), faded(colour, 0.6f), px(2));
  draw_dot(point, px(6), colour);
  if (!real) draw_dot(point, px(3.5f), palette().panel);
  std::string words =
      real ? percent_text(reached / std::min(peak, intensity * bandwidth)) + " of the roof" : "at best";
  if (counted_none) words += ", no arithmetic";
  const bool leftwards = point.x > plot.inside().max.x - text_size(words, Font::small).x - px(16);
  draw_text(
      ImVec2(point.x + px(leftwards ? -10 : 12), std::min(point.y + px(12), plot.inside().max.y - px(30))),
      words, {Font::small, colour}, leftwards ? Align::right : Align::left);
  tooltip(
      plot.inside(),
      "A kernel can go no faster than the memory feeds it (the slope) or than its lanes compute (the flat). Operations "
      "are the source's floating-point arithmetic and CUDA intrinsics, without index arithmetic. Bytes are the input "
      "and the output, once each.");
}

}  // namespace

void why_panel(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  const auto& report = studies.why.answer;
  const Setup current = frame.lab.setup();
  const auto kept =
      newest(studies.history.reports, [&](const Setup& other) { return other.same_launch(current); });
  Rect head = area.cut_top(px(46));
  source_chooser(frame, head.cut_right(px(130)).cut_top(px(30)), report ? &report->setup : nullptr,
                 kept ? &kept->setup : nullptr);
  head.cut_right(px(12));
  if (!report) {
    draw_absence(frame, area, studies.why.failure, "Recording a sample of blocks");
    return;
  }
  const std::string sentence = report->bottleneck();
  const Font face =
      text_size(sentence, Font::strong, head.width()).y <= head.height() ? Font::strong : Font::small;
  head.cut_top(std::max(0.0f, (px(30) - text_size(sentence, face, head.width()).y) / 2));
  draw_paragraph(head, sentence, {face});
  Rect foot = area.cut_bottom(px(24));
  foot.cut_left(draw_text(foot, report->setup.label() + ".", {Font::small, origin_colour(report->setup)}) +
                px(6));
  draw_text(foot,
            fmt::format("{}{} of {} run on the interpreter.",
                        report->launches > 1 ? "Pass " + printable(report->launch_name) + ": " : "",
                        grouped(report->sampled_blocks), counted(report->grid.count(), "block")),
            faint());
  draw_figures(area.cut_left(std::min(px(400), area.width() * 0.52f)), *report);
  draw_roofline(area, *report);
}

}  // namespace warpglass::gui
