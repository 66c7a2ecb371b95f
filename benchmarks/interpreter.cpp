// The interpreter with no observer, beside the g++ emulator, at 1920x1080. They take turns, so that both meet
// the same load on the machine.
#include "app/wiring.hpp"
#include "core/media/picture.hpp"
#include "core/model/plan.hpp"

int main(int argc, char** argv) {
  using namespace warpglass;
  const auto failure = attempt([&] {
    const std::array all{make_services("emulator"), make_child_services(false)};
    const Image picture = open_picture(Pattern::sample, Size{1920, 1080}).image;
    std::vector<std::string> names(argv + 1, argv + argc);
    if (names.empty())
      names = {"gray", "textbook", "transpose", "tiled", "blur", "textbook", "mandelbrot", "textbook"};
    for (std::size_t i = 0; i + 1 < names.size(); i += 2) {
      std::array<Samples, 2> times;
      for (std::size_t turn = 0; turn < 10; ++turn) {
        const PlanPtr plan = make_plan({picture, names[i], names[i + 1], "emulator"}, all[turn % 2]);
        times[turn % 2].push_back(median(plan->backend->time(*plan, Method::warm, {3, 15, 100'000}, {})) /
                                  1e3);
      }
      fmt::print("{} {}: emulator {:.1f} ms, interpreter {:.1f} ms, {:.2f} times as long\n", names[i],
                 names[i + 1], median(times[0]), median(times[1]), median(times[1]) / median(times[0]));
    }
  });
  if (failure) fmt::print(stderr, "{}\n", failure->message());
  return failure ? 1 : 0;
}
