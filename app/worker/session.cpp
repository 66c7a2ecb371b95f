#include "app/worker/session.hpp"

#include <bit>

#include "core/analysis/accesses/recorder.hpp"
#include "core/analysis/checks/diagnosis.hpp"
#include "core/analysis/checks/program_checker.hpp"
#include "core/base/child_process.hpp"
#include "core/base/file_system.hpp"
#include "core/media/patterns.hpp"
#include "core/run/channels.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/capture/module_loader.hpp"
#include "cuda/capture/program/program_run.hpp"
#include "cuda/capture/program/saved_launch.hpp"
#include "cuda/capture/workspace.hpp"
#include "cuda/compiler/languages/languages.hpp"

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

// All that differs between two jobs while a filter's slider moves.
bool only_settings_differ(RunRequest job, const RunRequest& other) {
  job.settings = other.settings;
  return job == other;
}

Services start_services(const SessionSetup& setup) {
  Services services = setup.make_services(setup.with_gpu);
  if (setup.with_gpu) attempt([&] { static_cast<void>(services.backends.get("cuda")); });
  return services;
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
    : setup_(std::move(setup)), starting_(std::async(std::launch::async, start_services, setup_)) {
  parent::forward_output(false);
}

void Session::warm_up(const WorkerRequest& request) {
  user::Build build = request.build;
  if (language_of(build.source.text) == Language::python) {
    const user::BuildFolder folder(setup_.folder);
    user::warm_up_python(setup_.folder, build);
    starting_.wait();
    return;
  }
  build.source = {starter_kernel(find_operation("copy")), "copy"};
  static_cast<void>(user::BuildFolder(setup_.folder).build(std::move(build), request.architecture));
  starting_.wait();
}

void Session::load_fortran(Answer& answer) {
  std::unique_ptr<Backend> backend =
      setup_.load_fortran(build_.lone, build_.fortran.library, build_.fortran.offloads);
  answer.description.device = backend->info().device;
  answer.description.on_gpu = backend->info().processor == Processor::gpu;
  services_.backends.add(std::move(backend));
  Variant variant;
  variant.host_code["openacc"] = nullptr;
  user::describe_build(variant, build_);
  register_loaded_variant(variant);
}

void Session::load(Answer& answer) {
  services_ = starting_.get();
  adopt_toolkit(build_.toolkit);
  if (build_.launch) {
    const BackendInfo info = services_.backends.get("emulator").info();
    services_ = {};
    services_.backends.add(capture::load_saved_launch(build_, info));
    services_.analyzer = make_recorder(capture::make_saved_workspace);
    return;
  }
  if (!build_.fortran.library.empty()) {
    load_fortran(answer);
    return;
  }
  // If nothing was built, the child runs a built-in trap.
  has_probes_ = !build_.runs();
  if (!build_.runs()) return;
  const bool on_gpu = setup_.with_gpu && !build_.gpu.bytes.empty();
  if (on_gpu) static_cast<void>(services_.backends.get("cuda"));
  const VariantSpec& spec = capture::load_build(build_, on_gpu, setup_.load_cubin).spec;
  answer.description = {spec.lesson, spec.block, spec.rules, spec.strides};
}

Capture Session::watch(const WorkerRequest& request) const {
  make_private_folder(setup_.folder);
  ProgramRequest program = request.program;
  if (program.folder.empty()) program.folder = setup_.folder;
  const user::Build& build = request.build;
  return capture::run_program(
      build, program, program.on_gpu ? nullptr : make_program_checker(build.all_text, build.source_flaws),
      4 * deadline_seconds(),
      [](const Capture& so_far) { send_answer({.capture = so_far, .more_follow = true}, {}); });
}

PlanPtr Session::plan_for(RunRequest job) {
  capture::HostContext& context = capture::host_context();
  context.backend = &services_.backends.get(job.backend).info();
  PlanPtr plan = make_plan(std::move(job), services_);
  if (const std::size_t bytes = plan->variant->input_pixel_bytes; bytes != sizeof(Pixel)) {
    const auto narrow = std::make_shared<Plan>(*plan);
    const bool known = plan_ && plan_->job.picture == plan->job.picture;
    narrow->inputs = known ? plan_->inputs : BufferSet(packed(plan->job.picture, bytes));
    plan = narrow;
  }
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

void Session::screen_small_picture(RunRequest job) {
  job.picture = render_pattern(Pattern::noise, {40, 24});
  job.launch.grid.reset();
  if (const Operation& operation = operation_for(job); operation.takes_arrays()) {
    job.arrays.clear();
    job.settings = operation.trials.at(0);
  }
  // Only a timeout counts here: another fault may be due to the small picture.
  for (const Finding& finding : diagnose_plan(*plan_for(job), Depth::thorough).findings)
    throw_obstacle(finding.kind == FindingKind::timeout ? &finding : nullptr);
}

PlanPtr Session::checked_plan(const RunRequest& job) {
  PlanPtr plan = plan_for(job);
  if (plan_ && plan_->job == plan->job) return plan_;
  const bool sliding = plan_ && plan->operation->is_filter() && only_settings_differ(plan_->job, plan->job);
  writes_every_byte_ = writes_every_byte_ && sliding;
  plan_.reset();
  if (plan->refusal) throw Failure(*plan->refusal);
  capture::host_context().launches.clear();
  if (plan->variant->runs_on("emulator") && !build_.launch) {
    if (!sliding) screen_small_picture(job);
    capture::host_context().pixels = plan->inputs.data();
    throw_obstacle(diagnose_plan(*plan, Depth::quick).obstacle(plan->on_gpu()));
  }
  plan_ = std::make_shared<Plan>(*plan);
  note_launches();
  return plan_;
}

Computed Session::compute(const Plan& plan, Pixel poison) {
  const bool is_filter = plan.operation->is_filter();
  const bool by_bytes = !build_.launch && (is_filter || plan.variant->output_pixel_bytes != sizeof(Pixel));
  Computed first;
  {
    const PrintCapture prints;
    first = plan.backend->compute(plan, by_bytes ? byte_poisons[0] : poison, {});
  }
  note_launches();
  if (!by_bytes) return first;
  // While a slider moves, one run has to do. The review checks again once it rests.
  if (writes_every_byte_ && !holds_poison(plan, first)) return merge_runs(plan, first, nullptr, poison);
  const Computed second = plan.backend->compute(plan, byte_poisons[1], {});
  Computed merged = merge_runs(plan, first, &second, poison);
  writes_every_byte_ = is_filter && merged.unwritten == 0;
  return merged;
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
      answer.unwritten = computed.unwritten;
      if (computed.rerun) answer.rerun = *computed.rerun;
      answer.unwritten_channels = computed.unwritten_channels;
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
    case Action::code:
      answer.listing = plan->analyzer->code(*plan, gpu_for(*plan, model), request.launch, {});
      break;
    default: answer.inspection = plan->analyzer->inspect(*plan, request.pixel, {}); break;
  }
}

Answer Session::answer(WorkerRequest request, const Image& picture, BufferSet& outputs) {
  Answer answer;
  request.job.picture = picture;
  const auto failure = attempt([&] {
    switch (request.action) {
      case Action::warm_up: warm_up(request); break;
      case Action::build:
        answer.build = user::BuildFolder(setup_.folder).build(std::move(request.build), request.architecture);
        break;
      case Action::load:
        build_ = std::move(request.build);
        load(answer);
        break;
      case Action::diagnose: answer.diagnosis = diagnose_plan(*plan_for(request.job), Depth::thorough); break;
      // A launch with a fault is not refused: stepping is the way to find its cause.
      case Action::step:
        answer.steps = services_.analyzer->step(*plan_for(request.job), request.step, {});
        break;
      case Action::watch: answer.capture = watch(request); break;
      case Action::forget: services_.analyzer->forget(); break;
      default: run(request, answer, outputs); break;
    }
  });
  if (failure)
    answer.failure = {failure->cause(), failure->message(), failure->pixels_that_fit(), failure->line()};
  return answer;
}

}  // namespace warpglass::worker
