#include "cuda/capture/workspace.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/embedded.hpp"
#include "core/run/guard_bands.hpp"
#include "cuda/capture/interpreted_launch.hpp"
#include "cuda/capture/module_loader.hpp"

namespace warpglass::capture {
namespace {

std::shared_ptr<Device> device_for(const Variant& variant) {
  if (!variant.runs_on("emulator"))
    fail(Cause::bad_request, "The interpreter cannot run this kernel, so its accesses are unknown.");
  if (!variant.text.empty()) return host_context().device;
  const std::string_view ptx = embedded_file("ptx/" + variant.path);
  if (ptx.empty())
    fail(
        Cause::unavailable,
        "This build has no PTX of this kernel. Install a CUDA compiler and build again; clang will do for kernels without tensor cores.");
  return std::make_shared<Device>(std::vector{user::PtxBuilds{std::string(ptx)}},
                                  std::string_view(variant.path));
}

// NOLINTNEXTLINE(misc-multiple-inheritance): host code knows it as a launcher, and analyses as a workspace
class InterpretedWorkspace final : public Workspace, private Launcher {
 public:
  explicit InterpretedWorkspace(const Plan& of)
      : Workspace(of),
        device_(device_for(*of.variant)),
        guarded_(PageBuffer::to_overwrite(guarded_words(of) * sizeof(Pixel))),
        places_(of.buffer_places) {
    ptx::Memory& memory = device_->memory;
    // The project's own kernels leave the input alone, which spares copying it.
    if (of.variant->isolated) input_copy_ = PageBuffer::to_overwrite(of.inputs.bytes() + 4);
    if (of.operation->takes_arrays()) {
      // Each array lies by itself, so that an access past its end does not land in the next.
      for (const Buffer& array : of.inputs.buffers()) {
        const BufferType& type = array.type();
        map_input(type.name, type.offset, type.bytes());
        places_[inputs_.size() - 1].offset = inputs_.back().segment->address - inputs_[0].segment->address;
      }
    } else {
      map_input("input", 0, of.inputs.bytes() / sizeof(Pixel) * of.variant->input_pixel_bytes);
    }
    const bool is_named = of.operation->exercise && of.outputs.types().size() == 1;
    output_ = &memory.map(
        Space::output, is_named ? of.outputs.types()[0].name : "output", guarded() + guard_words(of),
        of.operation->exercise ? of.outputs.types().back().offset + of.outputs.types().back().bytes()
                               : of.outputs.words() * of.variant->output_pixel_bytes);
    output_->guard = guard_words(of) * sizeof(Pixel);
  }

  InterpretedWorkspace(const InterpretedWorkspace&) = delete;
  InterpretedWorkspace& operator=(const InterpretedWorkspace&) = delete;

  ~InterpretedWorkspace() override {
    for (const ptx::Segment* segment : scratch_) device_->memory.release(*segment);
    for (const Input& input : inputs_) device_->memory.release(*input.segment);
    device_->memory.release(*output_);
  }

  // The outputs, between their guard bands.
  [[nodiscard]] Pixel* guarded() const { return static_cast<Pixel*>(guarded_.data()); }
  [[nodiscard]] std::span<const SourceFlaw> source_flaws() const override { return device_->source_flaws; }

  void run(const std::stop_token& stop) {
    restart();
    walk({0, SIZE_MAX, true}, stop, nullptr,
         [](std::size_t /*position*/, InterpretedLaunch& launch) { launch.run(); });
  }

  void open(std::size_t wanted, const std::stop_token& stop, const Visit& visit) override {
    // A user's host code may do anything, so it starts afresh, and runs once.
    if (!results_stand_ || launches_done_ > wanted || plan().variant->isolated) restart();
    const auto visit_and_note = [&](InterpretedLaunch& launch) {
      for (const ptx::Segment* segment : scratch_) segment->written = false;
      visit(launch);
      results_stand_ =
          std::ranges::none_of(scratch_, [](const ptx::Segment* segment) { return segment->written.load(); });
    };
    results_stand_ = false;
    // Running the earlier launches may take a second, and most kernels touch the same places without them.
    bool visited = false;
    if (!plan().variant->isolated && launches_done_ < wanted) {
      walk({wanted, wanted, false}, stop, nullptr, [&](std::size_t /*position*/, InterpretedLaunch& launch) {
        visited = launch.is_steered_by_input_alone();
        if (visited) visit_and_note(launch);
      });
    }
    if (visited) return;
    const bool skips = may_skip_launches && !plan().variant->isolated && plan().launches.size() > 32;
    device_->save_variables();
    walk({launches_done_, wanted, true}, stop, nullptr, [&](std::size_t position, InterpretedLaunch& launch) {
      if (position < wanted && (!skips || position == 0)) launch.run();
      launches_done_ = std::min(position + 1, wanted);
      if (position == wanted) visit_and_note(launch);
    });
    if (skips) restart();
  }

  void open_all(Observer& of_host, const Visit& visit) override {
    restart();
    of_host.allocation(*output_);
    device_->save_variables();
    walk({0, SIZE_MAX, true}, {}, &of_host,
         [&](std::size_t /*position*/, InterpretedLaunch& launch) { visit(launch); });
  }

 private:
  using OnLaunch = std::function<void(std::size_t, InterpretedLaunch&)>;

  // The launches that a walk hands over.
  struct Range {
    std::size_t first;
    std::size_t last;
    bool clears;  // what the host code clears before them
  };

  struct Input {
    ptx::Segment* segment;
    const std::byte* original;
  };

  void map_input(const std::string& name, std::size_t offset, std::size_t bytes) {
    const bool is_copy = plan().variant->isolated;
    const auto* original = static_cast<const std::byte*>(plan().inputs.data()) + offset;
    std::byte* data =
        is_copy ? static_cast<std::byte*>(input_copy_.data()) + offset : const_cast<std::byte*>(original);
    ptx::Segment& segment = device_->memory.map(Space::input, name, data, bytes);
    segment.read_only = !is_copy;
    segment.written = is_copy;
    inputs_.push_back({&segment, original});
  }

  void restart() {
    for (const auto& [segment, original] : inputs_) {
      if (segment->written.exchange(false) && segment->bytes != 0)
        std::memcpy(segment->data, original, segment->bytes);
    }
    launches_done_ = 0;
    results_stand_ = false;
  }

  // Runs the host code, and hands over some of its launches.
  void walk(Range range, const std::stop_token& stop, Observer* of_host, const OnLaunch& on_launch) {
    on_launch_ = on_launch;
    stop_ = stop;
    range_ = range;
    position_ = scratch_used_ = 0;
    device_->host_observer = of_host;
    device_->begin_run();
    const std::unique_ptr<Device, void (*)(Device*)> ends_watching(device_.get(), [](Device* device) {
      device->host_observer = nullptr;
      device->restore_variables();
    });
    Work work = plan().work(pointer_to(*inputs_[0].segment), pointer_to(*output_));
    work.buffers = places_.data();
    plan().variant->host_code.at("emulator")(*this, work);
  }

  [[nodiscard]] bool is_due() const { return position_ >= range_.first && position_ <= range_.last; }

  void* scratch(std::size_t bytes) override {
    if (scratch_used_ == scratch_.size())
      scratch_.push_back(&device_->allocate_segment(Space::scratch, bytes));
    ptx::Segment*& segment = scratch_[scratch_used_++];
    if (segment->bytes != bytes)
      device_->memory.release(*std::exchange(segment, &device_->allocate_segment(Space::scratch, bytes)));
    if (device_->host_observer != nullptr) device_->host_observer->allocation(*segment);
    return pointer_to(*segment);
  }

  const void* upload(const void* data, std::size_t bytes) override {
    void* table = scratch(bytes);
    device_->copy({table, 0}, {const_cast<void*>(data), 0}, bytes, 1, Runtime::Direction::host_to_device);
    return table;
  }

  // A user's rung copies through the stand-in runtime.
  void copy_to_symbol(void* /*symbol*/, const void* data, std::size_t bytes) override {
    std::memcpy(device_->constant_of_size(bytes).data, data, bytes);
  }

  void zero(void* memory, std::size_t bytes) override {
    if (is_due() && range_.clears) device_->fill({memory, 0}, 0, bytes, 1);
  }

  void launch(const Launch& launch, void** arguments) override {
    if (is_due()) {
      InterpretedLaunch interpreted(*device_, plan().backend->info().limits, !plan().variant->own_launch,
                                    launch, arguments, stop_);
      on_launch_(position_, interpreted);
    }
    ++position_;
  }

  std::shared_ptr<Device> device_;
  PageBuffer input_copy_;
  PageBuffer guarded_;
  std::vector<BufferPlace> places_;
  std::vector<Input> inputs_;
  ptx::Segment* output_ = nullptr;
  std::vector<ptx::Segment*> scratch_;
  std::size_t launches_done_ = 0;  // whose results are in memory
  bool results_stand_ = false;     // no visited block has changed what later passes read

  // Of the walk under way.
  OnLaunch on_launch_;
  std::stop_token stop_;
  Range range_;
  std::size_t position_ = 0;
  std::size_t scratch_used_ = 0;
};

class InterpreterBackend final : public Backend {
 public:
  using Backend::Backend;

  Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) override {
    InterpretedWorkspace workspace(plan);
    std::fill_n(workspace.guarded(), guarded_words(plan), poison);
    workspace.run(stop);
    return strip_guards(workspace.guarded(), plan, poison);
  }

  Samples time(const Plan& plan, Method /*method*/, const Effort& effort,
               const std::stop_token& stop) override {
    InterpretedWorkspace workspace(plan);
    return collect(effort, [&] { return clock_us([&] { workspace.run(stop); }); });
  }
};

}  // namespace

std::unique_ptr<Workspace> make_workspace(const Plan& plan) {
  return std::make_unique<InterpretedWorkspace>(plan);
}

std::unique_ptr<Backend> make_interpreter_backend(BackendInfo info) {
  return std::make_unique<InterpreterBackend>(std::move(info));
}

}  // namespace warpglass::capture
