#include "core/run/device.hpp"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <thread>

#include "core/base/embedded.hpp"
#include "core/operations/gaussian.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {
namespace {

class DeviceThread {
 public:
  // Waits for the task, and passes on its result or its failure.
  template <class Task>
  auto run(Task task) {
    std::packaged_task packaged(std::move(task));
    auto result = packaged.get_future();
    const std::scoped_lock one_at_a_time(turn_);
    std::unique_lock lock(mutex_);
    task_ = [&] { packaged(); };
    changed_.notify_all();
    changed_.wait(lock, [this] { return !task_; });
    return result.get();
  }

 private:
  void serve(const std::stop_token& stop) {
    for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, [this] { return task_ != nullptr; });
         changed_.notify_all()) {
      task_();
      task_ = nullptr;
    }
  }

  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::function<void()> task_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

class DeviceBackend final : public Backend {
 public:
  DeviceBackend(BackendInfo info, std::unique_ptr<DeviceThread> thread, std::unique_ptr<Device> device)
      : Backend(std::move(info)), thread_(std::move(thread)), device_(std::move(device)) {}
  DeviceBackend(const DeviceBackend&) = delete;
  DeviceBackend& operator=(const DeviceBackend&) = delete;

  ~DeviceBackend() override {
    attempt([this] {
      thread_->run([this] {
        pair_ = {};
        weights_.reset();
        device_->close();
      });
    });
  }

  Computed compute(const Plan& plan, Pixel poison, const std::stop_token& /*stop*/) override {
    // A buffer's start cannot be offset everywhere, so only the guard band after the output is on the device.
    const std::size_t guard = guard_words(plan);
    std::vector<Pixel> guarded(guarded_words(plan), poison);
    thread_->run([&] {
      load(plan);
      device_->write(pair_.out.get(), &guarded[guard], output_bytes(plan));
      run(plan, pair_);
      device_->read(pair_.out.get(), &guarded[guard], output_bytes(plan));
    });
    return strip_guards(guarded.data(), plan, poison);
  }

  Samples time(const Plan& plan, Method method, const Effort& effort, const std::stop_token& stop) override {
    return thread_->run([&] {
      load(plan);
      std::vector<Pair> pairs{pair_};
      // Enough buffers in turn to outgrow any cache.
      constexpr std::size_t cold_bytes = 512U << 20U;
      while (method == Method::cold && pairs.size() < 64 && pairs.size() * plan.useful_bytes() < cold_bytes)
        pairs.push_back(new_pair(plan));
      for (const Pair& pair : std::span(pairs).subspan(1)) run(plan, pair);
      std::size_t turn = 0;
      return collect(effort, [&] {
        throw_if_cancelled(stop);
        return run(plan, pairs[turn++ % pairs.size()]);
      });
    });
  }

  RoundTrip time_round_trip(const Plan& plan, const Effort& effort) override {
    RoundTrip trip;
    if (!plan.on_gpu()) return trip;
    const PageBuffer output(plan.outputs.bytes());
    thread_->run([&] {
      load(plan);
      trip.total = collect(effort, [&] {
        const double up =
            clock_us([&] { device_->write(pair_.in.get(), plan.inputs.data(), plan.inputs.bytes()); });
        const double work = clock_us([&] { run(plan, pair_); });
        const double down =
            clock_us([&] { device_->read(pair_.out.get(), output.data(), plan.outputs.bytes()); });
        trip.upload.push_back(up);
        trip.download.push_back(down);
        return up + work + down;
      });
    });
    return trip;
  }

 private:
  struct Pair {
    Device::Memory in;
    Device::Memory out;
  };

  static std::size_t output_bytes(const Plan& plan) {
    return plan.outputs.bytes() + guard_words(plan) * sizeof(Pixel);
  }

  Pair new_pair(const Plan& plan) {
    Pair pair{device_->allocate(plan.inputs.bytes()), device_->allocate(output_bytes(plan))};
    device_->write(pair.in.get(), plan.inputs.data(), plan.inputs.bytes());
    return pair;
  }

  void load(const Plan& plan) {
    if (const std::pair wanted(plan.inputs.id(), output_bytes(plan)); loaded_ != wanted) {
      loaded_ = {};
      pair_ = {};
      pair_ = new_pair(plan);
      loaded_ = wanted;
    }
    const std::vector<float> weights = weights_for(plan);
    if (!weights_) weights_ = device_->allocate(weights.size() * sizeof(float));
    device_->write(weights_.get(), weights.data(), weights.size() * sizeof(float));
  }

  double run(const Plan& plan, const Pair& pair) {
    return device_->run(plan, {pair.in.get(), pair.out.get(), weights_.get()});
  }

  std::unique_ptr<DeviceThread> thread_;
  std::unique_ptr<Device> device_;
  std::pair<std::uint64_t, std::size_t> loaded_;
  Pair pair_;
  Device::Memory weights_;
};

bool has_weights(const Plan& plan) {
  return std::ranges::any_of(
      plan.settings, [](const Setting& setting) { return std::string_view(setting.name) == "sigma"; });
}

void launch_over_picture(Launcher& launcher, const Work& work) {
  launcher.launch({"main", work.grid_over_picture(), work.block, work.shared_bytes}, nullptr);
}

// Starting work-groups is slow in NVIDIA's OpenGL, so only enough are started to fill the device.
void launch_over_runs(Launcher& launcher, const Work& work) {
  const auto threads = static_cast<std::size_t>(work.block.count());
  std::size_t wanted = (work.size().pixels() + 3) / 4;
  if (work.multiprocessors > 1)
    wanted = std::min(wanted, std::size_t{work.threads_per_sm} * work.multiprocessors);
  const Dim3 grid{static_cast<unsigned>((wanted + threads - 1) / threads)};
  launcher.launch({"main", work.grid_by_hand ? work.grid : grid, work.block, work.shared_bytes}, nullptr);
}

}  // namespace

std::unique_ptr<Backend> make_device_backend(std::unique_ptr<Device> device) {
  auto thread = std::make_unique<DeviceThread>();
  BackendInfo info;
  if (const auto failure = attempt([&] { info = thread->run([&] { return device->open(); }); })) {
    thread->run([&] { device->close(); });
    throw Failure(*failure);
  }
  // As for CUDA: no launch that could freeze a display, or take minutes in software.
  info.limits.steps_in_job = info.processor == Processor::gpu ? 4e10 : 4e9;
  info.limits.steps_in_thread = 65'000;  // Mesa's software renderer ends any loop after 65,535 turns
  return std::make_unique<DeviceBackend>(std::move(info), std::move(thread), std::move(device));
}

int radius_for(const Plan& plan) { return has_weights(plan) ? radius_of(plan.work(nullptr, nullptr)) : 0; }

std::vector<float> weights_for(const Plan& plan) {
  std::vector<float> weights(Gaussian::most_taps);
  if (has_weights(plan)) std::ranges::copy(Gaussian(plan.work(nullptr, nullptr)).weights, weights.begin());
  return weights;
}

void register_ports(std::string_view folder, const char* backend) {
  for (const std::string& name : embedded_names(folder)) {
    const std::string path = std::string(folder) + name;
    const std::string_view text = embedded_file(path);
    Variant& variant = variant_of_file(path);
    const bool in_runs = variant.spec.footprint.shape == Footprint::Shape::run;
    variant.host_code[backend] = in_runs ? launch_over_runs : launch_over_picture;
    variant.ports[backend] = {path, std::string(text.substr(3, text.find('\n') - 3))};
  }
}

}  // namespace warpglass
