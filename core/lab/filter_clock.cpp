#include "core/lab/filter_clock.hpp"

#include <cmath>

#include "core/model/filter.hpp"

namespace warpglass {
namespace {

double time_of(const Plan& plan) { return plan.work(nullptr, nullptr).setting(time_setting); }

}  // namespace

std::optional<double> FilterClock::seconds() const {
  if (!zero_us_) return std::nullopt;
  return std::round((now_us() - *zero_us_) / 1e3) / 1e3;
}

void FilterClock::update() {
  const Result* result = state_->result();
  const bool failed = result != nullptr && result->failure;
  // A new draft starts from its own time.
  const bool runs = state_->time_runs() && !failed && !state_->editor.run_text.empty();
  if (runs && !zero_us_) zero_us_ = now_us() - 1e6 * time_of(*state_->plan);
  if (!runs) zero_us_.reset();
  requests_->set_time(seconds());
  if (const auto frame = state_->readings.frame;
      !runs && frame && frame->plan->variant == state_->plan->variant)
    requests_->apply(command::SetSetting{time_setting, time_of(*frame->plan)});
}

}  // namespace warpglass
