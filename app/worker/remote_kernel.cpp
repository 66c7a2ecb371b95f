#include "app/worker/remote_kernel.hpp"

#include <bit>
#include <mutex>
#include <set>

#include "app/worker/child.hpp"

namespace warpglass::worker {
namespace {

// A Pass points at its name, and may outlive the kernel.
const char* lasting(const std::string& name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return names.insert(name).first->c_str();
}

void throw_trouble(const Answer& answer) {
  if (const auto& trouble = answer.trouble) {
    // The child's GPU is lost, not this process's.
    const Cause cause = trouble->cause == Cause::device_lost ? Cause::failed : trouble->cause;
    throw Failure(cause, trouble->message, trouble->pixels_that_fit).on_line(trouble->line);
  }
}

Finding finding_for_load(const Failure& failure) {
  switch (failure.cause()) {
    case Cause::bad_file: return {FindingKind::compile_error, failure.message(), failure.line()};
    case Cause::unavailable:
    case Cause::out_of_memory:
      return {FindingKind::unchecked, "It could not be loaded here. " + failure.message()};
    default: return {FindingKind::crash, "It fails as it is loaded. " + failure.message()};
  }
}

class RemoteKernel final : public UserKernel, private Examiner {
 public:
  RemoteKernel(user::Build build, Description description, int architecture, std::unique_ptr<Child> child)
      : build_(std::move(build)),
        description_(std::move(description)),
        architecture_(architecture),
        child_(std::move(child)) {
    variant_.spec = {.lesson = description_.lesson.c_str(),
                     .block = description_.block,
                     .rules = description_.rules,
                     .strides = description_.strides};
    if (!build_.emulated.empty()) variant_.host_code["emulator"] = nullptr;
    if (!build_.gpu.bytes.empty()) variant_.host_code["cuda"] = nullptr;
    user::describe_build(variant_, build_);
  }

  RemoteKernel(Variant built_in, int architecture)
      : architecture_(architecture), variant_(std::move(built_in)) {}

  [[nodiscard]] const Variant& variant() const override { return variant_; }
  Examiner& examiner() override { return *this; }

  Backend& backend(Backend& local) override {
    const std::scoped_lock lock(mutex_);
    return backends_.try_emplace(local.info().name, *this, local).first->second;
  }

  Diagnosis diagnose(const Plan& plan, const std::stop_token& stop) override {
    return call({.verb = Verb::diagnose, .job = plan.job}, stop).answer.diagnosis;
  }

  [[nodiscard]] std::shared_ptr<UserKernel> twin() const override {
    return std::make_shared<RemoteKernel>(build_, description_, architecture_, nullptr);
  }

 private:
  class RemoteBackend final : public Backend {
   public:
    RemoteBackend(RemoteKernel& kernel, Backend& local)
        : Backend(local.info()), kernel_(&kernel), local_(&local) {}

    [[nodiscard]] std::size_t pixels_that_fit() const override { return local_->pixels_that_fit(); }

    Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) override {
      Child::Reply reply = kernel_->call(
          {.verb = Verb::compute, .job = plan.job, .poison = std::bit_cast<std::uint32_t>(poison)}, stop);
      if (reply.picture.size() != plan.output_size)
        fail(Cause::failed, "The kernel has damaged the process that ran it.");
      Computed computed{reply.picture, reply.answer.stray_writes, {}, std::move(reply.prints)};
      for (const Launched& launch : reply.answer.launches)
        computed.passes.push_back({lasting(launch.name), launch.grid, launch.block, launch.shared_bytes});
      return computed;
    }

    Samples time(const Plan& plan, Method method, const Effort& effort,
                 const std::stop_token& stop) override {
      return kernel_->call({.verb = Verb::time, .job = plan.job, .method = method, .effort = effort}, stop)
          .answer.samples;
    }

    RoundTrip time_round_trip(const Plan& plan, const Effort& effort) override {
      return plan.on_gpu() ? kernel_->call({.verb = Verb::round_trip, .job = plan.job, .effort = effort}, {})
                                 .answer.round_trip
                           : RoundTrip{};
    }

    Samples time_device_copy(const Plan& plan, Method method, const Effort& effort) override {
      return local_->time_device_copy(plan, method, effort);
    }

   private:
    RemoteKernel* kernel_;
    Backend* local_;
  };

  Trace trace(const PlanPtr& plan, const GpuModel* model, bool with_layers,
              const Progress& progress) override {
    return call({.verb = Verb::trace,
                 .job = plan->job,
                 .model = model != nullptr ? model->key : "",
                 .with_layers = with_layers},
                progress.stop)
        .answer.trace.value();
  }

  Why explain(const PlanPtr& plan, const GpuModel* model, double accesses,
              const Progress& progress) override {
    return call({.verb = Verb::explain,
                 .job = plan->job,
                 .model = model != nullptr ? model->key : "",
                 .accesses = accesses},
                progress.stop)
        .answer.why.value();
  }

  Inspection inspect(const Plan& plan, PixelAt pixel, const Progress& progress) override {
    return call({.verb = Verb::inspect, .job = plan.job, .pixel = pixel}, progress.stop)
        .answer.inspection.value();
  }

  void forget() override {
    if (child_) call({.verb = Verb::forget}, {});
  }

  // A child that fails a call, or loses its GPU, is not asked again.
  Child::Reply call(Ask ask, const std::stop_token& stop) {
    throw_if_cancelled(stop);
    ask.architecture = architecture_;
    std::unique_ptr<Child> child = std::move(child_);
    if (!child) {
      child = std::make_unique<Child>(build_.runs() ? !build_.gpu.bytes.empty() : architecture_ != 0);
      throw_trouble(child->call({.verb = Verb::load, .build = build_}, stop).answer);
    }
    Child::Reply reply = child->call(ask, stop);
    if (!reply.answer.trouble || reply.answer.trouble->cause != Cause::device_lost) child_ = std::move(child);
    throw_trouble(reply.answer);
    return reply;
  }

  user::Build build_;
  Description description_;
  int architecture_;
  Variant variant_;
  std::mutex mutex_;  // any thread may make a plan
  std::map<std::string, RemoteBackend> backends_;
  std::unique_ptr<Child> child_;
};

}  // namespace

std::shared_ptr<UserKernel> run_in_child(const Variant& built_in, int architecture) {
  return std::make_shared<RemoteKernel>(built_in, architecture);
}

BuiltKernel build_in_child(const KernelSource& source, int architecture, const std::stop_token& stop) {
  std::unique_ptr<Child> child;
  const auto ask = [&](const Ask& what) {
    Answer answer = child->call(what, stop).answer;
    throw_trouble(answer);
    return answer;
  };
  user::Build build{source};
  BuiltKernel built;
  // None of the user's code runs yet, and its errors come back as findings. So a failure is this computer's.
  auto failure = attempt([&] {
    const Toolkit toolkit = build.toolkit = find_toolkit();
    built.setup_would_help = toolkit.nvcc.empty();
    if (toolkit.cxx.empty())
      fail(Cause::unavailable, "That takes g++, and none was found. Install it: sudo apt install g++");
    if (toolkit.nvcc.empty()) {
      built.notes.emplace_back(
          "There is no CUDA compiler, so g++ alone has built it, for the emulator. `warpglass setup` downloads one.");
    } else if (architecture != 0 && !toolkit.builds_for_gpu()) {
      built.notes.emplace_back(
          "It ran on the emulator. For the GPU, both Warpglass and your kernel have to be built with CUDA 12.8 or newer.");
    }
    child = std::make_unique<Child>(architecture != 0);
    build = ask({.verb = Verb::build,
                 .build = build,
                 .architecture = toolkit.builds_for_gpu() ? architecture : 0})
                .build;
  });
  throw_if_cancelled(stop);
  if (failure) {
    built.findings = {{FindingKind::unchecked, "It could not be built here. " + failure->message()}};
    return built;
  }
  built.findings = build.findings;
  built.form = names_of(build.form)[static_cast<std::size_t>(build.form)];
  if (!build.runs()) return built;
  failure = attempt([&] {
    Description description = ask({.verb = Verb::load, .build = build}).description;
    built.kernel = std::make_shared<RemoteKernel>(std::move(build), std::move(description), architecture,
                                                  std::move(child));
  });
  throw_if_cancelled(stop);
  if (failure) built.findings = {finding_for_load(*failure)};
  return built;
}

}  // namespace warpglass::worker
