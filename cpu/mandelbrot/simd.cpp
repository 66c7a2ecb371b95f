// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/mandelbrot/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "core/base/parallel.hpp"
#include "core/operations/plane.hpp"
#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// As in a warp, the lanes that have escaped wait for the slowest.
void row(const Plane& plane, int y, int width, std::uint32_t* out) {
  const hn::ScalableTag<double> d;
  const auto ci = hn::Set(d, plane.top - y * plane.step);
  const int lanes = static_cast<int>(hn::Lanes(d));
  for (int x = 0; x < width; x += lanes) {
    const auto cr = hn::Add(hn::Set(d, plane.left), hn::Mul(hn::Iota(d, x), hn::Set(d, plane.step)));
    auto r = hn::Zero(d);
    auto i = r;
    auto steps = r;
    auto running = hn::Eq(r, r);
    for (int step = 0; step < plane.iterations; ++step) {
      running = hn::And(running, hn::Le(hn::Add(hn::Mul(r, r), hn::Mul(i, i)), hn::Set(d, 4)));
      if (hn::AllFalse(d, running)) break;
      steps = hn::Add(steps, hn::IfThenElseZero(running, hn::Set(d, 1)));
      const auto next = hn::Add(hn::Sub(hn::Mul(r, r), hn::Mul(i, i)), cr);
      i = hn::Add(hn::Mul(hn::Add(r, r), i), ci);
      r = next;
    }
    HWY_ALIGN double counts[HWY_MAX_BYTES / sizeof(double)];
    hn::Store(steps, d, counts);
    for (int lane = 0; lane < std::min(lanes, width - x); ++lane) {
      const auto count = static_cast<int>(counts[lane]);
      out[x + lane] = count == plane.iterations ? Plane::inside : plane.colours[count % Plane::shades];
    }
  }
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(row);

void mandelbrot(Launcher& host, const Work& work) {
  const Plane plane(work);
  // A row at a time, because rows differ so much in cost.
  parallel_for(static_cast<std::size_t>(work.height), 1, [&](std::size_t y, std::size_t /*end*/) {
    host.stop_if_cancelled();
    HWY_DYNAMIC_DISPATCH(row)(plane, static_cast<int>(y), work.width, output_row(work, static_cast<int>(y)));
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Rows go to whichever core is free, several pixels at once.", mandelbrot);

}  // namespace
}  // namespace warpglass
#endif
