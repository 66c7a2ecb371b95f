#include "cuda/runtime/round_trip.hpp"

#include <algorithm>

#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

constexpr int most_bands = 8;

// Four rows of any width keep a pointer aligned for 16-byte accesses.
int in_fours(int rows) { return (rows + 3) / 4 * 4; }

void follow(cudaStream_t stream, const Event& event) {
  check(cudaStreamWaitEvent(stream, event.get()), "joining streams");
}

}  // namespace

RoundTripRun::RoundTripRun(const Plan& plan, RoundTripBuffers buffers, DeviceLauncher& launcher,
                           cudaStream_t kernels)
    : plan_(&plan),
      buffers_(buffers),
      launcher_(&launcher),
      kernels_(kernels),
      window_rows_(plan.size.height) {
  if (plan.job.transfer != Transfer::overlapped) {
    bands_.push_back({.last = plan.output_size.height});
    return;
  }
  uploads_ = make_stream();
  downloads_ = make_stream();
  const Size size = plan.size;
  const int halo = in_fours(plan.operation->reach(plan.work(nullptr, nullptr)));
  const int band_rows = in_fours((size.height + most_bands - 1) / most_bands);
  // Every window has the same height, so all bands ask for the same scratch memory.
  window_rows_ = std::min(size.height, band_rows + 2 * halo + size.height % 4);
  for (int first = 0; first < size.height; first += band_rows) {
    bands_.push_back({first, std::min(first + band_rows, size.height),
                      std::clamp(first - halo, 0, size.height - window_rows_),
                      DeviceBuffer(Size{size.width, window_rows_}.bytes())});
  }
}

void RoundTripRun::queue(const Band& band, int& rows_uploaded) {
  cudaStream_t up = uploads_ ? uploads_.get() : kernels_;
  cudaStream_t down = downloads_ ? downloads_.get() : kernels_;
  // Without overlap there is one band, of all the rows, and it stands for all the buffers.
  const auto in_bytes = [&](int rows) { return plan_->inputs.bytes() * rows / plan_->size.height; };
  const auto out_bytes = [&](int rows) { return plan_->outputs.bytes() * rows / plan_->output_size.height; };
  auto* const device_in = static_cast<std::byte*>(buffers_.device_in);

  const int from = std::exchange(rows_uploaded, band.window_top + window_rows_);
  record(band.marks[0], up);
  check(cudaMemcpyAsync(device_in + in_bytes(from),
                        static_cast<const std::byte*>(buffers_.host_in) + in_bytes(from),
                        in_bytes(rows_uploaded - from), cudaMemcpyHostToDevice, up),
        "uploading the picture");
  record(band.marks[1], up);

  auto* output = static_cast<std::byte*>(band.output.size() != 0 ? band.output.data() : buffers_.device_out);
  Work work = plan_->work(device_in + in_bytes(band.window_top), output);
  work.height = window_rows_;
  follow(kernels_, band.marks[1]);
  record(band.marks[2], kernels_);
  launcher_->run(*plan_, work);
  record(band.marks[3], kernels_);

  follow(down, band.marks[3]);
  record(band.marks[4], down);
  check(cudaMemcpyAsync(static_cast<std::byte*>(buffers_.host_out) + out_bytes(band.first),
                        output + out_bytes(band.first - band.window_top), out_bytes(band.last - band.first),
                        cudaMemcpyDeviceToHost, down),
        "downloading the picture");
  record(band.marks[5], down);
}

std::vector<Span> RoundTripRun::run() {
  // A pageable copy is largely the host's own work, so it cannot be queued ahead.
  if (buffers_.pinned) hold_stream(queueing_time_us(*plan_) * static_cast<int>(bands_.size()), kernels_);
  record(start_, kernels_);
  if (uploads_) follow(uploads_.get(), start_);
  int rows_uploaded = 0;
  for (const Band& band : bands_) queue(band, rows_uploaded);
  check(cudaEventSynchronize(bands_.back().marks[5].get()), "running a kernel");

  std::vector<Span> spans;
  for (const Band& band : bands_) {
    for (std::size_t lane = 0; lane < 3; ++lane) {
      spans.push_back({static_cast<Span::Lane>(lane), elapsed_us(start_, band.marks[2 * lane]),
                       elapsed_us(start_, band.marks[2 * lane + 1])});
    }
  }
  return spans;
}

RoundTrip RoundTripRun::time(const Effort& effort) {
  RoundTrip times;
  times.total = collect(effort, [&] {
    times.last_run = run();
    std::array<double, 3> busy_us{};
    for (const Span& span : times.last_run)
      busy_us[static_cast<std::size_t>(span.lane)] += span.end_us - span.start_us;
    times.upload.push_back(busy_us.front());
    times.download.push_back(busy_us.back());
    return times.last_run.back().end_us - times.last_run.front().start_us;
  });
  for (Samples* part : {&times.upload, &times.download})
    part->erase(part->begin(), part->end() - std::ssize(times.total));  // the warm-up
  return times;
}

}  // namespace warpglass::gpu
