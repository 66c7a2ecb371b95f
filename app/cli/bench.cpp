#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"
#include "core/run/runner.hpp"

namespace warpglass::cli {
namespace {

using Results = std::vector<TimedResult>;

// A variant that cannot take the job costs its row, and nothing else.
bool was_skipped(const TimedResult& result) {
  const Cause cause = result.failure ? result.failure->cause() : Cause::failed;
  return cause == Cause::too_slow || cause == Cause::invalid_launch || cause == Cause::unavailable;
}

// Every row measures the copy again, so all of them together span the whole run.
Samples device_copies(const Results& results) {
  Samples all;
  for (const TimedResult& result : results) {
    all.insert(all.end(), result.timings.device_copy.begin(), result.timings.device_copy.end());
  }
  return all;
}

Json bench_json(const Results& results) {
  Json json;
  json["device"] = results.front().plan->backend->info().device;
  json["copy_us"] = median_json(device_copies(results));
  json["results"] = Json::array();
  json["skipped"] = Json::array();
  for (const TimedResult& result : results) {
    if (result.failure) {
      Json& entry = json["skipped"].emplace_back();
      entry["variant"] = result.plan->job.variant;
      entry["reason"] = result.failure->message();
    } else {
      json["results"].push_back(result_json(result));
    }
  }
  return json;
}

void print_csv(const Results& results) {
  constexpr std::array fields{
      "op",           "variant",     "kind",         "backend",   "device",        "width",
      "height",       "method",      "correct",      "kernel_us", "kernel_p10_us", "kernel_p90_us",
      "copy_us",      "gb_per_s",    "transfer",     "upload_us", "download_us",   "round_trip_us",
      "cpu_plain_us", "cpu_best_us", "estimated_us", "tflops"};
  fmt::print("{}\n", joined({fields.begin(), fields.end()}, ","));
  for (const TimedResult& result : results) {
    if (result.failure) {
      say(fmt::format("{} was not run. {}", result.plan->job.variant, result.failure->message()));
      continue;
    }
    const Json json = result_json(result);
    std::vector<std::string> cells;
    for (const char* field : fields) {
      const Json& value = json.at(field);
      cells.push_back(value.is_string() ? csv_text(value.get<std::string>()) : value.dump());
      if (value.is_null()) cells.back().clear();
    }
    fmt::print("{}\n", joined(cells, ","));
  }
}

void print_row(std::string_view name, const Samples& samples, const Samples& copy,
               std::string_view rest = {}) {
  if (samples.empty()) return;
  const double spread = (percentile(samples, 0.9) - percentile(samples, 0.1)) / median(samples);
  fmt::print("{:<22}{:>9}{:>8.1f}%{:>9}{}\n", name, duration_text(median(samples)), spread * 100,
             copy.empty() ? "-" : ratio_text(median(samples) / median(copy)), rest);
}

// They come first and apart, since they rank the rungs as a GPU would and the emulator's times do not.
void print_estimates(const Results& results) {
  double last_us = 0;
  for (const TimedResult& result : results) {
    if (result.estimated_us == 0) continue;
    if (last_us == 0)
      fmt::print("{}; cold\n{:<22}{:>9}{:>9}\n", result.estimate_label, "variant", "estimate", "gain");
    fmt::print("{:<22}{:>9}{:>9}\n", result.plan->job.variant, estimate_text(result.estimated_us),
               last_us > 0 ? ratio_text(last_us / result.estimated_us) + "x" : "-");
    last_us = result.estimated_us;
  }
  if (last_us > 0) fmt::print("\n");
}

void print_table(const Results& results, const TimedResult& measured) {
  const Samples copy = device_copies(results);
  fmt::print("{}; {}\n", job_title(*measured.plan, false),
             measured.timings.method == Method::emulated ? "emulated: CPU times, not a GPU's"
                                                         : method_name(measured.timings.method));
  fmt::print("{:<22}{:>9}{:>9}{:>9}{:>8}{:>8}  {}\n", "variant", "median", "spread", "x copy",
             measured.plan->arithmetic() > 0 ? "TFLOP/s" : "GB/s", "gain", "verdict");
  double last_rung_us = 0;
  for (const TimedResult& result : results) {
    const std::string& name = result.plan->job.variant;
    if (result.failure) {
      fmt::print("{:<22}not run. {}\n", name, result.failure->message());
      continue;
    }
    const Speedups speedups = compare(result, result.timings);
    const auto& rate = speedups.teraflops ? speedups.teraflops : speedups.gigabytes_per_second;
    std::string gain = kind_name(result.plan->variant->spec.kind);
    if (result.plan->variant->spec.kind == Kind::rung) {
      const double before = std::exchange(last_rung_us, result.correct() ? median(result.timings.kernel) : 0);
      gain = before > 0 && last_rung_us > 0 ? ratio_text(before / last_rung_us) + "x" : "-";
    }
    print_row(
        name, result.timings.kernel, copy,
        fmt::format("{:>8} {:>7}  {}", rate ? ratio_text(*rate) : "-", gain, verdict_title(result.verdict)));
  }
  print_row("device copy", copy, copy);
  if (measured.plan->job.backend == "cpu") return;
  print_row("CPU, plain loop", measured.timings.cpu_plain, copy);
  print_row("CPU, SIMD, all cores", measured.timings.cpu_best, copy);
}

}  // namespace

ExitStatus bench_command(const Arguments& args) {
  const CommandContext context(args);
  const Services& services = context.services;
  RunRequest job = context.plan()->job;
  std::vector<std::string> names;
  for (const Variant* variant : variants_for(job)) {
    if (args.variant_given ? variant->name == job.variant : variant->spec.kind != Kind::trap)
      names.push_back(variant->name);
  }

  Runner runner(services);
  Results results;
  ExitStatus status = right;
  for (const std::string& name : names) {
    say(fmt::format("timing {} ({} of {})", name, results.size() + 1, names.size()));
    job.variant = name;
    TimedResult& result =
        results.emplace_back(runner.run(make_plan(job, services), Method::cold, args.effort()));
    if (result.plan->operation->yields_picture() || result.cells() > 1U << 16U) result.outputs = {};
    if (const auto estimate = result.correct() ? estimate_of(result.plan, context.model, {}) : std::nullopt) {
      result.estimated_us = estimate->us;
      result.estimate_label = estimate->label();
    }
    if (!result.correct() && !was_skipped(result))
      status = std::max(status, result.failure ? backend_failed : wrong);
  }

  const auto measured =
      std::ranges::find_if(results, [](const TimedResult& result) { return !result.failure; });
  if (measured == results.end()) return status_of(results.back());
  if (args.json) {
    print_json(bench_json(results));
  } else if (args.csv) {
    print_csv(results);
  } else {
    print_estimates(results);
    print_table(results, *measured);
  }
  return status;
}

}  // namespace warpglass::cli
