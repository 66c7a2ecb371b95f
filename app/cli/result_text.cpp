#include "app/cli/result_text.hpp"

#include <ranges>

#include "core/analysis/performance_text.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::cli {
namespace {

void print_time(std::string_view label, const Samples& samples, const std::string& note = {}) {
  if (samples.empty()) return;
  fmt::print("  {:<22}{:>9}   {} to {}, {}{}\n", label, duration_text(median(samples)),
             duration_text(percentile(samples, 0.1)), duration_text(percentile(samples, 0.9)),
             counted(static_cast<double>(samples.size()), "run"), note.empty() ? "" : "; " + note);
}

void print_cells(const Result& result) {
  const std::size_t shown =
      std::min<std::size_t>(result.cells(), result.plan->operation->takes_arrays() ? 8 : 64);
  for (std::size_t i = 0; i < shown; ++i) {
    const std::optional<double> cell = result.cell(i);
    fmt::print(" {:>{}}{}", cell ? fmt::format("{:g}", *cell) : "-",
               result.plan->operation->takes_arrays() ? 11 : 7, i % 8 == 7 || i + 1 == shown ? "\n" : "");
  }
  if (shown < result.cells())
    fmt::print("  and {} more\n", grouped(static_cast<double>(result.cells() - shown)));
}

void print_speedups(std::string_view label, std::optional<double> plain, std::optional<double> simd) {
  if (simd)
    fmt::print("  {:<22}{}{}x SIMD\n", label, plain ? ratio_text(*plain) + "x the plain loop, " : "",
               ratio_text(*simd));
}

}  // namespace

std::string job_title(const Plan& plan, bool with_variant) {
  std::string title = plan.job.op + (with_variant ? " " + plan.job.variant : "");
  for (const Setting& setting : plan.settings) title += fmt::format(", {} {}", setting.name, setting.value);
  if (!plan.job.arrays.empty()) title += ", " + arrays_text(plan.job.arrays);
  if (plan.operation->takes_arrays() && !plan.operation->uses_picture())
    return fmt::format("{}, on {}", title, plan.backend->info().device);
  return fmt::format("{}, {}, on {}", title, size_text(plan.size), plan.backend->info().device);
}

std::string compiler_text(const Toolkit& toolkit) {
  if (toolkit.nvcc.empty()) return "There is no CUDA compiler. `warpglass setup` downloads one.";
  return printable(fmt::format("CUDA {}: {}, with {}", toolkit.version, toolkit.nvcc, toolkit.nvcc_host_cxx));
}

void print_result(const TimedResult& result) {
  const Plan& plan = *result.plan;
  const Timings& timings = result.timings;
  fmt::print("{}\n", job_title(plan, true));
  constexpr std::size_t launches_shown = 4;
  for (const Launch& launch :
       std::span(result.launches()).first(std::min(result.launches().size(), launches_shown))) {
    fmt::print("  {}  {}\n", named_launch_text(plan, launch), counted(launch.threads(), "thread"));
  }
  if (result.launches().size() > launches_shown)
    fmt::print("  and so on: {} launches in all\n", result.launches().size());
  for (const auto line : std::views::split(result.prints, '\n')) {
    if (!line.empty()) fmt::print("  printed: {}\n", printable({line.begin(), line.end()}));
  }
  if (plan.operation->yields_array()) print_cells(result);
  fmt::print("{}. {}\n", verdict_title(result.verdict), verdict_text(result.verdict, *plan.operation));
  if (const std::string_view fix = plan.variant->spec.fix; !fix.empty())
    fmt::print("This is a trap. {} Its fix is {}.\n", plan.variant->spec.lesson, fix);
  if (plan.variant->spec.races && result.correct()) fmt::print("{}\n", harmless_race_text);
  if (result.claimed_us > 0) fmt::print("Its own stopwatch says {}.\n", duration_text(result.claimed_us));

  fmt::print("Median times, then the 10th to 90th percentile:\n");
  print_time("CPU, plain loop", timings.cpu_plain);
  if (!plan.operation->is_filter() && !plan.times_plain_loop())
    fmt::print("  {:<22}not timed: it is too slow at this size\n", "CPU, plain loop");
  print_time("CPU, SIMD, all cores", timings.cpu_best);
  if (!plan.on_gpu()) {
    const bool emulated = timings.method == Method::emulated;
    print_time(emulated ? "Emulated kernel" : "This variant", timings.kernel,
               emulated ? "a CPU time, not a GPU's" : "");
    return;
  }
  const RoundTrip& trip = timings.round_trip;
  if (!trip.total.empty()) {
    print_time("GPU with copies", trip.total,
               fmt::format("{}, upload {}, download {}",
                           trip.pinning_failed
                               ? "pageable, because pinning failed"
                               : transfer_name(plan.on_cuda() ? plan.job.transfer : Transfer::pageable),
                           duration_text(median(trip.upload)), duration_text(median(trip.download))));
  }
  print_time("GPU kernel", timings.kernel, method_name(timings.method));
  if (!timings.empty_launch.empty())
    fmt::print("  {:<22}{}\n", "", empty_launch_text(median(timings.empty_launch), median(timings.kernel)));
  print_time("Device copy", timings.device_copy, method_name(timings.method));

  const Speedups speedups = compare(result, timings);
  if (!speedups.gigabytes_per_second) return;
  fmt::print("Speed:\n");
  print_speedups("Kernel alone", speedups.kernel_over_plain, speedups.kernel_over_simd);
  print_speedups("With copies", speedups.round_trip_over_plain, speedups.round_trip_over_simd);
  if (speedups.teraflops && speedups.share_of_peak) {
    fmt::print("  {:<22}{} TFLOP/s, {}\n", "Arithmetic", ratio_text(*speedups.teraflops),
               share_of_peak_text(*speedups.share_of_peak, *plan.operation));
  } else if (speedups.share_of_copy) {
    fmt::print("  {:<22}{} GB/s, {:.0f}% of a device copy\n", "Bandwidth",
               ratio_text(*speedups.gigabytes_per_second), *speedups.share_of_copy * 100);
  }
}

}  // namespace warpglass::cli
