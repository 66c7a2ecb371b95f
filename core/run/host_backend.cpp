#include "core/run/host_backend.hpp"

#include <algorithm>

#include "core/model/plan.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {

void HostLauncher::begin(std::stop_token stop) {
  scratch_.rewind();
  stop_ = std::move(stop);
  stop_if_cancelled();
}

void HostLauncher::launch(const Launch& launch, void** /*arguments*/) {
  fail(Cause::failed, "The CPU back end cannot launch the kernel \"{}\".", launch.name);
}

Computed HostBackend::compute(const Plan& plan, Pixel poison, const std::stop_token& stop) {
  const PageBuffer pages(guarded_words(plan) * sizeof(Pixel));
  auto* guarded = static_cast<Pixel*>(pages.data());
  std::fill_n(guarded, guarded_words(plan), poison);
  launcher_->begin(stop);
  plan.issue(*launcher_, plan.inputs.data(), guarded + guard_words(plan));
  Computed computed = strip_guards(guarded, plan, poison);
  if (plan.variant->spec.nested) computed.take_child_launches(*launcher_->child_launches);
  return computed;
}

Samples HostBackend::time(const Plan& plan, Method /*method*/, const Effort& effort,
                          const std::stop_token& stop) {
  // At the same place in its pages as when it was checked.
  const PageBuffer pages(guarded_words(plan) * sizeof(Pixel));
  return collect(effort, [&] {
    launcher_->begin(stop);
    return clock_us([&] {
      plan.issue(*launcher_, plan.inputs.data(), static_cast<Pixel*>(pages.data()) + guard_words(plan));
    });
  });
}

}  // namespace warpglass
