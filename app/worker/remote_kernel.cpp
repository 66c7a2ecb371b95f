#include "app/worker/remote_kernel.hpp"

#include <bit>
#include <mutex>
#include <set>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace warpglass::worker {
namespace {

// A Launch points at its name, and may outlive the kernel.
const char* lasting(const std::string& name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  return names.insert(name).first->c_str();
}

BackendInfo as_run_by_child(BackendInfo info, const Description& description) {
  if (!description.device.empty()) {
    info.device = description.device;
    info.processor = description.on_gpu ? Processor::gpu : Processor::cpu;
  }
  if (info.processor == Processor::emulated_gpu)
    info.device = "PTX interpreter on " + counted(thread_count(), "CPU thread");
  return info;
}

class RemoteKernel final : public UserKernel, private LaunchAnalyzer {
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
    if (!build_.modules.empty()) variant_.host_code["emulator"] = nullptr;
    if (!build_.gpu.bytes.empty()) variant_.host_code["cuda"] = nullptr;
    if (!build_.fortran.library.empty()) variant_.host_code["openacc"] = nullptr;
    user::describe_build(variant_, build_);
  }

  RemoteKernel(Variant built_in, int architecture)
      : architecture_(architecture), variant_(std::move(built_in)) {}

  [[nodiscard]] const Variant& variant() const override { return variant_; }
  LaunchAnalyzer& analyzer() override { return *this; }

  Backend& backend(Backend& local) override {
    const std::scoped_lock lock(mutex_);
    return services_.try_emplace(local.info().name, *this, local).first->second;
  }

  Diagnosis diagnose(const Plan& plan, const std::stop_token& stop) override {
    return call({.action = Action::diagnose, .job = plan.job}, stop).answer.diagnosis;
  }

  [[nodiscard]] std::optional<KernelSource> source_to_step() const override {
    if (!build_.lacks_shared_types) return std::nullopt;
    KernelSource source = build_.source;
    source.for_stepping = true;
    return source;
  }

  [[nodiscard]] std::shared_ptr<UserKernel> twin() const override {
    return std::make_shared<RemoteKernel>(build_, description_, architecture_, nullptr);
  }

 private:
  class RemoteBackend final : public Backend {
   public:
    RemoteBackend(RemoteKernel& kernel, Backend& local)
        : Backend(as_run_by_child(local.info(), kernel.description_)), kernel_(&kernel), local_(&local) {}

    [[nodiscard]] std::size_t pixels_that_fit() const override { return local_->pixels_that_fit(); }

    Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) override {
      Child::Reply reply = kernel_->call(
          {.action = Action::compute, .job = plan.job, .poison = std::bit_cast<std::uint32_t>(poison)}, stop);
      if (reply.outputs.size() != plan.outputs.bytes())
        fail(Cause::failed, "The kernel has damaged the process that ran it.");
      Computed computed{BufferSet(plan.outputs, std::move(reply.outputs)),
                        reply.answer.stray_writes,
                        {},
                        std::move(reply.prints)};
      computed.unwritten = reply.answer.unwritten;
      if (reply.answer.rerun) computed.rerun = std::make_shared<const Rerun>(std::move(*reply.answer.rerun));
      computed.unwritten_channels = reply.answer.unwritten_channels;
      for (const Launched& launch : reply.answer.launches)
        computed.launches.push_back({lasting(launch.name), launch.grid, launch.block, launch.shared_bytes});
      return computed;
    }

    Samples time(const Plan& plan, Method method, const Effort& effort,
                 const std::stop_token& stop) override {
      return kernel_
          ->call({.action = Action::time, .job = plan.job, .method = method, .effort = effort}, stop)
          .answer.samples;
    }

    RoundTrip time_round_trip(const Plan& plan, const Effort& effort) override {
      return plan.on_gpu()
                 ? kernel_->call({.action = Action::round_trip, .job = plan.job, .effort = effort}, {})
                       .answer.round_trip
                 : RoundTrip{};
    }

    Samples time_device_copy(const Plan& plan, Method method, const Effort& effort) override {
      return local_->time_device_copy(plan, method, effort);
    }

    Samples time_empty_launch(const Plan& plan, const Effort& effort) override {
      return local_->time_empty_launch(plan, effort);
    }

    Ceilings ceilings() override { return local_->ceilings(); }

   private:
    RemoteKernel* kernel_;
    Backend* local_;
  };

  Trace trace(const PlanPtr& plan, const GpuModel* model, bool with_layers,
              const Progress& progress) override {
    return call({.action = Action::trace,
                 .job = plan->job,
                 .model = model != nullptr ? model->key : "",
                 .with_layers = with_layers},
                progress.stop)
        .answer.trace.value();
  }

  PerformanceReport explain(const PlanPtr& plan, const GpuModel* model, double accesses,
                            const Progress& progress) override {
    return call({.action = Action::explain,
                 .job = plan->job,
                 .model = model != nullptr ? model->key : "",
                 .accesses = accesses},
                progress.stop)
        .answer.why.value();
  }

  Inspection inspect(const Plan& plan, PixelAt pixel, const Progress& progress) override {
    return call({.action = Action::inspect, .job = plan.job, .pixel = pixel}, progress.stop)
        .answer.inspection.value();
  }

  StepRecord step(const Plan& plan, const StepRequest& request, const Progress& progress) override {
    return call({.action = Action::step, .job = plan.job, .step = request}, progress.stop)
        .answer.steps.value();
  }

  CodeListing code(const Plan& plan, const GpuModel& model, std::optional<std::size_t> launch,
                   const Progress& progress) override {
    return call({.action = Action::code, .job = plan.job, .model = model.key, .launch = launch},
                progress.stop)
        .answer.listing.value();
  }

  void forget() override {
    if (child_) call({.action = Action::forget}, {});
  }

  // A child that fails a call, or loses its GPU, is not asked again.
  Child::Reply call(WorkerRequest request, const std::stop_token& stop) {
    throw_if_cancelled(stop);
    request.architecture = architecture_;
    std::unique_ptr<Child> child = std::move(child_);
    if (!child) {
      child = std::make_unique<Child>(build_.runs() ? !build_.gpu.bytes.empty() : architecture_ != 0);
      // A built-in trap has no build of its own.
      if (!build_.runs()) build_.toolkit = find_toolkit();
      throw_failure(child->call({.action = Action::load, .build = build_}, stop).answer);
    }
    Child::Reply reply = child->call(request, stop);
    if (!reply.answer.failure || reply.answer.failure->cause != Cause::device_lost) child_ = std::move(child);
    throw_failure(reply.answer);
    return reply;
  }

  user::Build build_;
  Description description_;
  int architecture_;
  Variant variant_;
  std::mutex mutex_;  // any thread may make a plan
  std::map<std::string, RemoteBackend> services_;
  std::unique_ptr<Child> child_;
};

class ChildIsolator final : public VariantIsolator {
 public:
  explicit ChildIsolator(int architecture) : architecture_(architecture) {}

  UserKernel& stand_in_for(const Variant& variant) override {
    const std::scoped_lock lock(mutex_);
    return stand_ins_.try_emplace(&variant, variant, architecture_).first->second;
  }

 private:
  int architecture_;
  std::mutex mutex_;
  std::map<const Variant*, RemoteKernel> stand_ins_;
};

}  // namespace

std::shared_ptr<UserKernel> make_remote_kernel(user::Build build, Description description, int architecture,
                                               std::unique_ptr<Child> child) {
  return std::make_shared<RemoteKernel>(std::move(build), std::move(description), architecture,
                                        std::move(child));
}

std::unique_ptr<VariantIsolator> make_isolator(int architecture) {
  return std::make_unique<ChildIsolator>(architecture);
}

}  // namespace warpglass::worker
