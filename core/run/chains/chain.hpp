// Operations one after another, each on the picture that the one before has made.
#pragma once

#include "core/model/pipeline.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

// The stages have no pictures. A single job is a chain of one stage.
using Chain = std::vector<RunRequest>;

inline constexpr std::size_t most_stages = 8;

bool can_be_stage(const Operation& operation);
// Fails, with the cause, on too many stages, or on one that does not make a picture from a picture.
void check_chain(const Chain& chain);
// On that back end, with `textbook` if its variant does not run there. If nothing of it does, as it was.
RunRequest moved_to(RunRequest stage, const std::string& backend);
// With the threaded SIMD baselines. Fails on a filter, which has none.
Chain on_the_cpu(Chain chain);

struct ChainRun {
  // Only those that were wanted are sure to have outputs, and a plan with their real input.
  std::vector<Result> stages{};
  std::vector<double> kernel_us{};
  double upload_us = 0;
  double download_us = 0;

  [[nodiscard]] double kernels_us() const;
};

// Runs a chain on frame after frame, on the calling thread. Throws Failure.
class ChainRunner {
 public:
  ChainRunner(const Services& services, Chain chain) : services_(&services), chain_(std::move(chain)) {}

  // Without `only`, every stage's output is kept. A filter that moves gets the seconds, if there are any.
  ChainRun run(const Image& frame, std::optional<double> seconds, std::optional<std::size_t> only,
               const std::stop_token& stop);
  // For each frame of many, copies included. Zero unless all of the chain is in this process's GPU memory.
  double frame_us(const Image& frame, ChainSwitches switches);

 private:
  // Stages that share a pipeline, or one stage that has none.
  struct Segment {
    std::size_t first;
    std::size_t count;
    std::shared_ptr<Pipeline> pipeline{};
  };

  void prepare(const Image& frame);
  [[nodiscard]] PlanPtr plan_on(std::size_t stage, const Image& input, std::optional<double> seconds) const;

  const Services* services_;
  Chain chain_;
  std::vector<PlanPtr> plans_;
  std::vector<Segment> segments_;
};

// Gives each stage its verdict, against the plain loop on that stage's own input. It needs every output.
void judge_stages(ChainRun& run, const Services& services, const std::stop_token& stop);

}  // namespace warpglass
