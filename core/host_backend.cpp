#include "core/host_backend.hpp"

#include <algorithm>

#include "core/plan.hpp"
#include "core/verdict.hpp"

namespace warpglass {
namespace {

class GuardedOutput {
 public:
  explicit GuardedOutput(Size size)
      : guard_(guard_pixels(size)), count_(size.pixels()), pages_((count_ + 2 * guard_) * sizeof(Pixel)) {}

  [[nodiscard]] std::span<Pixel> all() const {
    return {static_cast<Pixel*>(pages_.data()), count_ + 2 * guard_};
  }
  [[nodiscard]] std::span<Pixel> pixels() const { return all().subspan(guard_, count_); }

 private:
  std::size_t guard_;
  std::size_t count_;
  PageBuffer pages_;
};

}  // namespace

void HostLauncher::begin(std::stop_token stop) {
  scratch_.rewind();
  stop_ = std::move(stop);
  stop_if_cancelled();
}

void HostLauncher::launch(const Pass& pass, void** /*arguments*/) {
  fail(Cause::failed, "The CPU back end cannot launch the kernel \"{}\".", pass.name);
}

Computed HostBackend::compute(const Plan& plan, Pixel poison, const std::stop_token& stop) {
  const GuardedOutput output(plan.output_size);
  std::ranges::fill(output.all(), poison);
  launcher_->begin(stop);
  plan.issue(*launcher_, plan.input.data(), output.pixels().data());
  Computed computed = strip_guards(output.all(), plan.output_size, poison);
  if (plan.variant->spec.nested) computed.take_child_launches(*launcher_->child_launches);
  return computed;
}

Samples HostBackend::time(const Plan& plan, Method /*method*/, const Effort& effort,
                          const std::stop_token& stop) {
  const GuardedOutput output(plan.output_size);
  return collect(effort, [&] {
    launcher_->begin(stop);
    return clock_us([&] { plan.issue(*launcher_, plan.input.data(), output.pixels().data()); });
  });
}

}  // namespace warpglass
