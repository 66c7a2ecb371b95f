#pragma once

#include <optional>

#include "core/ops/pixels.hpp"
#include "core/plan.hpp"
#include "core/verdict.hpp"

namespace warpglass {

// Any of these is empty where it does not apply or has not been measured.
struct Timings {
  Method method = Method::warm;
  Samples kernel;
  RoundTrip round_trip;
  Samples device_copy;
  Samples cpu_plain;
  Samples cpu_best;
};

struct Result {
  PlanPtr plan;
  // When set, there is no output and no verdict.
  std::optional<Failure> failure{};
  Image output{};
  Pixel poison{};  // what the output's unwritten pixels hold
  Verdict verdict{};
  // Of the input, then of the output if that is a picture; only for operations that show them.
  std::vector<Histogram> histograms{};
  Timings timings{};
  std::vector<Pass> passes{};  // as launched
  std::string prints{};
  std::vector<ChildLaunches::Tile> child_launches{};
  double claimed_us = 0;

  [[nodiscard]] bool correct() const { return !failure && verdict.correct(); }
};

// The output, with unwritten pixels made transparent.
Image output_to_save(const Result& result);

// The input and the output that belong to a pixel of the output, or of the input where the output is no
// picture: four channels or one number each, and none for what was never written.
std::pair<std::vector<double>, std::vector<double>> values_at(const Result& result, PixelAt at);
// The float in a cell, with all its digits.
std::string cell_text(Pixel cell);

// How a plan is timed when `wanted` is asked for: only a GPU runs cold, and an emulator is always labelled.
Method method_for(const Plan& plan, Method wanted);

// What follows from the medians. Speed-ups exist only for a right result on a real GPU.
struct Comparison {
  std::optional<double> kernel_over_plain;
  std::optional<double> kernel_over_simd;
  std::optional<double> round_trip_over_plain;
  std::optional<double> round_trip_over_simd;
  std::optional<double> gigabytes_per_second;
  std::optional<double> share_of_copy;  // of the device copy's GB/s
};

Comparison compare(const Result& result, const Timings& timings);

}  // namespace warpglass
