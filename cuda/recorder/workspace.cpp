#include "cuda/recorder/workspace.hpp"

#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/block_runner.hpp"

namespace warpglass::emulator {
namespace {

// Address space only. An int index times four bytes cannot leave it.
constexpr std::size_t picture_margin = std::size_t{8} << 30U;
constexpr std::size_t scratch_margin = 64U << 20U;

thread_local unsigned dynamic_bytes = 0;

}  // namespace

void OpenLaunch::run_block(std::size_t number, Observer& watcher) const {
  struct Watching {
    Watching(const Watching&) = delete;
    Watching& operator=(const Watching&) = delete;
    explicit Watching(Observer& by) { observer = &by; }
    ~Watching() { observer = nullptr; }
  };
  const Watching watching(watcher);
  dynamic_bytes = launch->shared_bytes;
  run_blocks(*launch, arguments, number, number + 1);
}

Workspace::Workspace(const Plan& plan) : plan_(plan) {
  if (!plan.variant->runs_on("emulator"))
    fail(Cause::bad_request, "The emulator cannot run this kernel, so its accesses are unknown.");
  if (plan.variant->recorded == nullptr)
    fail(Cause::unavailable, "This build cannot record a kernel's accesses: that takes GCC on x86-64.");
  // The project's own kernels stay in bounds and leave the input alone, which spares copying it.
  const bool trusted = !plan.variant->isolated;
  const std::size_t margin = trusted ? scratch_margin : picture_margin;
  regions_.emplace_back(Space::input, "input", trusted ? 0 : plan.inputs.bytes(), margin);
  regions_.emplace_back(Space::output, "output", plan.outputs.words() * plan.variant->output_pixel_bytes,
                        margin);
  input_ = trusted ? static_cast<const std::byte*>(plan.inputs.data()) : regions_[0].data();
  restart();
}

void Workspace::restart() {
  if (input_ == regions_[0].data()) std::memcpy(regions_[0].data(), plan_.inputs.data(), regions_[0].size());
  launches_done_ = 0;
  disturbed_ = false;
}

Place Workspace::locate(std::uintptr_t address, Use use) {
  const auto offset_from = [&](const std::byte* data) {
    return static_cast<std::int64_t>(address - reinterpret_cast<std::uintptr_t>(data));
  };
  const std::size_t input_bytes = plan_.inputs.bytes();
  if (use == Use::read && static_cast<std::size_t>(offset_from(input_)) < input_bytes)
    return {Space::input, "input", 0, offset_from(input_), input_bytes};
  // Most other accesses are to a thread's own arrays, a little way up the stack.
  if (address - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < 65'536) return {};
  unsigned buffer = 0;
  for (const Region& region : regions_) {
    if (region.claims(address)) {
      if (use != Use::read && buffer != 1) disturbed_.store(true, std::memory_order_relaxed);
      return {region.space(), region.name(), buffer, offset_from(region.data()), region.size()};
    }
    ++buffer;
  }
  for (const Region& region : shared_regions()) {
    if (region.claims(address))
      return {Space::shared, region.name(), buffer, offset_from(region.data()),
              region.size() != 0 ? region.size() : dynamic_bytes};
    ++buffer;
  }
  return {};
}

void* Workspace::scratch(std::size_t bytes) {
  if (regions_used_ == regions_.size())
    regions_.emplace_back(Space::scratch, "scratch", bytes, scratch_margin);
  Region& region = regions_[regions_used_++];
  if (region.size() != bytes) region = Region(Space::scratch, "scratch", bytes, scratch_margin);
  return region.data();
}

const void* Workspace::upload(const void* data, std::size_t bytes) {
  return std::memcpy(scratch(bytes), data, bytes);
}

void Workspace::zero(void* memory, std::size_t bytes) {
  if (position_ >= zero_from_ && position_ <= zero_to_) std::memset(memory, 0, bytes);
}

void Workspace::launch(const Launch& launch, void** arguments) {
  on_launch_(position_++, {&launch, arguments});
}

void Workspace::walk(const HostFunction& code,
                     const std::function<void(std::size_t, OpenLaunch)>& on_launch) {
  on_launch_ = on_launch;
  position_ = 0;
  regions_used_ = 2;
  code(*this, plan_.work(input_, regions_[1].data()));
}

void Workspace::open(std::size_t launch, const std::stop_token& stop,
                     const std::function<void(OpenLaunch)>& visit) {
  begin(stop);
  const Variant& variant = *plan_.variant;
  if (disturbed_ || launches_done_ > launch || (variant.isolated && launch > 0)) restart();
  const auto run_earlier = [&](std::size_t position, OpenLaunch earlier) {
    if (position < launches_done_ || position >= launch) return;
    disturbed_ = true;  // until it has ended
    run_in_parallel(*earlier.launch, earlier.arguments, *this);
    disturbed_ = false;
    ++launches_done_;
  };
  zero_from_ = launches_done_;
  zero_to_ = launch;
  // The optimised build is ten times faster at it. A user's host code may do anything, so it runs only once.
  if (launch > launches_done_ && !variant.isolated) {
    walk(variant.host_code.at("emulator"), run_earlier);
    zero_from_ = launch;
  }
  walk(variant.recorded, [&](std::size_t position, OpenLaunch current) {
    run_earlier(position, current);
    if (position == launch) visit(current);
  });
}

void Workspace::run_unwatched() {
  zero_from_ = 0;
  zero_to_ = SIZE_MAX;
  disturbed_ = true;
  walk(plan_.variant->host_code.at("emulator"), [&](std::size_t /*position*/, OpenLaunch open) {
    run_in_parallel(*open.launch, open.arguments, *this);
  });
}

void Workspace::open_all(const std::stop_token& stop, const std::function<void(OpenLaunch)>& visit) {
  begin(stop);
  restart();
  zero_from_ = 0;
  zero_to_ = SIZE_MAX;
  walk(plan_.variant->recorded, [&](std::size_t /*position*/, OpenLaunch current) { visit(current); });
  disturbed_ = true;
}

}  // namespace warpglass::emulator
