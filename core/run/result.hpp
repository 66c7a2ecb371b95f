#pragma once

#include <optional>

#include "core/model/array_view.hpp"
#include "core/model/plan.hpp"
#include "core/operations/pixels.hpp"
#include "core/run/verdict.hpp"

namespace warpglass {

// Any of these is empty where it does not apply or has not been measured.
struct Timings {
  Method method = Method::warm;
  Samples kernel;
  RoundTrip round_trip;
  Samples device_copy;
  Samples cpu_plain;
  Samples cpu_best;
  Samples empty_launch;
  double peak_gigaflops = 0;  // of floats, where arithmetic limits the operation
};

struct Result {
  PlanPtr plan;
  // When set, there are no outputs and no verdict.
  std::optional<Failure> failure{};
  BufferSet outputs{};
  Pixel poison{};  // what their unwritten words hold
  Verdict verdict{};
  // Where the plan cannot know them: those that a child process made.
  std::vector<Launch> reported_launches{};
  std::string prints{};
  std::vector<ChildLaunches::Tile> child_launches{};
  double claimed_us = 0;
  std::shared_ptr<const Rerun> rerun{};

  [[nodiscard]] bool correct() const { return !failure && verdict.correct(); }
  [[nodiscard]] const std::vector<Launch>& launches() const {
    return reported_launches.empty() ? plan->launches : reported_launches;
  }
  // An element of the first output, which is no picture. Nothing if it was never written.
  [[nodiscard]] std::optional<double> cell(std::size_t index) const;
  [[nodiscard]] std::size_t cells() const { return outputs ? outputs.first().type().count() : 0; }
};

// For a command, which times a result once. The window's times keep changing, and are in its Readings.
struct TimedResult : Result {
  Timings timings{};
  // For a real GPU, of a job that the emulator has run. Zero for none.
  double estimated_us = 0;
  std::string estimate_label{};
};

// The output, with unwritten pixels made transparent.
Image output_to_save(const Result& result);
// A picture or an array, whichever the operation yields.
void save_output(const Result& result, const std::string& path, const Progress& progress = {});

// Of an array operation: a heat map for each input buffer, and last for the output. It reads every cell.
std::vector<ArrayView> array_views_of(const Result& result);

// The input and the output that belong to a pixel of the output, or of the input where the output is no
// picture: four channels or one number each, and none for what was never written.
std::pair<std::vector<double>, std::vector<double>> values_at(const Result& result, PixelAt at);

// How a plan is timed when `wanted` is asked for: only a GPU runs cold, and an emulator is always labelled.
Method method_for(const Plan& plan, Method wanted);

// What follows from the medians. Speed-ups exist only for a right result on a real GPU.
struct Speedups {
  std::optional<double> kernel_over_plain;
  std::optional<double> kernel_over_simd;
  std::optional<double> round_trip_over_plain;
  std::optional<double> round_trip_over_simd;
  std::optional<double> gigabytes_per_second;
  std::optional<double> share_of_copy;  // of the device copy's GB/s
  std::optional<double> teraflops;
  std::optional<double> share_of_peak;
};

Speedups compare(const Result& result, const Timings& timings);
// "62% of the measured peak"
std::string share_of_peak_text(double share, const Operation& operation);

// For a trap with a race whose output is right.
inline constexpr const char* harmless_race_text =
    "This run is right by chance. The kernel has a race, and its threads ran in a harmless order. Another size, block or back end may show the damage.";

}  // namespace warpglass
