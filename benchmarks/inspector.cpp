// How long the inspector takes at 3840x2160: for a launch that it has not seen, and for each pixel after
// that.
#include "app/wiring.hpp"
#include "core/media/picture.hpp"
#include "core/model/plan.hpp"

int main() {
  using namespace warpglass;
  const auto failure = attempt([] {
    const Services services = make_services();
    const Image picture = open_picture(Pattern::sample, Size{3840, 2160}).image;
    for (const Operation* operation : operations()) {
      if (!operation->takes_picture()) continue;
      for (const char* variant : {"textbook", "best"}) {
        const PlanPtr plan = make_plan({picture, operation->name, variant}, services);
        if (plan->refusal || plan->variant->spec.nested) continue;
        Samples times;
        for (int i = 1; i <= 21; ++i)
          times.push_back(clock_us([&] { plan->analyzer->inspect(*plan, {i * 97, i * 89}, {}); }) / 1e3);
        fmt::print("inspector, {} {}: first answer {:.0f} ms, then a median of {:.1f} ms\n", plan->job.op,
                   plan->job.variant, times[0], median(times));
      }
    }
  });
  if (failure) fmt::print(stderr, "{}\n", failure->message());
  return failure ? 1 : 0;
}
