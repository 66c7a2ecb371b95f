#include "core/analysis/replay/export.hpp"

#include <algorithm>

#include "core/analysis/replay/lettering.hpp"
#include "core/analysis/replay/timeline.hpp"
#include "core/base/text.hpp"
#include "core/media/animation.hpp"

namespace warpglass {
namespace {

// Each SM is a process and each of its lanes a thread, because slices on one thread may not overlap.
void write_chrome_trace(const Replay& replay, OutputFile& file) {
  const Trace& trace = replay.trace();
  file.write(fmt::format(
      R"({{"displayTimeUnit":"ns","otherData":{{"job":{},"source":{},"simulated":{}}},"traceEvents":[)",
      json_text(trace.setup.title()), json_text(replay.provenance()), trace.simulated()));
  for (std::uint32_t sm = 0; sm < trace.schedule.multiprocessors; ++sm) {
    file.write(fmt::format(R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"SM {}{}"}}}})",
                           sm == 0 ? "\n" : ",\n", sm + 1, sm, trace.simulated() ? " (simulated)" : ""));
  }
  for (std::uint32_t i = 0; i < replay.runs().size(); ++i) {
    const BlockRun& run = replay.runs()[i];
    const std::uint32_t block = i * trace.schedule.every;
    const LaidOutLaunch& launch = trace.layout.launches[trace.layout.launch_of(block)];
    const Dim3 index = index_in(launch.grid, block - launch.first_block);
    file.write(
        ",\n" +
        fmt::format(
            R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"blockIdx":[{},{},{}]}}}})",
            json_text(launch.name), run.sm + 1, (run.sm + 1) * 100 + replay.lane_of(i), run.start / 1e3,
            (run.end - run.start) / 1e3, index.x, index.y, index.z));
  }
  file.write("\n]}\n");
}

class Projector {
 public:
  Projector(const Replay& replay, ReplayPictures pictures)
      : replay_(&replay),
        pictures_(std::move(pictures)),
        timeline_(paint_timeline(replay, TimelineRange::whole(replay), {width - 2 * margin, timeline_height},
                                 card)) {}

  Canvas draw(double ns) {
    Canvas frame({width, timeline_top + timeline_height + 30});
    std::ranges::fill(frame.pixels(), panel);
    draw_picture(frame, ns);
    const int playhead = static_cast<int>(ns / replay_->span_ns() * (timeline_.size().width - 1));
    for (int y = 0; y < timeline_height; ++y) {
      for (int x = 0; x < timeline_.size().width; ++x) {
        frame.row(timeline_top + y)[margin + x] =
            x == playhead ? ink : mixed(timeline_.row(y)[x], card, x > playhead ? 200 : 0);
      }
    }
    const Trace& trace = replay_->trace();
    letter(frame, {margin, 27}, trace.setup.title(), 16, ink);
    Setup source = trace.setup;
    source.recorded = true;
    letter(frame, {width - margin, 27}, source.label(), 14, trace.simulated() ? violet : blue, 1);
    const int foot = frame.size().height - 10;
    letter(frame, {margin, foot},
           fmt::format("A row for each of {} SMs; colour runs from {} to {}", trace.schedule.multiprocessors,
                       replay_->legend().first, replay_->legend().second),
           13, muted);
    letter(frame, {width - margin, foot},
           fmt::format("{} running, {} of {}", counted(replay_->running_at(ns), "block"),
                       nanoseconds_text(ns), nanoseconds_text(replay_->span_ns())),
           13, ink, 1);
    return frame;
  }

 private:
  static constexpr int width = 832;
  static constexpr int margin = 16;
  static constexpr Size stage{width - 2 * margin, 450};
  static constexpr int stage_top = 40;
  static constexpr int timeline_top = stage_top + stage.height + 8;
  static constexpr int timeline_height = 132;
  static constexpr Pixel panel{20, 24, 33, 255};
  static constexpr Pixel card{10, 12, 17, 255};
  static constexpr Pixel ink{235, 239, 246, 255};
  static constexpr Pixel muted{163, 174, 194, 255};
  static constexpr Pixel blue{69, 196, 245, 255};
  static constexpr Pixel violet{183, 155, 255, 255};

  void draw_picture(const Canvas& frame, double ns) {
    const Size size = ReplayPainter::size_at(*replay_, pictures_, ns);
    const double apart = std::max(static_cast<double>(size.width) / stage.width,
                                  static_cast<double>(size.height) / stage.height);
    const Canvas picture({std::max(1, static_cast<int>(size.width / apart)),
                          std::max(1, static_cast<int>(size.height / apart))});
    const Size fitted = picture.size();
    painter_.paint(*replay_, pictures_, {fitted, 0, 0, apart}, ns, std::nullopt, picture.pixels());
    for (int y = 0; y < fitted.height; ++y)
      std::copy_n(picture.row(y), fitted.width,
                  frame.row(stage_top + (stage.height - fitted.height) / 2 + y) + (width - fitted.width) / 2);
  }

  const Replay* replay_;
  ReplayPictures pictures_;
  ReplayPainter painter_;
  Canvas timeline_;
};

}  // namespace

ReplayPictures pictures_of(const Result& result) {
  const Plan& plan = *result.plan;
  if (plan.operation->takes_arrays() && result.outputs) {
    const std::vector<ArrayView> views = array_views_of(result);
    // Of several inputs, none lies under the output.
    return {plan.operation->inputs.size() == 1 ? views[0].picture() : Image(Canvas(views.back().size)),
            views.back().picture(), result.poison};
  }
  return {!plan.operation->reads_input ? result.outputs.picture() : plan.inputs.picture(),
          plan.operation->yields_picture() ? result.outputs.picture() : Image{}, result.poison};
}

bool exports_animation(const std::string& path) {
  return lower_case(path).ends_with(".gif") || lower_case(path).ends_with(".png");
}

void check_export_name(const std::string& path) {
  if (!exports_animation(path) && !lower_case(path).ends_with(".json"))
    fail(Cause::bad_request,
         "Cannot save \"{}\": end the name in .gif or .png for an animation, or .json for Perfetto.",
         printable(path));
}

void export_trace(const std::shared_ptr<const Trace>& trace, const ReplayPictures& pictures,
                  ColourBy colouring, const std::string& path, const Progress& progress) {
  check_export_name(path);
  const Replay replay(trace, colouring);
  write_file(path, [&](OutputFile& file) {
    if (!exports_animation(path)) {
      write_chrome_trace(replay, file);
      return;
    }
    constexpr int frames = 90;
    Projector projector(replay, pictures);
    const Animation animation{
        frames, 5, 120, [&](int frame) { return projector.draw(replay.span_ns() * (frame + 1) / frames); }};
    (lower_case(path).ends_with(".gif") ? encode_gif : encode_animated_png)(animation, file, progress);
  });
}

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) quoted.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
  return quoted + '"';
}

}  // namespace warpglass
