#include "app/cli/json.hpp"

#include <bit>
#include <cmath>

namespace warpglass::cli {
namespace {

constexpr std::size_t most_cells_in_json = 65'536;

Json percentile_json(const Samples& samples, double share) {
  if (samples.empty()) return nullptr;
  return std::round(percentile(samples, share) * 1000) / 1000;
}

}  // namespace

Json median_json(const Samples& samples) { return percentile_json(samples, 0.5); }

Json shape_json(Dim3 shape) { return Json::array({shape.x, shape.y, shape.z}); }

Json text_json(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json figure_json(double figure) { return figure > 0 ? Json(std::round(figure * 1000) / 1000) : Json(); }

Json job_json(const Plan& plan, const std::vector<Launch>& launches) {
  const Launch* launch = launches.empty() ? nullptr : launches.data();
  Json json;
  json["op"] = plan.job.op;
  json["variant"] = plan.job.variant;
  json["kind"] = kind_name(plan.variant->spec.kind);
  json["backend"] = plan.job.backend;
  json["device"] = plan.backend->info().device;
  json["width"] = plan.size.width;
  json["height"] = plan.size.height;
  json["settings"] = Json::object();
  for (const Setting& setting : plan.settings) json["settings"][setting.name] = setting.value;
  json["block"] = launch != nullptr ? shape_json(launch->block) : Json();
  json["grid"] = launch != nullptr ? shape_json(launch->grid) : Json();
  json["shmem"] = launch != nullptr ? Json(launch->shared_bytes) : Json();
  return json;
}

Json compiler_json(const Toolkit& toolkit) {
  return {{"nvcc", text_json(toolkit.nvcc)},
          {"version", text_json(toolkit.version)},
          {"host_compiler", text_json(toolkit.nvcc_host_cxx)},
          {"emulator_compiler", text_json(toolkit.cxx)},
          {"clang", text_json(toolkit.clang)},
          {"passed_over", toolkit.passed_over}};
}

Json result_json(const TimedResult& result) {
  const Plan& plan = *result.plan;
  const Timings& timings = result.timings;
  const Speedups speedups = compare(result, timings);
  const auto& bandwidth = speedups.gigabytes_per_second;
  Json json = job_json(result);
  json["correct"] = result.correct();
  json["compared"] = result.verdict.compared;
  json["max_error"] = result.verdict.max_error;
  json["unwritten"] = result.verdict.unwritten;
  json["wrong"] = result.verdict.wrong;
  json["stray_writes"] = result.verdict.stray_writes;
  json["values"] = nullptr;
  for (const auto& [name, value] : result.verdict.values) json["values"][name] = value;
  json["cells"] = nullptr;
  json["shape"] = plan.outputs.types()[0].shape;
  json["max_difference"] = plan.operation->yields_array() ? Json(result.verdict.max_difference) : Json();
  if (plan.operation->yields_array() && result.outputs && result.cells() <= most_cells_in_json) {
    for (std::size_t i = 0; i < result.cells(); ++i) {
      const std::optional<double> cell = result.cell(i);
      json["cells"].push_back(cell ? Json(*cell) : Json());
    }
  }
  json["outliers"] = result.verdict.outliers;
  json["child_launches"] = plan.variant->spec.nested ? Json(result.child_launches.size()) : Json();
  json["claimed_us"] = figure_json(result.claimed_us);
  json["prints"] = text_json(result.prints);
  json["method"] = method_name(timings.method);
  json["samples"] = timings.kernel.size();
  json["kernel_us"] = median_json(timings.kernel);
  json["kernel_p10_us"] = percentile_json(timings.kernel, 0.1);
  json["kernel_p90_us"] = percentile_json(timings.kernel, 0.9);
  json["empty_launch_us"] = median_json(timings.empty_launch);
  json["estimated_us"] = figure_json(result.estimated_us);
  json["transfer"] =
      plan.on_cuda()
          ? Json(transfer_name(timings.round_trip.pinning_failed ? Transfer::pageable : plan.job.transfer))
          : Json();
  json["upload_us"] = median_json(timings.round_trip.upload);
  json["download_us"] = median_json(timings.round_trip.download);
  json["round_trip_us"] = median_json(timings.round_trip.total);
  json["copy_us"] = median_json(timings.device_copy);
  json["gb_per_s"] = bandwidth ? Json(std::round(*bandwidth * 10) / 10) : Json();
  json["tflops"] = figure_json(speedups.teraflops.value_or(0));
  json["peak_tflops"] = figure_json(timings.peak_gigaflops / 1e3);
  json["cpu_plain_us"] = median_json(timings.cpu_plain);
  json["cpu_best_us"] = median_json(timings.cpu_best);
  return json;
}

void print_json(const Json& document) {
  fmt::print("{}\n", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warpglass::cli
