#include <ranges>
#include "app/gui/kit/log_plot.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/costs/cause.hpp"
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

void draw_terms(Rect area, const Estimate& estimate) {
  Rect head = area.cut_top(px(24));
  tooltip(
      head,
      "An estimate for a run with empty caches, from the counted work and a model of the hardware. Each bar is the time that one limit alone would take. These times overlap, so the longest one matters most.");
  head.cut_right(
      draw_text(head, estimate_text(estimate.us), {Font::strong, palette().estimate}, Align::right) + px(8));
  draw_text(head, "Estimate for " + printable(estimate.gpu), {Font::small, palette().estimate});
  if (!estimate.is_checked) draw_text(area.cut_top(px(18)), "not checked against that GPU", faint());
  const auto count =
      std::clamp<std::size_t>(static_cast<std::size_t>(std::max(area.height(), 0.0f) / px(19)), 1, 7);
  const float height = std::min(px(34), std::floor(area.height() / static_cast<float>(count)));
  for (const LimitTime& term : estimate.terms | std::views::take(count)) {
    if (term.us <= 0) break;
    const bool is_largest = &term == estimate.terms.data();
    Rect row = area.cut_top(height);
    tooltip(row, words_for(term.limit).help);
    draw_text(row.cut_left(px(100)), words_for(term.limit).name, is_largest ? Style{Font::small} : muted());
    draw_text(row.cut_right(px(68)), estimate_text(term.us), is_largest ? Style{Font::small} : muted(),
              Align::right);
    fill_hatched(row.cut_left(row.width() * static_cast<float>(term.us / estimate.terms[0].us))
                     .inset(0, std::round(height * 0.2f)),
                 is_largest ? palette().estimate : blended(palette().estimate, palette().panel, 0.5f));
  }
}

void draw_roofline(Rect area, const PerformanceReport& report) {
  const auto [bandwidth, peak] = report.ceilings;
  const double ridge = peak / bandwidth;
  constexpr double least = 0.03;
  const double intensity = std::max(report.arithmetic / report.bytes, least);
  const double reached = report.kernel_us > 0 ? intensity * report.bytes / report.kernel_us / 1e3 : 0;
  PlotAxis x{"operations per byte", short_number, least, std::max(ridge * 20, intensity)};
  PlotAxis y{"Operations per second", [](double billions) { return short_number(billions * 1e9); },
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
      "A kernel's speed is limited by the memory's bandwidth (the sloping line) and by the GPU's arithmetic (the flat line). Operations "
      "are the source's floating-point arithmetic and CUDA intrinsics, without index arithmetic. Bytes are the input and the output, each counted once.");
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
  const bool shows_both = area.width() >= px(1070) || area.height() >= px(380);
  if (!shows_both && toggle(foot.cut_right(px(110)), "Roofline", frame.view.roofline))
    frame.view.roofline = !frame.view.roofline;
  foot.cut_left(draw_text(foot, report->setup.label() + ".", {Font::small, origin_colour(report->setup)}) +
                px(6));
  if (report->empty_launch_us > 0)
    foot.cut_left(draw_text(foot,
                            fmt::format("{}, warm; {}.", duration_text(report->kernel_us),
                                        empty_launch_text(report->empty_launch_us, report->kernel_us)),
                            muted()) +
                  px(6));
  const std::string sample =
      fmt::format("{}{} of {} run on the interpreter.",
                  report->launches > 1 ? "Pass " + printable(report->launch_name) + ": " : "",
                  grouped(report->sampled_blocks), counted(report->grid.count(), "block"));
  if (foot.width() >= px(160)) draw_text(foot, sample, faint());
  tooltip(foot, sample);
  draw_figures(area.cut_left(std::min(px(380), area.width() * 0.52f)), *report);
  area.cut_left(px(10));
  if (report->estimate.terms.empty()) {
    draw_roofline(area, *report);
    return;
  }
  // The roofline goes beside the bars or under them, where there is room for it.
  if (area.width() >= px(680)) {
    draw_roofline(area.cut_right(area.width() / 2), *report);
    area.cut_right(px(20));
  } else if (area.height() >= px(380)) {
    draw_roofline(area.cut_bottom(area.height() * 0.55f), *report);
  } else if (frame.view.roofline) {
    draw_roofline(area, *report);
    return;
  }
  draw_terms(area, report->estimate);
}

}  // namespace warpglass::gui
