#include "core/documents/lessons/figures.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/experiment.hpp"
#include "core/run/platforms.hpp"

namespace warpglass {
namespace {

using enum FigureKind::Source;

template <std::size_t Index>
double host_step(Experiment& run) {
  return run.host_step_us(Index);
}

template <std::size_t Verdict::* Count>
double from_verdict(Experiment& run) {
  return static_cast<double>(run.result().verdict.*Count);
}

double pixels(Experiment& run) { return static_cast<double>(run.plan().size.pixels()); }

constexpr auto kinds = std::to_array<FigureKind>({
    {"kernel", gpu, duration_text, [](Experiment& run) { return run.kernel_us(); }, nullptr,
     [](Experiment& run) { return run.estimated_us(); }},
    {"upload", gpu, duration_text, [](Experiment& run) { return run.trip_us(&RoundTrip::upload); }},
    {"download", gpu, duration_text, [](Experiment& run) { return run.trip_us(&RoundTrip::download); }},
    {"round_trip", gpu, duration_text, [](Experiment& run) { return run.trip_us(&RoundTrip::total); }},
    {"device_copy", gpu, duration_text, [](Experiment& run) { return run.device_copy_us(); }, nullptr,
     [](Experiment& run) {
       return 2 * static_cast<double>(run.plan().inputs.bytes()) /
              (0.9e3 * gpu_models()[0].gigabytes_per_second);
     }},
    {"claimed", gpu, duration_text, [](Experiment& run) { return run.result().claimed_us; }},
    {"host_allocate", gpu, duration_text, host_step<0>},
    {"host_device_allocate", gpu, duration_text, host_step<1>},
    {"host_upload", gpu, duration_text, host_step<2>},
    {"host_launch", gpu, duration_text, host_step<3>},
    {"host_download", gpu, duration_text, host_step<4>},
    {"host_free", gpu, duration_text, host_step<5>},
    {"sms", gpu, grouped, [](Experiment& run) -> double { return run.plan().multiprocessors; }, nullptr,
     [](Experiment& /*run*/) -> double { return gpu_models()[0].multiprocessors; }},
    {"resident_threads", gpu, grouped,
     [](Experiment& run) -> double {
       return run.plan().multiprocessors * run.plan().backend->info().model.value_or(GpuModel{}).threads;
     },
     nullptr,
     [](Experiment& /*run*/) -> double { return gpu_models()[0].multiprocessors * gpu_models()[0].threads; }},
    {"cpu_plain", cpu, duration_text, [](Experiment& run) { return run.cpu_us("plain"); }},
    {"cpu_simd", cpu, duration_text, [](Experiment& run) { return run.cpu_us("best"); }},
    {"cpu_threads", cpu, grouped, [](Experiment& /*run*/) { return static_cast<double>(thread_count()); }},
    {"pixels", counted_here, grouped, pixels},
    {"threads", counted_here, grouped, [](Experiment& run) { return run.launch().threads(); }},
    {"spare_threads", counted_here, grouped,
     [](Experiment& run) { return std::max(0.0, run.launch().threads() - pixels(run)); }},
    {"blocks", counted_here, grouped, [](Experiment& run) { return run.launch().grid.count(); }},
    {"grid_x", counted_here, grouped, [](Experiment& run) -> double { return run.launch().grid.x; }},
    {"grid_y", counted_here, grouped, [](Experiment& run) -> double { return run.launch().grid.y; }},
    {"unwritten", counted_here, grouped, from_verdict<&Verdict::unwritten>},
    {"wrong", counted_here, grouped, from_verdict<&Verdict::wrong>},
    {"stray_writes", counted_here, grouped, from_verdict<&Verdict::stray_writes>},
    {"child_launches", counted_here, grouped,
     [](Experiment& run) { return static_cast<double>(run.result().child_launches.size()); }},
    {"sector_use", counted_here, percent_text, [](Experiment& run) { return run.why().cost.sector_use(); }},
    {"idle_lanes", counted_here, percent_text, [](Experiment& run) { return run.idle_lanes(); }},
    {"lines", counted_here, grouped, nullptr,
     [](const JobWords& words) -> double {
       return lines_of_code(words.variant().source(words.job().backend));
     }},
});

class Bench {
 public:
  Bench(const Services& services, Picture picture, Progress progress)
      : runner_(services), pictures_{std::move(picture)}, progress_(std::move(progress)) {}

  // Stops at the first that fails, and returns why.
  std::optional<Failure> measure(const std::vector<Figure>& figures, Measured& into) {
    auto failure = attempt([&] {
      // Before any time is spent on the others.
      for (const Figure& figure : figures) {
        if (figure.kind->source == gpu) check_has_gpu(figure.job.job());
      }
      for (const Figure& figure : figures) {
        if (into.value(figure)) continue;
        const FigureKind& kind = *figure.kind;
        into.values[figure.key()] = kind.read != nullptr
                                        ? kind.read(figure.job)
                                        : kind.measure(experiment(figure.job, !figure.timed()));
      }
    });
    if (failure && (failure->cause() == Cause::cancelled || failure->cause() == Cause::device_lost))
      throw Failure(*failure);
    return failure;
  }

  // The CPU's figures are still measured. Returns whether every figure has a value.
  bool estimate(const std::vector<Figure>& figures, Measured& into) {
    const auto has_no_estimate = [](const Figure& figure) {
      return figure.kind->source == gpu && figure.kind->estimate == nullptr;
    };
    if (std::ranges::any_of(figures, has_no_estimate)) return false;
    const auto failure = attempt([&] {
      for (const Figure& figure : figures) {
        Experiment& run = experiment(figure.job, true);
        into.values[figure.key()] =
            figure.kind->source == gpu ? figure.kind->estimate(run) : figure.kind->measure(run);
      }
    });
    if (failure && failure->cause() == Cause::cancelled) throw Failure(*failure);
    return !failure;
  }

  std::string device;

 private:
  void check_has_gpu(const RunRequest& job) {
    const Services& services = runner_.services();
    const std::string name = job.backend == "auto" ? "cuda" : job.backend;
    if (!services.backends.has(name) || services.backends.get(name).info().processor != Processor::gpu)
      fail(Cause::unavailable, "These times need a GPU for the {} back end, or a recording of the lesson.",
           name);
    if (device.empty() || name == "cuda") device = services.backends.get(name).info().device;
  }

  // A count is the same on every back end, so another may replace one that is missing.
  Experiment& experiment(const JobWords& words, bool for_count) {
    RunRequest job = words.job();
    std::string key = words.text();
    if (for_count && job.backend != "auto" && !runner_.services().backends.has(job.backend)) {
      job = runnable_job(job, runner_.services(), "emulator");
      key += " on the emulator";
    }
    if (const auto known = experiments_.find(key); known != experiments_.end()) return known->second;
    auto picture =
        std::ranges::find_if(pictures_, [&](const Picture& each) { return words.is_its_picture(each); });
    if (picture == pictures_.end()) picture = pictures_.insert(picture, words.open_picture(progress_));
    job.picture = picture->image;
    return experiments_.try_emplace(key, make_plan(job, runner_.services()), runner_, progress_)
        .first->second;
  }

  Runner runner_;
  std::vector<Picture> pictures_;
  Progress progress_;
  std::map<std::string, Experiment> experiments_;
};

}  // namespace

const FigureKind& find_figure_kind(std::string_view name) {
  std::vector<std::string> names;
  for (const FigureKind& kind : kinds) {
    if (name == names.emplace_back(kind.name)) return kind;
  }
  fail(Cause::bad_request, "There is no figure \"{}\". Choose from {}.", printable(name), joined(names));
}

Measured measure_figures(const std::vector<Figure>& figures, const RecordedFigures& recorded,
                         const Services& services, const Picture& picture, const Progress& progress) {
  std::vector<Figure> times;
  std::vector<Figure> counts;
  for (const Figure& figure : figures) (figure.timed() ? times : counts).push_back(figure);

  Measured measured;
  Bench bench(services, picture, progress);
  if (const auto failure = bench.measure(counts, measured)) measured.problem = failure->message();
  if (times.empty()) return measured;
  const auto failure = bench.measure(times, measured);
  measured.label = "Measured just now on " + (bench.device.empty() ? "this computer's CPU" : bench.device);
  if (!failure) return measured;
  measured.recorded = std::ranges::all_of(
      times, [&](const Figure& figure) { return recorded.values.contains(figure.key()); });
  if (!measured.recorded && !services.backends.has("cuda") && bench.estimate(times, measured)) {
    measured.estimated = true;
    measured.label = fmt::format("GPU times are estimated for {}, not measured", gpu_models()[0].name);
    return measured;
  }
  if (!measured.recorded) {
    measured.label.clear();
    measured.problem = failure->message();
    return measured;
  }
  for (const Figure& figure : times) measured.values[figure.key()] = recorded.values.at(figure.key());
  measured.label = fmt::format("Recorded on {}, {}", recorded.device, recorded.date);
  return measured;
}

}  // namespace warpglass
