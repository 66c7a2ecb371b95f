#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/documents/glossary.hpp"

namespace warpglass::gui {
namespace {

std::string times(std::optional<double> ratio) { return ratio ? ratio_text(*ratio) + "×" : "–"; }

void draw_speedup(Rect card, std::string_view title, std::optional<double> over_simd,
                  std::optional<double> over_plain) {
  fill(card, palette().card, px(9));
  tooltip(
      card,
      "The large number compares the GPU with SIMD code (one instruction on several values) on all CPU cores. The small one compares it with a plain loop on one core. Below 1, the CPU is faster. Kernel alone leaves out the copies to and from the GPU.");
  Rect inside = card.inset(px(11), px(7));
  draw_text(inside.cut_top(px(20)), title, muted());
  const ImU32 winner = over_simd.value_or(1) >= 1 ? palette().gpu : palette().cpu;
  draw_text(inside.cut_top(px(32)), times(over_simd), {Font::large, over_simd ? winner : palette().faint});
  if (over_plain) draw_text(inside, times(over_plain) + " plain loop", muted());
}

void draw_bandwidth(Rect area, const Speedups& speedups, const Timings& timings) {
  const Rect whole = area;
  Rect words = area.cut_top(px(26));
  const Rect track = area.cut_top(px(10));
  fill(track, palette().card, px(3));
  if (!speedups.gigabytes_per_second || !speedups.share_of_copy) {
    const auto& rate = speedups.gigabytes_per_second;
    draw_text(words, rate ? ratio_text(*rate) + " GB/s" : "Bandwidth", rate ? Style{Font::strong} : faint());
    return;
  }
  const double share = *speedups.share_of_copy;
  words.cut_left(draw_text(words, ratio_text(*speedups.gigabytes_per_second) + " GB/s", {Font::strong}));
  draw_text(words, fmt::format("{:.{}f}% of a device copy", share * 100, share < 0.1 ? 1 : 0), muted(),
            Align::right);
  fill({track.min, {track.min.x + track.width() * static_cast<float>(std::min(share, 1.0)), track.max.y}},
       palette().gpu, px(3));
  tooltip(whole, fmt::format("The bytes of the input and the output, divided by the kernel's time. "
                             "CUDA's own copy of this picture, timed the same way, takes {}.",
                             duration_text(median(timings.device_copy))));
}

void draw_arithmetic(Rect area, const Speedups& speedups, const Snapshot& lab) {
  const Rect whole = area;
  Rect words = area.cut_top(px(26));
  const Rect track = area.cut_top(px(10));
  fill(track, palette().card, px(3));
  words.cut_left(draw_text(words,
                           speedups.teraflops ? ratio_text(*speedups.teraflops) + " TFLOP/s" : "Arithmetic",
                           speedups.teraflops ? Style{Font::strong} : faint()) +
                 px(6));
  if (!speedups.share_of_peak) return;
  const double share = *speedups.share_of_peak;
  draw_text(words, share_of_peak_text(share, *lab.plan->operation), muted(), Align::right);
  fill({track.min, {track.min.x + track.width() * static_cast<float>(std::min(share, 1.0)), track.max.y}},
       palette().gpu, px(3));
  tooltip(
      whole,
      fmt::format(
          "Trillions of multiplications and additions per second. A kernel of nothing but multiply-adds of floats reaches {} on this GPU.",
          ratio_text(lab.readings.timings.peak_gigaflops / 1e3)));
}

void explain_absence(Rect& area, const Snapshot& lab) {
  const Timings& timings = lab.readings.timings;
  std::optional<double> simd;
  if (!timings.cpu_plain.empty() && !timings.cpu_best.empty())
    simd = median(timings.cpu_plain) / median(timings.cpu_best);
  const Rect card = area.cut_top(px(48));
  fill(card, palette().card, px(9));
  tooltip(card, meaning_of("SIMD"));
  Rect inside = card.inset(px(11), 0);
  inside.cut_left(draw_text(inside, times(simd), {Font::large, palette().cpu}) + px(10));
  draw_text(inside, "SIMD over the plain loop", muted());
  area.cut_top(px(8));
  const Setup current = lab.setup();
  if (const auto pin = newest(
          lab.studies.history.pins,
          [&](const Setup& other) { return other.origin == Origin::gpu && other.same_launch(current); });
      pin && pin->correct) {
    draw_paragraph(
        area, fmt::format("{}: the kernel took {}.", pin->setup.label(), duration_text(pin->times.kernel)),
        {Font::small, palette().warning});
  } else if (timings.method == Method::emulated) {
    draw_paragraph(area, "No GPU speed-up is shown: an emulated time is a CPU time.",
                   {Font::small, palette().emulated});
  }
}

}  // namespace

void speed_panel(Frame& frame, Rect& area) {
  const Snapshot& lab = frame.lab;
  if (lab.plan->operation->is_filter()) {
    if (!lab.plan->on_gpu()) return;
    draw_heading(area, "BANDWIDTH");
    draw_bandwidth(area.cut_top(px(46)),
                   lab.result() != nullptr ? compare(*lab.result(), lab.readings.timings) : Speedups{},
                   lab.readings.timings);
    return;
  }
  const Rect note = draw_heading(area, "SPEED-UP");
  if (!lab.plan->on_gpu()) {
    explain_absence(area, lab);
    area.cut_top(px(8));
    return;
  }
  const Result* result = lab.result();
  const bool wrong = result != nullptr && result->outputs && !result->correct();
  draw_text(note, wrong ? "only for a right result" : "over SIMD on all cores", faint(), Align::right);
  const Speedups speedups = result != nullptr ? compare(*result, lab.readings.timings) : Speedups{};
  Rect cards = area.cut_top(px(86));
  draw_speedup(cards.cut_left(std::round((cards.width() - px(8)) / 2)), "Kernel alone",
               speedups.kernel_over_simd, speedups.kernel_over_plain);
  cards.cut_left(px(8));
  draw_speedup(cards, "With copies", speedups.round_trip_over_simd, speedups.round_trip_over_plain);
  area.cut_top(px(6));
  if (lab.plan->arithmetic() > 0) {
    draw_arithmetic(area.cut_top(px(46)), speedups, lab);
  } else {
    draw_bandwidth(area.cut_top(px(46)), speedups, lab.readings.timings);
  }
}

}  // namespace warpglass::gui
