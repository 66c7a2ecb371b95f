#include "app/worker/session.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>

#include "app/wiring.hpp"
#include "core/pictures/patterns.hpp"
#include "core/process.hpp"
#include "core/verdict.hpp"
#include "cuda/recorder/diagnosis.hpp"
#include "cuda/user/module_loader.hpp"

namespace warpglass::worker {
namespace {

// A kernel is run many times, and heard once. Standard error stays open for its last words.
class Heard {
 public:
  Heard() { send_output_to(STDERR_FILENO); }
  Heard(const Heard&) = delete;
  Heard& operator=(const Heard&) = delete;
  ~Heard() { mute(); }

  static void mute() { send_output_to(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)).number()); }

 private:
  static void send_output_to(int descriptor) {
    std::fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  }
};

// Any byte may be a right gray, so one is unwritten only if it keeps its poison in two runs with different
// ones.
Computed gray_from_bytes(const Plan& plan, const std::array<Computed, 2>& runs,
                         const std::array<Pixel, 2>& poisons, Pixel poison) {
  const auto byte = [&](std::size_t run, std::size_t i) {
    return reinterpret_cast<const std::uint8_t*>(runs[run].output.data())[i];
  };
  const auto written = [&](std::size_t i) {
    return byte(0, i) != poisons[0].r || byte(1, i) != poisons[1].r;
  };
  Canvas canvas(plan.output_size);
  const std::size_t count = plan.output_size.pixels();
  for (std::size_t i = 0; i < count; ++i)
    canvas.data()[i] =
        written(i) ? Pixel{byte(0, i), byte(0, i), byte(0, i), plan.input.data()[i].a} : poison;
  std::size_t stray = runs[0].stray_writes;
  for (std::size_t i = count; i < plan.output_size.bytes(); ++i) stray += written(i) ? 1 : 0;
  return {Image(std::move(canvas)), stray};
}

void throw_obstacle(const Finding* finding) {
  if (finding == nullptr) return;
  Cause cause = finding->kind == FindingKind::timeout ? Cause::too_slow : Cause::failed;
  if (finding->kind == FindingKind::invalid_launch) cause = Cause::invalid_launch;
  throw Failure(cause, finding->message).on_line(finding->line);
}

}  // namespace

Session::Session(std::string folder, bool with_gpu)
    : folder_(std::move(folder)),
      with_gpu_(with_gpu),
      starting_(std::async(std::launch::async, make_child_backends, with_gpu)) {
  Heard::mute();
}

void Session::load(Answer& answer) {
  backends_ = starting_.get();
  // With nothing built, it is here for a built-in trap.
  has_probes_ = !build_.runs();
  if (!build_.runs()) return;
  const bool on_gpu = with_gpu_ && !build_.gpu.bytes.empty();
  if (on_gpu) static_cast<void>(backends_.get("cuda"));
  const VariantSpec& spec = user::load_build(build_, on_gpu, cubin_loader()).spec;
  answer.description = {spec.lesson, spec.block, spec.rules, spec.strides};
}

PlanPtr Session::plan_for(Job job) {
  user::HostContext& context = user::host_context();
  context.backend = &backends_.get(job.backend).info();
  PlanPtr plan = make_plan(std::move(job), backends_);
  context.pixels = plan->input.data();
  return plan;
}

void Session::note_launches() {
  if (!plan_->variant->own_launch) return;
  std::vector<Pass> launches = user::host_context().launches;
  // Only the emulator's build knows the kernels' names.
  for (std::size_t i = 0; i < std::min(launches.size(), plan_->passes.size()); ++i)
    launches[i].name = plan_->passes[i].name;
  plan_->passes = std::move(launches);
}

PlanPtr Session::screened(const Job& job) {
  PlanPtr plan = plan_for(job);
  if (plan_ && plan_->job == plan->job) return plan_;
  plan_.reset();
  if (plan->refusal) throw Failure(*plan->refusal);
  user::host_context().launches.clear();
  if (plan->variant->recorded != nullptr) {
    Job small = job;
    small.picture = render_pattern(Pattern::noise, {40, 24});
    small.launch.grid.reset();
    // What is wrong only with so small a picture is no reason to refuse this one.
    for (const Finding& finding : diagnose(*plan_for(small), emulator::Depth::thorough).findings)
      throw_obstacle(finding.kind == FindingKind::timeout ? &finding : nullptr);
    plan = plan_for(job);
    throw_obstacle(diagnose(*plan, emulator::Depth::glance).obstacle(plan->on_gpu()));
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
    const Heard heard;
    runs[0] = plan.backend->compute(plan, in_bytes ? poisons[0] : poison, {});
  }
  note_launches();
  if (!in_bytes) return runs[0];
  runs[1] = plan.backend->compute(plan, poisons[1], {});
  return gray_from_bytes(plan, runs, poisons, poison);
}

void Session::run(const Ask& ask, Answer& answer, Image& output) {
  const PlanPtr plan = screened(ask.job);
  const GpuModel* model = ask.model.empty() ? nullptr : &find_gpu_model(ask.model);
  const bool studies_gpu =
      (ask.verb == Verb::trace || ask.verb == Verb::explain) && plan->on_gpu() && model == nullptr;
  // Only a run on the GPU shows which kernels the host code launches there.
  if (studies_gpu && plan->variant->own_launch) compute(*plan, {});
  switch (ask.verb) {
    case Verb::compute: {
      const Computed computed = compute(*plan, std::bit_cast<Pixel>(ask.poison));
      output = computed.output;
      answer.stray_writes = computed.stray_writes;
      for (const Pass& pass : plan->passes)
        answer.launches.push_back({pass.name, pass.grid, pass.block, pass.shared_bytes});
      break;
    }
    case Verb::time: answer.samples = plan->backend->time(*plan, ask.method, ask.effort, {}); break;
    case Verb::round_trip: answer.round_trip = plan->backend->time_round_trip(*plan, ask.effort); break;
    case Verb::trace:
      if (studies_gpu && !has_probes_)
        user::load_probed(build_, user::BuildFolder(folder_).build_probed(build_, ask.architecture),
                          cubin_loader());
      has_probes_ = has_probes_ || studies_gpu;
      answer.trace = plan->examiner->trace(plan, model, ask.with_layers, {});
      break;
    case Verb::explain: answer.why = plan->examiner->explain(plan, model, ask.accesses, {}); break;
    default: answer.inspection = plan->examiner->inspect(*plan, ask.pixel, {}); break;
  }
}

Answer Session::answer(Ask ask, const Image& picture, Image& output) {
  Answer answer;
  ask.job.picture = picture;
  const auto failure = attempt([&] {
    switch (ask.verb) {
      case Verb::build:
        answer.build = user::BuildFolder(folder_).build(std::move(ask.build), ask.architecture);
        break;
      case Verb::load:
        build_ = std::move(ask.build);
        load(answer);
        break;
      case Verb::diagnose: answer.diagnosis = diagnose(*plan_for(ask.job), emulator::Depth::thorough); break;
      case Verb::forget: backends_.examiner()->forget(); break;
      default: run(ask, answer, output); break;
    }
  });
  if (failure)
    answer.trouble = {failure->cause(), failure->message(), failure->pixels_that_fit(), failure->line()};
  return answer;
}

}  // namespace warpglass::worker
