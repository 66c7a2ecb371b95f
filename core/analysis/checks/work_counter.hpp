#pragma once

#include "core/model/exercise.hpp"
#include "core/model/observer.hpp"
#include "core/model/plan.hpp"

namespace warpglass {

// What an exercise can limit. It watches the debug build, so the counts follow the source, and not an
// optimiser.
class WorkCounter final : public Observer {
 public:
  explicit WorkCounter(const Plan& plan) : plan_(&plan) {}

  void count_launch() { ++at(Count::launches); }
  // In the order of Count.
  [[nodiscard]] std::vector<double> counts() const;

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  double& at(Count what) { return counts_[static_cast<std::size_t>(what)]; }
  [[nodiscard]] std::size_t cell_bytes(const Access& access) const;

  const Plan* plan_;
  std::array<double, names_of(Count{}).size()> counts_{};
  double bytes_used_ = 0;
  double sector_bytes_ = 0;
};

}  // namespace warpglass
