// Times every rung cold on the GPU, with every block shape of its sweep, for `estimates` to compare with.
//
// usage: cold_times > FILE.tsv
//        cold_times --once        runs each rung once, for a profiler, and lists the launches
#include "app/wiring.hpp"
#include "core/analysis/sweep.hpp"
#include "core/base/text.hpp"
#include "core/media/patterns.hpp"
#include "core/media/picture.hpp"

namespace warpglass {
namespace {

constexpr Effort effort{.least = 3, .most = 9, .budget_us = 1500};

void print_time(const RunRequest& job, const Services& services, bool is_default) {
  const PlanPtr plan = make_plan(job, services);
  Samples samples;
  // The first run loads the kernel, which may take seconds.
  if (is_default && !plan->refusal) static_cast<void>(plan->backend->compute(*plan, {}, {}));
  if (plan->refusal || attempt([&] { samples = plan->backend->time(*plan, Method::cold, effort, {}); }))
    return;
  fmt::print("{}\t{}\t{}\t{}\t{}\t{:.1f}\n", job.op, job.variant, size_text(job.picture.size()),
             is_default ? "default" : shape_text(plan->block()),
             job.launch.grid ? shape_text(*job.launch.grid) : "auto", median(samples));
}

void print_sweep(const RunRequest& usual, const Services& services) {
  RunRequest job = usual;
  print_time(job, services, true);
  const Sweep sweep = start_sweep(*make_plan(job, services));
  for (const SweepPoint& point : sweep.points) {
    job.launch = sweep.launch_of(point);
    print_time(job, services, false);
  }
}

void run_once(const RunRequest& job, const Services& services) {
  const PlanPtr plan = make_plan(job, services);
  if (plan->refusal) return;
  fmt::print("rung\t{}\t{}", job.op, job.variant);
  for (const Launch& launch : plan->launches) fmt::print("\t{}", launch.name);
  fmt::print("\n");
  std::fflush(stdout);
  static_cast<void>(plan->backend->compute(*plan, {}, {}));
}

void measure(bool once) {
  const Services services = make_services();
  std::vector<RunRequest> jobs;
  for (const Size size : {Size{3840, 2160}, Size{1280, 720}}) {
    const Image picture = open_picture(Pattern::sample, size).image;
    for (const Operation* operation : operations()) {
      for (const Variant* variant : variants_on(operation->name, "cuda")) {
        if (variant->spec.kind != Kind::rung || variant->spec.nested) continue;
        if (!operation->takes_picture() && size.width != 3840) continue;
        jobs.push_back({picture, operation->name, variant->name, "cuda"});
      }
    }
    if (once) break;
  }
  // A profiler need not see all the launches of the longest job.
  std::ranges::stable_partition(
      jobs, [&](const RunRequest& job) { return make_plan(job, services)->launches.size() < 50; });
  for (const RunRequest& job : jobs) (once ? run_once : print_sweep)(job, services);
}

}  // namespace
}  // namespace warpglass

int main(int argc, char** /*argv*/) {
  const auto failure = warpglass::attempt([&] { warpglass::measure(argc > 1); });
  if (failure) std::fputs(failure->what(), stderr);
  return failure ? 3 : 0;
}
