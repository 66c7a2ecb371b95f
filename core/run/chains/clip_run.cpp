#include "core/run/chains/clip_run.hpp"

#include <future>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

Image opaque(const Result& result) {
  const Image& output = result.outputs.picture();
  std::uint8_t all = 255;
  for (const Pixel pixel : output.pixels()) all &= pixel.a;
  if (all == 255) return output;
  Canvas canvas(output.size());
  std::ranges::transform(output.pixels(), canvas.data(), [&](Pixel p) {
    const auto over_white = [&](int level) {
      return static_cast<std::uint8_t>(255 - (255 - level) * p.a / 255);
    };
    return p == result.poison ? Pixel{0, 0, 0, 255}
                              : Pixel{over_white(p.r), over_white(p.g), over_white(p.b), 255};
  });
  return Image(std::move(canvas));
}

}  // namespace

void SampledVerdict::add(const ChainRun& judged, double frame_seconds) {
  ++checked;
  if (!correct()) return;
  const auto wrong = std::ranges::find(judged.stages, false, &Result::correct);
  result = wrong != judged.stages.end() ? *wrong : judged.stages.back();
  seconds = frame_seconds;
}

std::string SampledVerdict::text(std::size_t frames) const {
  if (!result) return "The first frame is being checked.";
  const std::string sample =
      fmt::format("Only a sample is checked: {} of {}", grouped(static_cast<double>(checked)),
                  counted(static_cast<double>(std::max(frames, checked)), "frame"));
  if (!correct())
    return fmt::format("{} at {}: {} {}.", result->plan->job.op, clock_text(seconds),
                       verdict_text(result->verdict, *result->plan->operation), sample);
  return sample + (result->verdict.compared
                       ? ". They match the plain loop on the CPU."
                       : ". A filter has no reference, but it wrote every pixel of them.");
}

ClipRun run_clip(const Services& services, const Chain& chain, const Clip& clip, Size size,
                 const std::string& path, const Progress& progress, const std::function<bool()>& is_enough) {
  const Operation& operation = operation_for(chain.back());
  if (!operation.yields_picture() || !operation.takes_picture())
    fail(Cause::bad_request, "{} makes no picture of a frame, so it cannot be saved as a video.",
         operation.name);
  ClipRun done;
  ChainRunner runner(services, chain);
  // Checks run beside the conversion, and take no more than a tenth of one core.
  std::future<double> next_check;
  double check_due_us = 0;
  const auto change = [&](const Image& frame, FrameTime time) {
    if (next_check.valid() && next_check.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      check_due_us = next_check.get();
    const bool checks = !next_check.valid() && now_us() >= check_due_us;
    const ChainRun run =
        runner.run(frame, time.start, checks ? std::nullopt : std::optional(chain.size() - 1), progress.stop);
    if (checks) {
      next_check = std::async(std::launch::async, [&, sample = run, time]() mutable {
        const double took_us = clock_us([&] { judge_stages(sample, services, progress.stop); });
        done.verdict.add(sample, time.start);
        return now_us() + 9 * took_us;
      });
    }
    return opaque(run.stages.back());
  };
  done.took_us =
      clock_us([&] { done.conversion = convert_clip(clip, size, path, change, progress, is_enough); });
  if (next_check.valid()) next_check.get();
  return done;
}

}  // namespace warpglass
