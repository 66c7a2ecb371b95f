#include "app/worker/session.hpp"

#include <bit>

#include "core/analysis/checks/diagnosis.hpp"
#include "core/base/child_process.hpp"
#include "core/media/patterns.hpp"
#include "core/run/verdict.hpp"
#include "cuda/capture/module_loader.hpp"
#include "cuda/capture/workspace.hpp"

namespace warpglass::worker {
namespace {

// A kernel runs many times, and only the first run's prints are kept.
class PrintCapture {
 public:
  PrintCapture() { parent::forward_output(true); }
  PrintCapture(const PrintCapture&) = delete;
  PrintCapture& operator=(const PrintCapture&) = delete;
  ~PrintCapture() { parent::forward_output(false); }
};

// Any byte may be a right gray, so one is unwritten only if it keeps its poison in two runs with different
// ones.
Computed gray_from_bytes(const Plan& plan, const std::array<Computed, 2>& runs,
                         const std::array<Pixel, 2>& poisons, Pixel poison) {
  const auto byte = [&](std::size_t run, std::size_t i) {
    return static_cast<const std::uint8_t*>(runs[run].outputs.data())[i];
  };
  const auto written = [&](std::size_t i) {
    return byte(0, i) != poisons[0].r || byte(1, i) != poisons[1].r;
  };
  Canvas canvas(plan.output_size);
  const std::size_t count = plan.output_size.pixels();
  for (std::size_t i = 0; i < count; ++i)
    canvas.data()[i] =
        written(i) ? Pixel{byte(0, i), byte(0, i), byte(0, i), plan.inputs.picture().data()[i].a} : poison;
  std::size_t stray = runs[0].stray_writes;
  for (std::size_t i = count; i < plan.outputs.bytes(); ++i) stray += written(i) ? 1 : 0;
  return {BufferSet(Image(std::move(canvas))), stray};
}

Diagnosis diagnose_plan(const Plan& plan, Depth depth) {
  return diagnose(*capture::make_workspace(plan), depth);
}

void throw_obstacle(const Finding* finding) {
  if (finding == nullptr) return;
  Cause cause = finding->kind == FindingKind::timeout ? Cause::too_slow : Cause::failed;
  if (finding->kind == FindingKind::invalid_launch) cause = Cause::invalid_launch;
  throw Failure(cause, finding->message).on_line(finding->line);
}

}  // namespace

Session::Session(SessionSetup setup)
    : setup_(std::move(setup)),
      starting_(std::async(std::launch::async, setup_.make_services, setup_.with_gpu)) {
  parent::forward_output(false);
}

void Session::load(Answer& answer) {
  services_ = starting_.get();
  // If nothing was built, the child runs a built-in trap.
  has_probes_ = !build_.runs();
  if (!build_.runs()) return;
  const bool on_gpu = setup_.with_gpu && !build_.gpu.bytes.empty();
  if (on_gpu) static_cast<void>(services_.backends.get("cuda"));
  const VariantSpec& spec = capture::load_build(build_, on_gpu, setup_.load_cubin).spec;
  answer.description = {spec.lesson, spec.block, spec.rules, spec.strides};
}

PlanPtr Session::plan_for(RunRequest job) {
  capture::HostContext& context = capture::host_context();
  context.backend = &services_.backends.get(job.backend).info();
  PlanPtr plan = make_plan(std::move(job), services_);
  context.pixels = plan->inputs.data();
  return plan;
}

void Session::note_launches() {
  if (!plan_->variant->own_launch) return;
  std::vector<Launch> launches = capture::host_context().launches;
  // Only the interpreter knows the kernels' names.
  for (std::size_t i = 0; i < std::min(launches.size(), plan_->launches.size()); ++i)
    launches[i].name = plan_->launches[i].name;
  plan_->launches = std::move(launches);
}

PlanPtr Session::checked_plan(const RunRequest& job) {
  PlanPtr plan = plan_for(job);
  if (plan_ && plan_->job == plan->job) return plan_;
  plan_.reset();
  if (plan->refusal) throw Failure(*plan->refusal);
  capture::host_context().launches.clear();
  if (plan->variant->runs_on("emulator")) {
    RunRequest small = job;
    small.picture = render_pattern(Pattern::noise, {40, 24});
    small.launch.grid.reset();
    // Only a timeout counts here: another fault may be due to the small picture.
    for (const Finding& finding : diagnose_plan(*plan_for(small), Depth::thorough).findings)
      throw_obstacle(finding.kind == FindingKind::timeout ? &finding : nullptr);
    plan = plan_for(job);
    throw_obstacle(diagnose_plan(*plan, Depth::quick).obstacle(plan->on_gpu()));
  }
  plan_ = std::make_shared<Plan>(*plan);
  note_launches();
  return plan_;
}

Computed Session::compute(const Plan& plan, Pixel poison) {
  const bool in_bytes = plan.variant->output_pixel_bytes == 1;
  const std::array poisons{Pixel{0x5A, 0x5A, 0x5A, 0x5A}, Pixel{0xA5, 0xA5, 0xA5, 0xA5}};
  std::array<Computed, 2> runs;
  {
    const PrintCapture prints;
    runs[0] = plan.backend->compute(plan, in_bytes ? poisons[0] : poison, {});
  }
  note_launches();
  if (!in_bytes) return runs[0];
  runs[1] = plan.backend->compute(plan, poisons[1], {});
  return gray_from_bytes(plan, runs, poisons, poison);
}

void Session::run(const WorkerRequest& request, Answer& answer, BufferSet& outputs) {
  const PlanPtr plan = checked_plan(request.job);
  const GpuModel* model = request.model.empty() ? nullptr : &find_gpu_model(request.model);
  const bool studies_gpu = (request.action == Action::trace || request.action == Action::explain) &&
                           plan->on_gpu() && model == nullptr;
  // Only a run on the GPU shows which kernels the host code launches there.
  if (studies_gpu && plan->variant->own_launch) compute(*plan, {});
  switch (request.action) {
    case Action::compute: {
      const Computed computed = compute(*plan, std::bit_cast<Pixel>(request.poison));
      outputs = computed.outputs;
      answer.stray_writes = computed.stray_writes;
      for (const Launch& launch : plan->launches)
        answer.launches.push_back({launch.name, launch.grid, launch.block, launch.shared_bytes});
      break;
    }
    case Action::time: answer.samples = plan->backend->time(*plan, request.method, request.effort, {}); break;
    case Action::round_trip: answer.round_trip = plan->backend->time_round_trip(*plan, request.effort); break;
    case Action::trace:
      if (studies_gpu && !has_probes_)
        capture::load_probed(build_,
                             user::BuildFolder(setup_.folder).build_probed(build_, request.architecture),
                             setup_.load_cubin);
      has_probes_ = has_probes_ || studies_gpu;
      answer.trace = plan->analyzer->trace(plan, model, request.with_layers, {});
      break;
    case Action::explain: answer.why = plan->analyzer->explain(plan, model, request.accesses, {}); break;
    default: answer.inspection = plan->analyzer->inspect(*plan, request.pixel, {}); break;
  }
}

Answer Session::answer(WorkerRequest request, const Image& picture, BufferSet& outputs) {
  Answer answer;
  request.job.picture = picture;
  const auto failure = attempt([&] {
    switch (request.action) {
      case Action::build:
        answer.build = user::BuildFolder(setup_.folder).build(std::move(request.build), request.architecture);
        break;
      case Action::load:
        build_ = std::move(request.build);
        load(answer);
        break;
      case Action::diagnose: answer.diagnosis = diagnose_plan(*plan_for(request.job), Depth::thorough); break;
      case Action::forget: services_.analyzer->forget(); break;
      default: run(request, answer, outputs); break;
    }
  });
  if (failure)
    answer.failure = {failure->cause(), failure->message(), failure->pixels_that_fit(), failure->line()};
  return answer;
}

}  // namespace warpglass::worker
