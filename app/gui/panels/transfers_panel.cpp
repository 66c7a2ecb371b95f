#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// In the order of Span::Lane, and of Transfer.
constexpr std::array lane_names{"upload", "kernel", "download"};
constexpr std::array explanations{
    "Ordinary memory: the driver copies it through a pinned buffer of its own.",
    "Pinned (page-locked) memory, which the GPU can copy without the CPU's help.",
    "The picture is cut into bands, on three streams. One band is copied to the GPU while another is copied back."};

ImU32 lane_colour(std::size_t lane) {
  return std::array{blended(palette().gpu, palette().panel, 0.4f), palette().text, palette().gpu}[lane];
}

// One real run, a lane for each step.
void draw_run(Rect area, const std::vector<Span>& spans, double longest_us) {
  const float lane_height = area.height() / lane_names.size();
  const auto x_of = [&](double time) {
    return area.min.x + area.width() * static_cast<float>((time - spans.front().start_us) / longest_us);
  };
  for (const Span& span : spans) {
    const auto lane = static_cast<std::size_t>(span.lane);
    const float top = area.min.y + lane_height * static_cast<float>(lane);
    fill({{x_of(span.start_us), top + 1},
          {std::max(x_of(span.end_us) - 1, x_of(span.start_us) + 2), top + lane_height - 1}},
         lane_colour(lane));
  }
}

}  // namespace

void transfers_panel(Frame& frame, Rect area) {
  const Plan& plan = *frame.lab.plan;
  if (!plan.on_cuda()) {
    draw_text(area,
              plan.on_gpu() ? "Only the cuda back end has a choice of transfers."
                            : "Nothing is copied here: the CPU and the emulator work in host memory.",
              muted(Font::body), Align::centre);
    return;
  }
  const auto& trips = frame.lab.readings.transfers;
  double longest_us = 1;
  for (const auto& [transfer, trip] : trips)
    longest_us = std::max(longest_us, trip.last_run.back().end_us - trip.last_run.front().start_us);

  Rect legend = area.cut_bottom(px(26)).inset(px(8), 0);
  legend.cut_left(px(190));
  for (std::size_t lane = 0; lane < lane_names.size(); ++lane) {
    fill(legend.cut_left(px(14)).inset(0, px(8)), lane_colour(lane));
    legend.cut_left(px(6));
    legend.cut_left(draw_text(legend, lane_names[lane], muted()) + px(16));
  }
  if (!trips.empty())
    draw_text(legend, "one run each; the width is " + duration_text(longest_us), faint(), Align::right);

  const char* waiting =
      frame.lab.result() != nullptr && frame.lab.result()->failure ? "not run" : "measuring";
  const float row_height = std::min(area.height() / all_transfers.size(), px(130));
  for (const Transfer transfer : all_transfers) {
    const Rect row = area.cut_top(row_height).inset(0, px(2));
    const bool possible = plan.allows(transfer);
    const Touch state = possible ? touch(transfer_name(transfer), row) : Touch{};
    if (state.clicked) frame.send(command::SetTransfer{transfer});
    fill(row,
         transfer == plan.job.transfer ? faded(palette().gpu, 0.14f)
                                       : faded(palette().card, state.hovered ? 1 : 0.5f),
         px(6));
    tooltip(row, explanations[static_cast<std::size_t>(transfer)]);

    Rect inside = row.inset(px(8), px(5));
    Rect words = inside.cut_left(px(190));
    draw_text(words.cut_top(words.height() / 2), transfer_name(transfer),
              {Font::strong, possible ? palette().text : palette().faint});
    if (const auto trip = trips.find(transfer); trip != trips.end()) {
      draw_text(words,
                duration_text(median(trip->second.total)) +
                    (trip->second.pinning_failed ? ": pinning failed" : " in all"),
                muted());
      draw_run(inside, trip->second.last_run, longest_us);
    } else {
      draw_text(inside, possible ? waiting : plan.why_no_overlap(), faint());
    }
  }
}

}  // namespace warpglass::gui
