#pragma once

#include "core/analysis/setup.hpp"
#include "core/media/picture.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

// Medians in microseconds; zero where there is none.
struct Medians {
  double cpu_plain = 0;
  double cpu_best = 0;
  double round_trip = 0;
  double kernel = 0;
};

struct Timings;
Medians medians_of(const Timings& timings);

struct ScalingPoint {
  Size size;
  bool measured = false;
  Medians times{};     // a wrong result has only the CPU's
  std::string note{};  // why the variant has no time
  double estimated_us = 0;
};

struct Scaling {
  Setup setup;
  std::vector<ScalingPoint> points;
  std::string estimate_label{};  // set if the emulator has run it, and the points have estimates
  std::string unit = "pixel";    // what its sizes count

  [[nodiscard]] std::size_t done() const;
  // The pixels from which a real GPU's series beats the CPU's at every measured size, between two
  // measurements on log scales. Zero if it always does, and nothing if it does not in the end.
  [[nodiscard]] std::optional<double> crossover(double Medians::* gpu, double Medians::* cpu) const;
  // A sentence or two on the crossovers.
  [[nodiscard]] std::string summary() const;
};

// From a few pixels to 8K, in the picture's own shape.
Scaling start_scaling(const Plan& plan);

// Drops the larger sizes once this one shows that they would take too long or not fit.
void measure_size(Scaling& scaling, std::size_t index, const Plan& plan, const Picture& picture,
                  const Services& services, const GpuModel* model, const std::stop_token& stop);

}  // namespace warpglass
